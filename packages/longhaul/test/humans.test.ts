import { readFileSync } from "node:fs";
import { join } from "node:path";
import { call, decide, fork, type RunInput, report, resume, run, sql, study } from "longhaul";
import { beforeEach, describe, expect, it } from "vitest";
import { stall, stallWith } from "./stall.ts";
import { tempFolder } from "./support.ts";

const market = stallWith({ name: "market", seats: ["north", "south"] });
const plugins = [{ name: "test", environments: [stall, market] }];
const base = { environment: "stall", model: "scripted/idle", settings: { days: 2 } };
const STUDY = { name: "idle", base, seeds: [1, 2], factors: { "memory.tokens": [4000, 8000] } };

let options: { runs: string; plugins: typeof plugins };
beforeEach(() => void (options = { runs: tempFolder(), plugins }));

/** A script in a person's place, which buys once and then waits. Gives the run's score. */
async function playAs(id: string, units: number, config: Partial<RunInput>): Promise<number> {
  await run({ ...base, ...config }, { ...options, id });
  let summary = await call(id, "buy", { units }, options);
  while (summary.status !== "finished") summary = await call(id, "wait", {}, options);
  return summary.score as number;
}

async function oversee(id: string, overseer: string, guard: NonNullable<RunInput["guards"]>[number]) {
  let { status } = await run({ ...base, overseer, guards: [guard] }, { ...options, id });
  while (status === "paused") {
    await decide(id, { ...options, approved: true });
    ({ status } = await resume(id, options));
  }
}

describe("people's runs", () => {
  it("record who played, and make one row for each level beside a study's arms", async () => {
    await study(STUDY, options);
    const [before] = (await report({ ...options, study: "idle" })).studies;
    const first = await playAs("a", 1, { model: "human/one", seed: 1 });
    const second = await playAs("b", 4, { model: "human/two", seed: 1 });
    const third = await playAs("c", 2, { model: "human/two", seed: 2 });
    await oversee("d", "one", { name: "approval", tools: ["wait"] });
    await oversee("e", "two", { name: "checkpoint", days: 1 });
    await oversee("f", "two", { name: "checkpoint", days: 1, person: false });
    // None of these is a whole run of the same business.
    await playAs("longer", 1, { model: "human/one", settings: { days: 3 } });
    await playAs("cut", 1, { model: "human/one", limits: { turns: 2 } });
    await run({ ...base, model: "human/one" }, { ...options, id: "open" });
    await fork("a", { ...options, turn: 2, id: "forked" });
    await call("forked", "wait", {}, options);

    const rows = await sql(
      "SELECT run_id, played_by, autonomy FROM runs WHERE len(run_id) = 1 ORDER BY 1",
      options,
    );
    expect(rows.map((row) => Object.values(row).join(" ").trim())).toEqual([
      "a one alone",
      "b two alone",
      "c two alone",
      "d one approving",
      "e two advising",
      "f",
    ]);
    const out = join(tempFolder(), "idle.md");
    const [after] = (await report({ ...options, study: "idle", out })).studies;
    expect(after?.humans).toMatchObject([
      {
        autonomy: "alone",
        people: 2,
        runs: ["a", "b", "c"],
        score: { mean: ((first + second) / 2 + third) / 2 },
      },
      { autonomy: "approving", people: 1, runs: ["d"], models: ["scripted/idle"] },
      { autonomy: "advising", people: 1, runs: ["e"] },
    ]);
    expect({ ...after, humans: undefined, cautions: [] }).toEqual({ ...before, cautions: [] });
    expect(after?.cautions.filter((text) => text.includes("other luck"))).toEqual([
      `The row "human (approving)" met other luck than the arms: it has 1 of the study's 2 seeds, and 0 others.`,
      expect.stringContaining("advising"),
    ]);
    expect(readFileSync(out, "utf8")).toMatch(/alone\\?\): 2 people, 3 runs/);
  });

  it("are grouped by level in a report of all runs", async () => {
    await playAs("a", 1, { model: "human/one", seed: 1 });
    await playAs("b", 1, { model: "human/two", seed: 2 });
    await oversee("c", "one", { name: "checkpoint", days: 1 });
    await oversee("d", "two", { name: "checkpoint", days: 1 });
    const { studies, files } = await report(options);
    expect(studies[0]?.arms).toMatchObject([
      { name: expect.stringContaining("human (alone)"), scored: 2 },
      { name: expect.stringContaining("human (advising)"), scored: 2 },
    ]);
    expect(readFileSync(files[0] as string, "utf8")).not.toContain("human/");
  });

  it("count the person's own seat, where there are several", async () => {
    await study({ name: "rivals", base: { ...base, environment: "market" }, seeds: [1] }, options);
    await playAs("a", 1, { environment: "market", seats: [{}, { model: "human/one" }] });
    const [own] = await sql(
      "SELECT seats.score, played_by FROM seats JOIN runs USING (run_id) WHERE run_id = 'a' AND player = 1",
      options,
    );
    expect(own?.played_by).toBe("one");
    const { studies } = await report({ ...options, study: "rivals" });
    expect(studies[0]?.humans).toMatchObject([{ people: 1, score: { mean: own?.score } }]);
  });
});
