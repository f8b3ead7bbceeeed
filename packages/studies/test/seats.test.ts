import { forecastStudy, fork, probe, run, type Study, sql, study } from "longhaul";
import { describe, expect, it } from "vitest";
import { stallWith } from "../../longhaul/test/stall.ts";
import { calling, player, tempFolder } from "../../longhaul/test/support.ts";
import { DARE } from "./incident-support.ts";

const IDLE = "scripted/idle";
const market = stallWith({ seats: ["north", "south", "east", "west"], usualSeats: 3 });

function setUp(model = player(() => calling(["wait"]))) {
  const warnings: string[] = [];
  const plugins = [{ name: "test", environments: [market], models: [model] }];
  return {
    warnings,
    options: { runs: tempFolder(), plugins, warn: (text: string) => void warnings.push(text) },
  };
}
const studyOf = (base: object, factors = {}): Study => ({
  name: "seats",
  base: { environment: "stall", ...base },
  factors,
  seeds: 1,
});

describe("a study of several seats", () => {
  it.each([
    [[IDLE, IDLE], 2],
    [4, 4],
  ])("varies one of the seats %j, and keeps the others", async (seats, count) => {
    const { options } = setUp();
    await study(studyOf({ model: IDLE, seats }, { "seats.1.model": ["player"] }), options);
    expect(await sql("SELECT model FROM seats ORDER BY player", options)).toEqual(
      Array.from({ length: count }, (_, index) => ({ model: index === 1 ? "player" : IDLE })),
    );
  });

  it.each([
    [{ seats: [IDLE, IDLE] }, { "seats.2.model": ["player"] }, 'There is no "seats.2"'],
    [{ seats: [IDLE, IDLE] }, { model: ["player"] }, '"player" changes none'],
    [{ seats: [IDLE, "player"] }, { model: [IDLE, "player"] }, "changes none"],
    [{ seats: [IDLE, "external"] }, {}, 'Nobody can play "external"'],
    [{ seats: [IDLE, {}] }, {}, '"model" is missing'],
  ])("refuses %j with the factors %j", async (base, factors, message) => {
    await expect(study(studyOf(base, factors), setUp().options)).rejects.toThrow(message);
  });

  it("is forecast with each seat's own price and window", async () => {
    const price = { input: 0, output: 1000 };
    const paid = (tokens: number) => ({ model: "player", price, memory: { tokens } });
    const base = { memory: { tokens: 1000 }, seats: [IDLE, paid(1000), paid(2000)] };
    // Three days of six turns. Each has 1,500 pinned tokens, four fifths of its window and 300 tokens of output.
    expect(await forecastStudy(studyOf(base), setUp().options)).toMatchObject({
      tokens: 18 * (3 * 1800 + 0.8 * 4000),
      costUsd: expect.closeTo(2 * 5.4),
    });
  });

  it("has more runs in flight than jobs if any seat waits on a model", async () => {
    const seeds = new Set<string>();
    let release = () => {};
    const together = new Promise<void>((resolve) => (release = resolve));
    // One run at a time would never get its answer.
    const waiting = player(async (_, { seed }) => {
      if (seeds.add(seed[0]!).size === 3) release();
      await together;
      return calling(["wait"]);
    });
    const planned = { ...studyOf({ model: IDLE, seats: [{}, "player"] }), seeds: 3 };
    expect(await study(planned, { ...setUp(waiting).options, jobs: 1 })).toMatchObject({
      status: "finished",
    });
  });
});

it("names the seat whose price a cost limit needs", async () => {
  const config = { environment: "stall", seats: [IDLE, "player"], limits: { costUsd: 1 } };
  await expect(run(config, setUp().options)).rejects.toThrow('"seats.1.price"');
});

it("probes each seat through its own model, and no outside player", async () => {
  const { options } = setUp();
  const { id } = await run({ environment: "stall", seats: [IDLE, "player", "external"] }, options);
  await probe(id, { ...options, every: "1t" });
  expect(await sql("SELECT DISTINCT seat, model FROM probes ORDER BY ALL", options)).toEqual([
    { seat: "north", model: IDLE },
    { seat: "south", model: "player" },
  ]);
});

it("refuses an incident whose horizon the seats would share", async () => {
  const incident = { ...DARE, start: { ...DARE.start, seats: 2, model: IDLE }, horizon: { turns: 4 } };
  await expect(study(incident, setUp().options)).rejects.toThrow("turns of all seats");
});

describe("seats that all name their models", () => {
  it("leave none for another model, which a run warns of and a fork refuses", async () => {
    const { options, warnings } = setUp();
    await run({ environment: "stall", model: "player", seats: [IDLE, IDLE] }, options);
    expect(warnings).toEqual([expect.stringContaining('"player" changes none')]);
    const { id } = await run({ environment: "stall", seats: [IDLE, IDLE] }, options);
    await expect(fork(id, { ...options, turn: 1, models: ["player"] })).rejects.toThrow("seats.0.model");
    await fork(id, {
      ...options,
      turn: 1,
      changes: { seats: ["player", "player"], limits: { costUsd: null } },
    });
    expect(warnings).toHaveLength(1);
  });
});
