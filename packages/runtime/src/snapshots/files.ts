/** The snapshots in a run's cache. Nothing here throws, since a run can always be replayed instead. */
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { gunzipSync, gzipSync } from "node:zlib";
import { type RunFolder, writeWhole } from "@longhaul/journal";
import * as Result from "effect/Result";

/** A run keeps this many snapshots, and loses the one that was used longest ago. */
const MOST_SNAPSHOTS = 4;
const MOST_BYTES = 2 ** 30;

export class SnapshotFiles<Snapshot> {
  readonly #folder: string;
  readonly #key: string;

  /** Only the snapshots that were written under this key are read. */
  constructor(run: RunFolder, key: string) {
    this.#folder = join(run.path, "cache", "snapshots");
    this.#key = key;
  }

  /** The turns after which there is a snapshot, latest first. */
  get turns(): number[] {
    const names = Result.getOrElse(
      Result.try(() => readdirSync(this.#folder)),
      () => [],
    );
    return names
      .flatMap((name) => (name.startsWith(`${this.#key}-`) ? Number(name.slice(this.#key.length + 1)) : []))
      .filter(Number.isInteger)
      .toSorted((a, b) => b - a);
  }

  /** Gives undefined for a file that is gone, is damaged, or was written under another name. Gzip's checksum shows damage. */
  read(turn: number): Snapshot | undefined {
    const path = this.#pathOf(turn);
    return Result.getOrUndefined(
      Result.try(() => {
        const bytes = gunzipSync(readFileSync(path), { maxOutputLength: MOST_BYTES, chunkSize: 1 << 20 });
        const [key, after, snapshot] = deserialize(bytes) as [string, number, Snapshot];
        Result.try(() => utimesSync(path, new Date(), new Date()));
        return key === this.#key && after === turn ? snapshot : undefined;
      }),
    );
  }

  write(turn: number, snapshot: Snapshot): void {
    Result.try(() => {
      mkdirSync(this.#folder, { recursive: true });
      this.#makeRoom();
      writeWhole(this.#pathOf(turn), gzipSync(serialize([this.#key, turn, snapshot]), { level: 1 }));
    });
  }

  remove(turn: number): void {
    Result.try(() => rmSync(this.#pathOf(turn)));
  }

  /** Files of other keys count too, and so do the drafts that a kill has left. */
  #makeRoom(): void {
    const files = readdirSync(this.#folder)
      .map((name) => join(this.#folder, name))
      .map((path) => ({ path, used: statSync(path).mtimeMs }))
      .toSorted((a, b) => b.used - a.used);
    for (const { path } of files.slice(MOST_SNAPSHOTS - 1)) rmSync(path, { force: true });
  }

  #pathOf(turn: number): string {
    return join(this.#folder, `${this.#key}-${turn}`);
  }
}
