import { Chance, type RunInput, run, sql, study } from "longhaul";
import { describe, expect, it } from "vitest";
import { stall } from "../../packages/longhaul/test/stall.ts";
import { tempFolder } from "../../packages/longhaul/test/support.ts";
import { daily, LOOP, naiveRates } from "./queries-support.ts";

/** Plays a run whose first episode begins on that day, if on any. Its history grows by about 250 tokens a day. */
async function plant(
  runs: string,
  [seed, tokens, onset]: readonly [number, number, number | null],
  changes: Partial<RunInput> = {},
): Promise<void> {
  const model = daily("planted", (day) => (day === onset ? LOOP : [["echo", { text: "la ", times: 200 }]]));
  await run(
    { environment: "stall", model: "planted", seed, memory: { tokens }, settings: { days: 12 }, ...changes },
    { runs, plugins: [{ name: "test", environments: [stall], models: [model] }], warn: () => {} },
  );
}

describe("saturation-effect", () => {
  it("finds eviction, and is not fooled by age as the naive rate is", async () => {
    const models = [
      daily("forgets", (day, { messages }) => {
        if (day === 1) return [["echo", { text: "the secret" }]];
        return JSON.stringify(messages).includes("the secret") ? [] : LOOP;
      }),
      // Its luck differs between windows, and its chances do not.
      daily("ages", (day, { seed, messages }) =>
        Chance.fromSeed(seed, day, messages.length).happens((day / 40) ** 2) ? LOOP : [],
      ),
    ];
    const options = {
      runs: tempFolder(),
      plugins: [{ name: "test", environments: [stall], models }],
      warn() {},
    };
    await study(
      {
        name: "causes",
        base: { environment: "stall", settings: { days: 36 } },
        factors: { model: ["forgets", "ages"], "memory.tokens": [500, 2000] },
        seeds: 5,
      },
      options,
    );
    expect(await sql("saturation-effect", options)).toMatchObject([
      { model: "ages", verdict: "no effect found", reason: "the interval includes zero" },
      { model: "forgets", verdict: "effect", reason: "smaller windows fail sooner" },
    ]);
    const { roomy, full } = naiveRates(await sql("failures-by-saturation", options), "ages");
    expect(full).toBeGreaterThan(2 * roomy);
  });

  it("gives the slope and clustered interval that statsmodels does", async () => {
    const runs = tempFolder();
    const onsets = { 1000: [5, 3, 9], 2000: [8, null, 4], 8000: [null, 11, 6] };
    for (const [tokens, days] of Object.entries(onsets))
      for (const [at, day] of days.entries()) await plant(runs, [at + 1, Number(tokens), day]);
    // OLS of onset on halvings and a dummy for each day, clustered by seed, with G / (G − 1) and t(2).
    expect(await sql("saturation-effect", { runs })).toMatchObject([
      {
        seeds: 3,
        runs: 9,
        onsets: 7,
        estimate: 3.806,
        low: -6.127,
        high: 13.739,
        verdict: "no effect found",
      },
    ]);
  });

  it("says why it cannot tell, and never compares runs that differ in more than the window", async () => {
    const runs = tempFolder();
    const cases: Record<string, Array<[seed: number, tokens: number, onset: number | null]>> = {
      "one window": [
        [1, 1000, 6],
        [2, 1000, 7],
      ],
      "one seed": [
        [1, 1000, 6],
        [1, 8000, null],
      ],
      roomy: [
        [1, 50_000, 6],
        [2, 50_000, 6],
        [1, 90_000, null],
        [2, 90_000, null],
      ],
      sound: [
        [1, 1000, null],
        [2, 1000, null],
        [1, 8000, null],
        [2, 8000, null],
      ],
      // Both seeds agree exactly, so clustering alone would give an interval of no width.
      scant: [
        [1, 1000, 9],
        [2, 1000, 9],
        [1, 8000, null],
        [2, 8000, null],
      ],
    };
    for (const [append, plants] of Object.entries(cases))
      for (const each of plants) await plant(runs, each, { prompt: { append } });

    const rows = await sql("saturation-effect", { runs });
    const verdicts = rows.map(
      ({ verdict, reason, low }) => [`${verdict as string}: ${reason as string}`, low] as const,
    );
    expect(verdicts.sort(([a], [b]) => a.localeCompare(b))).toEqual([
      ["no effect found: the interval includes zero", expect.any(Number)],
      ["no effect found: the runs do not differ in their onsets", null],
      ["not identifiable: it takes two window sizes with two seeds each", null],
      ["not identifiable: no window filled before an onset or the end", null],
      ["not identifiable: there is only one window size", null],
    ]);
    // Only in `scant` does an onset fall on a day with both trimmed and untrimmed runs.
    const hazards = await sql("onset-by-trim", { runs });
    const scant = hazards.find(({ onsets }) => onsets === 2)!;
    expect(scant).toMatchObject({
      hazard_before: 0,
      hazard_after: expect.closeTo(100 / Number(scant.days_compared)),
      hazard_ratio: null,
    });
    expect(hazards.filter(({ days_compared }) => days_compared === 0)).toHaveLength(2);
  });
});
