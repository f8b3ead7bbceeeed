import { readdirSync } from "node:fs";
import { join } from "node:path";
import { findRun } from "@longhaul/journal";
import { Run, restore } from "@longhaul/runtime";
import { Chance, defineGuard, definePlugin, fork, type Plugin, type RunInput, run } from "longhaul";
import { expect, vi } from "vitest";
import { hostFor } from "../../longhaul/src/host.ts";
import { journalLines, tempFolder } from "../../longhaul/test/support.ts";
import { type ForkInput, timeless } from "./fork-support.ts";
import { differencesOf } from "./state-differences.ts";

/** While this is loaded every run is replayed in full, since it has a guard and does not allow snapshots. */
export const FULL_REPLAY: Plugin = definePlugin({
  name: "full-replay",
  guards: [defineGuard({ name: "unused", description: "Does nothing.", watch: () => ({}) })],
});

export interface Folder {
  readonly runs: string;
  readonly plugins?: ReadonlyArray<Plugin | string>;
  warn(message: string): void;
}

/** A folder of runs in which a state that cannot be put into a snapshot fails the test. */
export function newFolder(): Folder {
  return { runs: tempFolder(), warn: (message) => expect(message).not.toContain("A snapshot cannot hold") };
}

export function snapshotsOf({ runs }: Folder, id: string): string[] {
  return readdirSync(join(runs, id), { recursive: true, encoding: "utf8" })
    .filter((path) => path.startsWith(join("cache", "snapshots", "/")))
    .map((path) => join(runs, id, path));
}

/** Gives how many runs were made from snapshots while something was done, and what came of it. */
export async function countingSnapshots<A>(act: () => Promise<A>): Promise<[number, A]> {
  const resumed = vi.spyOn(Run.prototype, "resumeFromSnapshot");
  try {
    const outcome = await act();
    return [resumed.mock.calls.length, outcome];
  } finally {
    resumed.mockRestore();
  }
}

export async function forkLines(folder: Folder, id: string, input: ForkInput): Promise<string[]> {
  const [summary] = await fork(id, { ...folder, ...input });
  expect(summary?.status).toBe("finished");
  return timeless(journalLines(folder.runs, summary!.id));
}

/** The whole journal of a fork, whose header has the parent's hash, must not depend on whether a snapshot was used. */
export async function expectSameFork(folder: Folder, id: string, input: ForkInput): Promise<void> {
  const [used, lines] = await countingSnapshots(() => forkLines(folder, id, input));
  expect(used).toBeGreaterThan(0);
  const plugins = [...(folder.plugins ?? []), FULL_REPLAY];
  expect(await countingSnapshots(() => forkLines({ ...folder, plugins }, id, input))).toEqual([0, lines]);
}

export async function expectSameState(folder: Folder, id: string, turn: number | undefined): Promise<void> {
  const [host, stored] = [await hostFor(folder), findRun(folder.runs, id)];
  const [used, copy] = await countingSnapshots(() => restore(stored, host, turn, { usesSnapshots: true }));
  expect(used).toBe(1);
  const replayed = await restore(stored, host, turn);
  expect(differencesOf([copy.run, copy.tally], [replayed.run, replayed.tally])).toEqual([]);
}

/** Plays a run, and forks it from a snapshot at a turn that the seed picks from its last third. */
export async function expectSound(config: Omit<RunInput, "model">, seed: number): Promise<void> {
  const folder = newFolder();
  const { id, turns, status } = await run({ model: "scripted", seed, ...config }, folder);
  expect(status).toBe("finished");
  const turn = Math.floor(
    turns * Chance.fromSeed("snapshot", seed, JSON.stringify(config)).between(0.7, 0.9),
  );
  await expectSameFork(folder, id, { turn });
  await expectSameState(folder, id, turn);
}
