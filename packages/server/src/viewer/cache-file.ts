/** Keeps what has been worked out from a finished run in its `cache/`, as named parts of one file. */
import { closeSync, mkdirSync, openSync, readdirSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { type RunFolder, writeWhole } from "@longhaul/journal";

/** Raise this number when the form of a cached part changes. */
const REVISION = 2;
const LENGTH_BYTES = 4;

export interface CachedParts {
  /** Gives undefined if there is no part of that name. */
  get<Part>(name: string): Part | undefined;
}

const unpack = <Part>(bytes: Buffer): Part => JSON.parse(gunzipSync(bytes).toString()) as Part;
const pack = (part: unknown): Buffer => gzipSync(JSON.stringify(part), { level: 1 });
const pathOf = (run: RunFolder, kind: string, stamp: string): string =>
  join(run.path, "cache", `${kind}-${REVISION}-${stamp}`);

/** Collects parts in memory, where they can be read at once, and can save them as a cache file. */
export class CacheFileBuilder implements CachedParts {
  readonly #packed = new Map<string, Buffer>();

  set(name: string, part: unknown): void {
    this.#packed.set(name, pack(part));
  }

  get<Part>(name: string): Part | undefined {
    const bytes = this.#packed.get(name);
    return bytes && unpack(bytes);
  }

  /**
   * Saves the parts. A folder that cannot be written is no error, since the parts can be worked out again.
   */
  save(run: RunFolder, kind: string, stamp: string): void {
    let end = 0;
    const index = pack(
      [...this.#packed].map(([name, { length }]) => [name, [(end += length) - length, length]]),
    );
    const head = Buffer.alloc(LENGTH_BYTES);
    head.writeUInt32LE(index.length);
    const cache = join(run.path, "cache");
    try {
      mkdirSync(cache, { recursive: true });
      for (const name of readdirSync(cache))
        if (name.startsWith(`${kind}-`)) rmSync(join(cache, name), { force: true });
      writeWhole(pathOf(run, kind, stamp), Buffer.concat([head, index, ...this.#packed.values()]));
    } catch {
      // The next reader works the parts out again.
    }
  }
}

/** Opens a cache file, or gives undefined if it is missing or damaged. It reads only the parts that are asked for. */
export function readCacheFile(run: RunFolder, kind: string, stamp: string): CachedParts | undefined {
  function read(start: number, length: number): Buffer {
    const [descriptor, bytes] = [openSync(pathOf(run, kind, stamp), "r"), Buffer.alloc(length)];
    try {
      if (readSync(descriptor, bytes, 0, length, start) < length) throw new Error("It is cut short.");
      return bytes;
    } finally {
      closeSync(descriptor);
    }
  }
  try {
    const length = read(0, LENGTH_BYTES).readUInt32LE();
    const places = new Map(unpack<Array<[string, [number, number]]>>(read(LENGTH_BYTES, length)));
    const get = <Part>(name: string): Part | undefined => {
      const [start, size] = places.get(name) ?? [];
      return start === undefined ? undefined : unpack(read(LENGTH_BYTES + length + start, size as number));
    };
    get([...places.keys()].at(-1) as string);
    return { get };
  } catch {
    return undefined;
  }
}
