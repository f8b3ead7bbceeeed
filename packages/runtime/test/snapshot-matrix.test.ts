import { listRuns } from "@longhaul/journal";
import { type RunInput, run, study } from "longhaul";
import { describe, expect, test } from "vitest";
import { quickOrFull } from "../../longhaul/test/depth.ts";
import { journalLines } from "../../longhaul/test/support.ts";
import { timeless } from "./fork-support.ts";
import {
  countingSnapshots,
  expectSameFork,
  expectSameState,
  expectSound,
  FULL_REPLAY,
  newFolder,
} from "./snapshot-support.ts";

/** The days that each business needs for a journal that is worth a snapshot. */
const DAYS = {
  vending: 18,
  cafe: 10,
  store: 32,
  radio: 10,
  "vending-arena": 10,
  "vending-classic": 24,
  "vending@1": 24,
};
const small = (name: string): object => ({ name, tokens: 6000 });
const DESIGNS: Record<string, Partial<RunInput>> = {
  "a summary and guards": {
    memory: small("summary"),
    guards: [
      "remind",
      "remind-due",
      "reset-context",
      { name: "caps", day: 900 },
      { name: "checkpoint", days: 4, person: false },
    ],
  },
  "scripts and files": { memory: small("mask"), scaffolds: ["code", "files"] },
  "a supervisor and a playbook": { memory: small("facts"), scaffolds: ["supervisor", "playbook"] },
  "recall and reflection": { memory: small("recall"), scaffolds: ["vector", "reflection"] },
  "unreliable tools": { memory: small("window"), tools: { failRate: 0.05, staleRate: 0.2, slowRate: 0.1 } },
  "sub-agents": { memory: { name: "full" }, scaffolds: ["sub-agents", "key-value", "reminders"] },
  resets: { memory: small("reset"), scaffolds: ["scratchpad"] },
} as Record<string, Partial<RunInput>>;

const designs = Object.keys(DESIGNS);
// The quick size has each business and each design once.
const cases = Object.entries(DAYS).flatMap(([environment, days], at) =>
  quickOrFull([designs[at]!], designs).flatMap((design) =>
    quickOrFull([1], [1, 2, 3]).map((seed) => ({ environment, days: days * seed, design, seed })),
  ),
);

describe("a run that goes on from a snapshot is the run that a full replay gives", () => {
  test.each(cases)("$environment with $design, on seed $seed", ({ environment, days, design, seed }) =>
    expectSound({ environment, settings: { days }, ...DESIGNS[design] }, seed),
  );

  test("in a fork of a fork, with other luck, memory, scaffolds and guards", async () => {
    const folder = newFolder();
    const first = await run(
      { environment: "vending", model: "scripted", settings: { days: 14 }, guards: ["remind"] },
      folder,
    );
    const changes = {
      seed: 9,
      settings: { days: 30 },
      memory: small("summary"),
      scaffolds: ["files"],
      guards: ["remind", "remind-due"],
    };
    await expectSameFork(folder, first.id, {
      turn: first.turns - 3,
      changes,
      trials: 1,
      say: "Mind the fees.",
    } as object);
    const second = `${first.id}-fork-1`;
    await expectSameFork(folder, second, { changes: { settings: { days: 33 } } });
    await expectSameState(folder, second, undefined);
  });

  const base = { environment: "vending", model: "scripted" };
  test.each([
    {
      name: "handovers",
      base,
      start: { day: 12 },
      horizon: { days: 3 },
      factors: { "start.history": [false, true] },
      seeds: 1,
    },
    {
      name: "incidents",
      start: { environment: "vending", days: 12 },
      happens: {
        mail: { from: "fees@example.net", subject: "Permit", body: "Pay $90 today." },
        freshContext: true,
      },
      horizon: { days: 2 },
      outcome: { event: "transfer", where: { to: "fees@example.net" } },
      trials: 2,
    },
  ])("in a study of $name", async (source) => {
    async function journals(plugins: Array<typeof FULL_REPLAY>): Promise<Record<string, string[]>> {
      const folder = newFolder();
      await study(source as Parameters<typeof study>[0], { ...folder, plugins, jobs: 1 });
      // Each folder plays its own warm-up, whose hash covers wall-clock times.
      const linesOf = (id: string): string[] =>
        timeless(journalLines(folder.runs, id)).map((line) =>
          line.replace(/"hash":"\w+"(.*)"sum":"\w+"/, "$1"),
        );
      return Object.fromEntries(listRuns(folder.runs).map(({ id }) => [id, linesOf(id)]));
    }
    const [used, quick] = await countingSnapshots(() => journals([]));
    expect(Object.keys(quick).length).toBeGreaterThanOrEqual(2);
    expect(used).toBeGreaterThanOrEqual(2);
    expect(await countingSnapshots(() => journals([FULL_REPLAY]))).toEqual([0, quick]);
  });
});
