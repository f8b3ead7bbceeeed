// Workers share no disk, so what a fork inherits reaches them as one packed value.
import { mkdir, writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import {
  findRun,
  type Header,
  openJournalPath,
  type Parent,
  type RunFolder,
  readHeader,
  readJournal,
  runFolder,
} from "@longhaul/journal";

type Journals = Array<readonly [id: string, text: string]>;

/** Packs the lines that a fork inherits from each ancestor, and none after those. */
export async function packLineage(runsDir: string, parent: Parent): Promise<Buffer> {
  const journals: Journals = [];
  for (let link: Header["parent"] = parent; link; ) {
    const folder: RunFolder = findRun(runsDir, link.id);
    journals.push([folder.id, await textUpTo(folder, link.line)]);
    link = (await readHeader(folder)).parent;
  }
  return promisify(gzip)(JSON.stringify(journals));
}

async function textUpTo(folder: RunFolder, lastLine: number): Promise<string> {
  const texts: string[] = [];
  for await (const lines of readJournal(folder)) {
    for (const { number, text } of lines) if (number <= lastLine) texts.push(text);
    if ((lines.at(-1)?.number ?? 0) >= lastLine) break;
  }
  return `${texts.join("\n")}\n`;
}

export async function unpackLineage(runsDir: string, packed: Buffer): Promise<void> {
  for (const [id, text] of JSON.parse((await promisify(gunzip)(packed)).toString()) as Journals) {
    const folder = runFolder(runsDir, id);
    await mkdir(folder.path);
    await writeFile(openJournalPath(folder), text);
  }
}
