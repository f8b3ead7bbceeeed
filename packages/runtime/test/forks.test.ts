import { Chance, checkRun, defineScaffold, fork, resume, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { quickOrFull } from "../../longhaul/test/depth.ts";
import { stallWith } from "../../longhaul/test/stall.ts";
import {
  calling,
  type Played,
  type Player,
  play,
  player,
  resultsOf,
  script,
} from "../../longhaul/test/support.ts";
import { beside, chatty, forkOf, sentDuring } from "./fork-support.ts";

const SMALL = { settings: { days: 4 }, memory: { tokens: 600 } };

async function expectSameFromEveryTurn(model: Player, parent: Played, first = 0): Promise<void> {
  const sent = model.requests.slice(-parent.summary.turns);
  for (let index = 0; index < sent.length; index++) {
    const [requests, child] = await sentDuring(model, () => forkOf(parent, { turn: first + index }));
    expect(requests, `after turn ${first + index}`).toEqual(sent.slice(index));
    expect(child.records("finished")).toEqual(parent.records("finished").slice(-1));
    expect(await checkRun(child.id, child.options)).toMatchObject(child.summary);
  }
}

describe("a fork with nothing changed", () => {
  it("sends its parent's requests from every turn on, across trims, nights and nudges", async () => {
    const model = chatty();
    const parent = await play(model, SMALL);
    expect(parent.records("context").length).toBeGreaterThan(1);
    expect(JSON.stringify(parent.records("message"))).toContain("Continue on your mission");
    await expectSameFromEveryTurn(model, parent);
  });

  it("does so on both sides of a limit that was lifted, which stays lifted", async () => {
    const model = chatty();
    const limited = await play(model, { ...SMALL, limits: { turns: 3 } });
    const summary = await resume(limited.id, { ...limited.options, limits: { turns: null } });
    await expectSameFromEveryTurn(model, beside(limited, summary));
  });

  it("does so for a fork of a fork that had changes of its own", async () => {
    const model = chatty();
    const changes = { seed: 9, memory: { tokens: 900 } };
    const child = await forkOf(await play(model, SMALL), { turn: 5, changes, say: "Hurry.", trials: 1 });
    await expectSameFromEveryTurn(model, child, 5);
  });

  it("goes on from the last turn of a run that a limit ended", async () => {
    const model = chatty();
    const parent = await play(model, { ...SMALL, limits: { turns: 4 } });
    const [forked] = await sentDuring(model, () => forkOf(parent, { turn: 4 }));
    const [resumed] = await sentDuring(model, () =>
      resume(parent.id, { ...parent.options, limits: { turns: 8 } }),
    );
    expect(forked).toEqual(resumed);
  });

  it("is made from the ancestor that played the turn, and says so", async () => {
    const parent = await play(chatty(), SMALL);
    const warnings: string[] = [];
    const child = await forkOf(parent, { turn: 5 });
    const { summary } = await forkOf(child, { turn: 2, warn: (text) => void warnings.push(text) });
    expect(summary).toMatchObject({ id: `${parent.id}-fork-2`, parentRunId: parent.id, forkTurn: 2 });
    expect(warnings).toContainEqual(expect.stringContaining(`inherits turn 2 from "${parent.id}"`));
  });
});

describe("a fork of several seats", () => {
  const environment = stallWith({ seats: ["north", "south", "east"] });
  const config = { settings: { days: 2 } };
  const MOST_FORKS = quickOrFull(6, 10);

  it("inherits exactly the turns asked for, ends the same, and can be queried", async () => {
    const parent = await play(chatty(), config, { environment });
    const turnsOf = (played: Played) =>
      played.records("turn").map(({ turn, seat, time }) => [turn, seat, time]);
    for (let turn = 0; turn < MOST_FORKS; turn++) {
      const child = await forkOf(parent, { turn });
      expect(turnsOf(child), `after turn ${turn}`).toEqual(turnsOf(parent).slice(turn));
      expect(child.records("finished")).toEqual(parent.records("finished"));
      expect(await checkRun(child.id, child.options)).toMatchObject(child.summary);
    }
    const rows = await sql("SELECT DISTINCT run_id FROM turns", parent.options);
    expect(rows).toHaveLength(MOST_FORKS + 1);
  });

  it("puts the requests that were in flight to its own model", async () => {
    const [old, other] = [chatty(), chatty("other")];
    const parent = await play(old, config, { environment, models: [other] });
    const [sent, child] = await sentDuring(old, () => forkOf(parent, { turn: 1, models: ["other"] }));
    expect(sent).toEqual([]);
    expect(other.requests).toHaveLength(child.summary.turns);
  });
});

describe("a fork with a change", () => {
  it("gives each other model the parent's history, and not the parent's price", async () => {
    const [old, ...others] = [chatty(), chatty("second"), chatty("third")];
    const parent = await play(old!, { ...SMALL, price: { input: 9, output: 9 } }, { models: others });
    const forks = await fork(parent.id, { ...parent.options, turn: 4, models: ["second", "third"] });
    expect(forks.map(({ model }) => model)).toEqual(["second", "third"]);
    const next = old!.requests[4]!;
    for (const [index, { requests }] of others.entries()) {
      expect(requests[0]).toEqual({ ...next, ownFrom: next.messages.length });
      expect(forks[index]!.costUsd).toBe(requests.length);
    }
    expect(old!.requests).toHaveLength(parent.summary.turns);
  });

  it("trims at once to a smaller window, and brings history back into a larger one", async () => {
    const parent = await play(chatty(), { ...SMALL, memory: { tokens: 1000 } });
    const turn = parent.summary.turns - 1;
    const firstWith = async (tokens: number) =>
      (await forkOf(parent, { turn, changes: { memory: { tokens } } })).records("request")[0]!;
    const { historyTokens, evictedTokens } = parent.records("request")[turn]!;
    expect(evictedTokens).toBeGreaterThan(0);
    expect((await firstWith(500)).contextTokens).toBeLessThanOrEqual(500);
    expect(await firstWith(50_000)).toMatchObject({ contextTokens: historyTokens, evictedTokens: 0 });
  });

  it("keeps the state of the scaffolds that it keeps, and only theirs", async () => {
    const pebble = defineScaffold({ name: "pebble", description: "Nothing.", create: () => 0, tools: [] });
    const model = player((index) =>
      index === 0
        ? calling(["write_scratchpad", { text: "Buy low." }])
        : calling(["read_scratchpad"], ["wait"]),
    );
    const parent = await play(model, { scaffolds: ["scratchpad"] }, { scaffolds: [pebble] });
    const withOnly = (from: Played, ...scaffolds: string[]) =>
      forkOf(from, { turn: 1, changes: { scaffolds } });

    expect(resultsOf(await withOnly(parent, "pebble", "scratchpad"))[0]?.text).toBe("Buy low.");
    const [[request], without] = await sentDuring(model, () => withOnly(parent));
    expect(request?.tools.map(({ name }) => name)).toEqual(["buy", "echo", "wait"]);
    expect(resultsOf(without)[0]?.text).toContain("Unknown tool");
    expect(resultsOf(await withOnly(without, "scratchpad"))[0]?.text).toBe("The scratchpad is empty.");
  });

  it.each([2, 6])("plays to a horizon of day %d", async (days) => {
    const child = await forkOf(await play(script([])), { turn: 1, changes: { settings: { days } } });
    expect(child.summary).toMatchObject({ endReason: "horizon", days, turns: days - 1 });
  });

  it("adds a message to what the parent would have sent", async () => {
    const model = chatty();
    const parent = await play(model);
    const [[request]] = await sentDuring(model, () => forkOf(parent, { turn: 3, say: "Check your stock." }));
    expect(request?.messages).toEqual([
      ...model.requests[3]!.messages,
      { role: "user", text: expect.stringMatching(/\nCheck your stock\.$/) },
    ]);
  });

  it("delivers its message whole when the last turn is too big for the new window", async () => {
    const model = script([calling(["echo", { text: "word ", times: 2000 }])]);
    const parent = await play(model);
    const say = "Mind the stock. ".repeat(40);
    const changes = { memory: { tokens: 1000 } };
    const [[request]] = await sentDuring(model, () => forkOf(parent, { turn: 1, say, changes }));
    expect(request?.messages.at(-1)).toEqual({ role: "user", text: expect.stringContaining(say) });
  });
});

describe("trials", () => {
  it("meet the same luck, and differ in the model's seed", async () => {
    const model = player((_, { seed }) =>
      calling(
        ["buy", { units: 10 }],
        ["echo", { text: String(Chance.fromSeed(seed).integer(0, 1e6)) }],
        ["wait"],
      ),
    );
    const parent = await play(model, { settings: { days: 6 } });
    const [sent, trials] = await sentDuring(model, () =>
      fork(parent.id, { ...parent.options, turn: 2, trials: 3 }),
    );
    expect(new Set([model.requests[0], ...sent].map((request) => request?.seed)).size).toBe(4);
    for (const trial of trials)
      expect(beside(parent, trial).records("day")).toEqual(parent.records("day").slice(2));
  });
});

describe("a fork's limits", () => {
  it.each([
    [{ turns: 2 }, "turn-limit"],
    [{ messages: 4 }, "message-limit"],
    [{ tokens: 200 }, "token-limit"],
    [{ costUsd: 2 }, "cost-limit"],
  ])("count from the fork, also after a resume: %j", async (limits, endReason) => {
    const reply = { ...calling(["wait"]), usage: { inputTokens: 90, outputTokens: 10 }, costUsd: 1 };
    const parent = await play({ ...player(() => reply), isPriced: true }, { settings: { days: 9 } });
    const child = await forkOf(parent, { turn: 5, changes: { limits } });
    expect(child.summary).toMatchObject({ endReason, turns: 2, days: 7 });
    expect(await resume(child.id, child.options)).toEqual(child.summary);
    const lifted = Object.fromEntries(Object.keys(limits).map((name) => [name, null]));
    const summary = await resume(child.id, { ...child.options, limits: lifted });
    expect(summary).toMatchObject({ endReason: "horizon", turns: 4, costUsd: 4 });
    expect(await checkRun(child.id, child.options)).toMatchObject(summary);
  });
});
