import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Chance, fork, type JournalRecord, type ModelRequest, type RunSummary } from "longhaul";
import { expect } from "vitest";
import {
  calling,
  journalLines,
  type Played,
  type Player,
  player,
  saying,
} from "../../longhaul/test/support.ts";

export type ForkInput = Parameters<typeof fork>[1];

/** Buys, talks at length, idles and sleeps at the stall. Each reply is a function of its request alone. */
export function chatty(name = "player"): Player {
  const model = player((_, { seed, messages }) => {
    const chance = Chance.fromSeed(seed, JSON.stringify(messages.at(-1)), messages.length);
    const reply = chance.pick([
      saying("Let me think."),
      calling(["buy", { units: 2 }], ["echo", { text: "word ", times: 120 }]),
      calling(["echo", { text: "more ", times: 150 }]),
      calling(["buy", { units: 3 }], ["wait"]),
    ]);
    return { ...reply, costUsd: 1 };
  });
  return { ...model, name, isPriced: true };
}

/** Another run in the same folder. */
export function beside({ options }: Played, summary: RunSummary): Played {
  const records = (type?: string): JournalRecord[] =>
    journalLines(options.runs, summary.id)
      .map((line) => JSON.parse(line) as JournalRecord)
      .filter((record) => type === undefined || record.type === type);
  return { summary, id: summary.id, options, records: records as Played["records"] };
}

export async function forkOf(parent: Played, input: ForkInput): Promise<Played> {
  const [summary] = await fork(parent.id, { ...parent.options, warn() {}, ...input });
  return beside(parent, summary!);
}

/** The requests that a model gets while something is done. */
export async function sentDuring<A>(model: Player, act: () => Promise<A>): Promise<[ModelRequest[], A]> {
  const before = model.requests.length;
  const outcome = await act();
  return [model.requests.slice(before), outcome];
}

/** The first turn after which an event of this kind has happened. */
export function turnOf(played: Played, kind: string): number {
  const records = played.records();
  const at = records.findIndex((record) => record.type === "event" && record.kind === kind);
  expect(at).toBeGreaterThan(0);
  return records.slice(0, at).filter(({ type }) => type === "turn").length;
}

/** Every file and folder beneath one, with the files' bytes. */
export function contentsOf(folder: string): Record<string, string> {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => {
      const path = join(folder, name);
      return [name, statSync(path).isFile() ? readFileSync(path, "base64") : "a folder"];
    }),
  );
}

/** Leaves these files, and no others, in a run's folder. */
export function leave({ id, options }: Played, files: Record<string, string | Buffer>): void {
  const folder = join(options.runs, id);
  rmSync(folder, { recursive: true });
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}

export const textOfLines = (lines: ReadonlyArray<string>): string =>
  lines.map((line) => `${line}\n`).join("");

/** A journal without its pauses and wall-clock times, in which equal runs are equal. */
export function timeless(lines: ReadonlyArray<string>): string[] {
  return lines
    .filter((line) => !/^\{"type":"(paused|resumed)"/.test(line))
    .map((line) => line.replace(/,"wall":\{[^}]*\}/, ""));
}
