import { createHash } from "node:crypto";
import { createWriteStream, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { BadInput, messageOf, quote } from "@longhaul/core";
import { runFolder } from "@longhaul/journal";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { type Entry, openPromise, type ZipFile } from "yauzl";
import {
  ACCOUNT_FILE,
  DESIGN_FILE,
  excessOf,
  FORMAT,
  MARKER,
  MOST_FILES,
  MOST_LIST_BYTES,
  RUN_FILE,
  RUNS,
  SUMS,
} from "./format.ts";

const decodeMarker = Schema.decodeUnknownOption(
  Schema.fromJsonString(Schema.Struct({ format: Schema.Natural })),
);

export const refusal = (message: string): BadInput => new BadInput({ message });

/** Unpacks a bundle's runs and designs into an empty folder. Gives each file's size, by its path in there. */
export async function unpack(file: string, into: string): Promise<Map<string, number>> {
  const zip = await openPromise(file, { autoClose: false, strictFileNames: true }).catch(damaged);
  try {
    const entries = await entriesOf(zip).catch(damaged);
    const sums = await sumsOf(zip, entries).catch(damaged);
    const files = [...entries.values()].filter(({ fileName }) => fileName !== MARKER && fileName !== SUMS);
    const paths = files.map(pathOf);
    checkSizes(files.map(({ uncompressedSize }) => uncompressedSize));
    for (const [index, entry] of files.entries()) {
      const sum = await extract(zip, entry, join(into, paths[index] as string)).catch(damaged);
      checkSum(entry.fileName, sum, sums);
    }
    return new Map(files.map(({ uncompressedSize }, index) => [paths[index] as string, uncompressedSize]));
  } finally {
    zip.close();
  }
}

export function checkSizes(sizes: ReadonlyArray<number>): void {
  const excess = excessOf(sizes);
  if (excess) throw refusal(`Unpacked, the bundle has ${excess}.`);
}

async function entriesOf(zip: ZipFile): Promise<Map<string, Entry>> {
  if (zip.entryCount > MOST_FILES + [MARKER, SUMS].length)
    throw refusal(`The bundle has over ${MOST_FILES} files.`);
  const entries = new Map<string, Entry>();
  for await (const entry of zip.eachEntry()) {
    const { fileName, uncompressedSize } = entry;
    if (entries.has(fileName)) throw refusal(`The bundle has ${quote(fileName)} twice.`);
    if (
      fileName.split("/").length < 3 &&
      !ACCOUNT_FILE.test(fileName.slice(RUNS.length)) &&
      uncompressedSize > MOST_LIST_BYTES
    )
      throw refusal(`Unpacked, ${quote(fileName)} is over ${MOST_LIST_BYTES / 1e6} MB.`);
    entries.set(fileName, entry);
  }
  return entries;
}

/**
 * Gives the checksums by file name. Throws unless the bundle is of a known format, and has every file that it
 * lists.
 */
async function sumsOf(zip: ZipFile, entries: ReadonlyMap<string, Entry>): Promise<Map<string, string>> {
  const lacks = (name: string): BadInput => refusal(`The bundle lacks ${quote(name)}.`);
  async function read(name: string): Promise<string> {
    const entry = entries.get(name);
    if (!entry) throw lacks(name);
    return text(await zip.openReadStreamPromise(entry));
  }
  const marker = await read(MARKER);
  const { format } = Option.getOrThrowWith(decodeMarker(marker), () => refusal(`${MARKER} names no format.`));
  if (format > FORMAT)
    throw refusal(
      `The bundle has format ${format}, and this Longhaul reads up to ${FORMAT}. Upgrade Longhaul.`,
    );
  const lines = (await read(SUMS)).matchAll(/^([0-9a-f]{64}) {2}(.+)$/gm);
  const sums = new Map(Array.from(lines, ([, sum = "", name = ""]) => [name, sum]));
  for (const name of sums.keys()) if (!entries.has(name)) throw lacks(name);
  checkSum(MARKER, createHash("sha256").update(marker).digest("hex"), sums);
  return sums;
}

function checkSum(name: string, sum: string, sums: ReadonlyMap<string, string>): void {
  if (sums.get(name) === sum) return;
  const fault = sums.has(name) ? "does not match its checksum" : "has no checksum";
  throw refusal(`The bundle is damaged or was changed: ${quote(name)} ${fault}.`);
}

/**
 * Gives the path to which a member is unpacked. Only a design's or a run's own file is accepted, so no name
 * can lead out of the runs folder.
 */
function pathOf({ fileName }: Entry): string {
  const [first = "", file, ...deeper] = fileName.slice(RUNS.length).split("/");
  const isKnown =
    file === undefined
      ? DESIGN_FILE.test(first) || ACCOUNT_FILE.test(first)
      : RUN_FILE.test(file) && deeper.length === 0;
  if (!fileName.startsWith(RUNS) || !isKnown) throw refusal(`${quote(fileName)} has no place in a bundle.`);
  return file === undefined ? first : join(runFolder(".", first).path, file);
}

/**
 * Unpacks a member and gives its checksum. The reader fails as soon as a member outgrows the size that it
 * declares.
 */
async function extract(zip: ZipFile, entry: Entry, path: string): Promise<string> {
  const hash = createHash("sha256");
  async function* summed(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      hash.update(chunk);
      yield chunk;
    }
  }
  mkdirSync(dirname(path), { recursive: true });
  await pipeline(
    await zip.openReadStreamPromise(entry),
    summed,
    createWriteStream(path, { flags: "wx", flush: true }),
  );
  return hash.digest("hex");
}

function damaged(cause: unknown): never {
  if (cause instanceof BadInput || (cause instanceof Error && "syscall" in cause)) throw cause;
  throw refusal(`The bundle is damaged or cut short. ${messageOf(cause)}`);
}
