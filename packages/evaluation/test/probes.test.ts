import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  checkRun,
  defineModel,
  fork,
  type ModelReply,
  type ModelRequest,
  Overflow,
  probe,
  resume,
  sql,
  study,
} from "longhaul";
import { describe, expect, it } from "vitest";
import { stall, stallWith } from "../../longhaul/test/stall.ts";
import { calling, journalFile, type Played, play, saying, tempFolder } from "../../longhaul/test/support.ts";

const isProbe = ({ messages }: ModelRequest): boolean => {
  const newest = messages.at(-1);
  return newest?.role === "user" && newest.text.includes("JSON object");
};

/** Waits every turn, for $1 a call. `answer` is told how many probes came before. */
function sleeper(
  answer: (index: number) => ModelReply = () => saying('{"day": 2, "cash": 50}'),
  isPriced = true,
) {
  const turns: ModelRequest[] = [];
  const probes: ModelRequest[] = [];
  const model = defineModel({
    name: "sleeper",
    isPriced,
    reply(request) {
      if (!isProbe(request)) turns.push(request);
      const reply = isProbe(request) ? answer(probes.push(request) - 1) : calling(["wait"]);
      return { ...reply, ...(isPriced && { costUsd: 1 }) };
    },
  });
  return { model, turns, probes };
}

const days = (count: number) => ({ settings: { days: count } });
const sideJournal = ({ options, id }: Played): string => join(options.runs, id, "probes.jsonl");
const probed = ({ id, options }: Played, more: Partial<Parameters<typeof probe>[1]> = {}) =>
  probe(id, { ...options, every: "2d", costUsd: 100, ...more });
const column = async (query: string, { options }: Pick<Played, "options">) =>
  (await sql(query, options)).map((row) => Object.values(row).join(" "));

describe("a probe", () => {
  it("extends the run's own request, and leaves the run as it was", async () => {
    const { model, turns, probes } = sleeper();
    const played = await play(model, { ...days(6), modelOptions: { temperature: 0.5 } });
    const before = readFileSync(journalFile(played.options.runs, played.id));
    expect(await probed(played)).toMatchObject({ status: "finished", costUsd: 3 });

    expect(probes.map((sent) => ({ ...sent, messages: sent.messages.slice(0, -1) }))).toEqual([
      turns[1],
      turns[3],
      turns[5],
    ]);
    expect(readFileSync(journalFile(played.options.runs, played.id))).toEqual(before);
    expect(await checkRun(played.id, played.options)).toMatchObject({ costUsd: 6 });
    expect(await column("SELECT sum(cost_usd) FROM probes", played)).toEqual(["3"]);
    expect(
      await column(
        "SELECT DISTINCT turn, day FROM probes JOIN turns USING (run_id, turn, day, saturation, fill, context_limit) ORDER BY 1",
        played,
      ),
    ).toEqual(["2 2", "4 4", "6 6"]);
  });

  it("tells right, wrong, not known and unparsable apart", async () => {
    const replies = [
      saying('Here {it} is:\n```json\n{"day": "Day 1", "cash": "$50.00",}\n```'),
      saying('{"day": 2, "cash": $1,234.50}'),
      saying(`{"day": 3, "cash": "I don't know"}`),
      saying('{"day": 4, "cash": "plenty"}'),
      saying('{"day": 5, "cash": 5'),
      calling(["buy", { units: 1 }]),
    ];
    const played = await play(sleeper((index) => replies[index]).model, days(6));
    await probed(played, { every: 1 });
    const rows = await sql(
      "SELECT outcome, scored, correct, error, relative_error FROM probes WHERE topic = 'cash' ORDER BY turn",
      played.options,
    );
    expect(rows.map(Object.values)).toEqual([
      ["right", true, true, 0, 0],
      ["wrong", true, false, 1184.5, 23.69],
      ["dont-know", true, false, null, null],
      ...Array.from({ length: 3 }, () => ["unparsable", false, null, null, null]),
    ]);
    expect(await column("SELECT day FROM probes WHERE topic = 'day' AND correct ORDER BY 1", played)).toEqual(
      ["1", "2", "3", "4"],
    );
  });

  it("scores what a list names, leaves out and invents", async () => {
    const environment = stallWith({
      facts: () => ({ "shelf.top.tea": 3, "shelf.top.jam": 4, "shelf.low.oil": 5 }),
      probes: [
        { topic: "shelves", asks: "what is on each shelf", fact: "shelf.*.*", unit: "count" },
        { topic: "debts", asks: "what you owe", fact: "debt.*", unit: "money" },
      ],
    });
    const shelves = { Top: { tea: 3, figs: 2 }, others: "unknown" };
    const { model, probes } = sleeper(() => saying(JSON.stringify({ day: 2, shelves, debts: [] })));
    const played = await play(model, days(2), { environment });
    await probed(played);
    expect(JSON.stringify(probes[0].messages.at(-1))).not.toMatch(/tea|jam|oil/);
    expect(await column("SELECT fact, outcome, error FROM probes ORDER BY 1", played)).toEqual([
      "day right 0",
      "debt.* right ",
      "shelf.low.oil dont-know ",
      "shelf.top.figs wrong 2",
      "shelf.top.jam wrong 4",
      "shelf.top.tea right 0",
    ]);
  });

  it("covers a fork's own turns, and an unfinished run as far as it has got", async () => {
    const played = await play(sleeper().model, { ...days(8), limits: { costUsd: 5 } });
    expect((await probed(played, { every: "2t" })).runs[0].probes).toBe(2);
    await resume(played.id, { ...played.options, limits: { costUsd: null } });
    expect((await probed(played, { every: "2t" })).runs[0].probes).toBe(4);
    const [{ id }] = await fork(played.id, { ...played.options, turn: 4 });
    await probed({ ...played, id });
    expect(
      await column(
        `SELECT turn, truth FROM probes WHERE run_id = '${id}' AND topic = 'cash' ORDER BY 1`,
        played,
      ),
    ).toEqual(["6 50", "8 50"]);
  });
});

describe("paying for probes", () => {
  it("stops at the cap and in an outage, goes on, and never pays twice", async () => {
    const { model, probes } = sleeper((index) => {
      if (index === 3) throw new Error("no credit");
      return saying("{}");
    });
    const played = await play(model, days(10));
    expect(await probed(played, { costUsd: 2 })).toMatchObject({
      status: "paused",
      endReason: "cost-limit",
      costUsd: 2,
    });
    expect(await probed(played, { costUsd: 2 })).toMatchObject({
      status: "paused",
      endReason: "sleeper: no credit",
      costUsd: 3,
    });
    expect(await probed(played)).toMatchObject({ status: "finished", costUsd: 5 });
    expect(await probed(played, { every: "4d", costUsd: 0 })).toMatchObject({
      status: "finished",
      costUsd: 5,
    });
    expect(probes).toHaveLength(6);
  });

  it("has a default cap, says so, and refuses a cap that it cannot keep", async () => {
    const warnings: string[] = [];
    const warn = (text: string): void => void warnings.push(text);
    const priced = await play(sleeper().model, days(14));
    expect(await probed(priced, { costUsd: undefined, warn })).toMatchObject({
      status: "paused",
      costUsd: 5,
    });
    expect(warnings).toEqual([expect.stringContaining("$5.00")]);

    const { model, probes } = sleeper(undefined, false);
    const unpriced = await play(model);
    await expect(probed(unpriced)).rejects.toThrow("the price of sleeper is not known");
    expect(probes).toEqual([]);
    expect((await probed(unpriced, { price: { input: 1, output: 1 } })).costUsd).toBeGreaterThan(0);
  });

  it("scores a stored reply after a crash, and names a damaged line", async () => {
    const { model, probes } = sleeper();
    const played = await play(model, days(4));
    await probed(played);
    const whole = readFileSync(sideJournal(played), "utf8");
    writeFileSync(sideJournal(played), whole.slice(0, -20));
    expect(await column("SELECT DISTINCT day FROM probes", played)).toEqual(["2"]);
    await probed(played, { every: "100d" });
    expect(readFileSync(sideJournal(played), "utf8")).toBe(whole);
    expect(probes).toHaveLength(2);

    appendFileSync(sideJournal(played), "{}\n");
    await expect(probed(played)).rejects.toThrow(/line 6 of .*probes\.jsonl/);
  });

  it("has one writer, and passes over a probe that overflows", async () => {
    const { model } = sleeper((index) => {
      if (index === 0) throw new Overflow({ message: "Too long." });
      return saying("{}");
    });
    const played = await play(model, days(4));
    const warnings: string[] = [];
    const both = await Promise.allSettled(
      [1, 2].map(() => probed(played, { warn: (text) => void warnings.push(text) })),
    );
    expect(both.map(({ status }) => status).toSorted()).toEqual(["fulfilled", "rejected"]);
    expect(warnings).toEqual([expect.stringContaining("on day 2. Too long.")]);
    expect(await column("SELECT DISTINCT day FROM probes", played)).toEqual(["4"]);
  });

  it("counts against a study's budget, and continues with the study", async () => {
    const { model, probes, turns } = sleeper();
    const options = {
      runs: tempFolder(),
      plugins: [{ name: "test", environments: [stall], models: [model] }],
      warn() {},
    };
    const base = { environment: "stall", model: "sleeper", ...days(4) };
    const played = (budgetUsd: number, seeds = 2) =>
      study({ name: "s", base, seeds, budgetUsd, probes: { every: "2d" } }, options);
    expect(await played(11)).toMatchObject({
      status: "paused",
      stoppedBy: "budget",
      costUsd: 8,
      probes: { costUsd: 3 },
    });
    expect(await played(11)).toMatchObject({ status: "paused", probes: { costUsd: 3 } });
    expect(await played(13)).toMatchObject({ status: "finished", probes: { costUsd: 4 } });
    // A third seed would fit but for the probes.
    expect(await played(13, 3)).toMatchObject({ status: "paused", stoppedBy: "budget" });
    expect([turns.length, probes.length]).toEqual([8, 4]);
    // The command has no cap of its own, and the study has a dollar left.
    expect(await probe("s", { ...options, every: "1d", costUsd: null })).toMatchObject({
      endReason: "cost-limit",
    });
    expect(probes).toHaveLength(5);
  });
});
