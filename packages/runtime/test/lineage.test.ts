import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BadInput, checkRun, fork, JournalError, resume, run, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import {
  calling,
  journalLines,
  type Played,
  play,
  player,
  script,
  writeJournal,
} from "../../longhaul/test/support.ts";
import { chatty, contentsOf, type ForkInput, forkOf } from "./fork-support.ts";

const folderOf = ({ options, id }: Played): string => join(options.runs, id);

function gate(): { opened: Promise<void>; open: () => void } {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}

describe("a fork's parent", () => {
  it("is unchanged, byte for byte", async () => {
    const parent = await play(chatty());
    const before = contentsOf(folderOf(parent));
    await fork(parent.id, { ...parent.options, turn: 3, trials: 2, say: "Hello.", changes: { seed: 2 } });
    expect(contentsOf(folderOf(parent))).toEqual(before);
  });

  it("may still be running, and may finish later", async () => {
    const [awaited, answer] = [gate(), gate()];
    const model = player(async (index) => {
      if (index === 2) await (awaited.open(), answer.opened);
      return calling(["wait"]);
    });
    const { options } = await play("scripted/idle", {}, { models: [model] });
    const running = run({ environment: "stall", model: "player" }, { ...options, id: "live" });
    await awaited.opened;
    const before = contentsOf(join(options.runs, "live"));
    const [child] = await fork("live", { ...options, turn: 2 });
    expect(contentsOf(join(options.runs, "live"))).toEqual(before);
    await expect(fork("live", { ...options, turn: 3 })).rejects.toThrow(/its last turn is 2/);
    answer.open();
    expect((await running).score).toBe(child?.score);
    expect(await checkRun(child!.id, options)).toMatchObject(child!);
  });

  it("may be damaged after the turn, but not before it", async () => {
    const parent = await play(script([]));
    const lines = journalLines(parent.options.runs, parent.id);
    const at = lines.findLastIndex((line) => line.startsWith('{"type":"request"'));
    writeJournal(parent.options.runs, parent.id, lines.with(at, "\0\0\0"));
    expect((await forkOf(parent, { turn: 1 })).summary).toMatchObject({ status: "finished" });
    await expect(forkOf(parent, { turn: 3 })).rejects.toMatchObject({ line: at + 1 });
  });

  const edited = (parent: Played) => {
    const lines = journalLines(parent.options.runs, parent.id);
    writeJournal(parent.options.runs, parent.id, lines.with(2, lines[2]!.replace('"time":', '"time":1')));
  };
  const replaced = async (parent: Played) => {
    rmSync(folderOf(parent), { recursive: true });
    await run({ environment: "stall", model: "player", seed: 2 }, { ...parent.options, id: parent.id });
  };
  it.each<[string, (parent: Played) => unknown, RegExp]>([
    [
      "missing",
      (parent) => renameSync(folderOf(parent), `${folderOf(parent)}-moved`),
      /keep the two together/,
    ],
    ["edited", edited, /which is damaged.*line 3/is],
    ["replaced by another run", replaced, /not the ones that it inherited/],
  ])("is named when it is %s, and the fork can still be queried", async (_, spoil, complaint) => {
    const parent = await play(script([]));
    const child = await forkOf(parent, { turn: 1 });
    await spoil(parent);
    const { id, options } = child;
    const uses = [
      checkRun(id, options),
      resume(id, options),
      forkOf(child, { turn: 2 }),
      forkOf(child, { turn: 0 }),
    ];
    for (const error of await Promise.all(uses.map((use) => use.catch((cause: unknown) => cause)))) {
      expect(error).toBeInstanceOf(JournalError);
      expect((error as Error).message).toMatch(`"${id}" is a fork of "${parent.id}"`);
      expect((error as Error).message).toMatch(complaint);
    }
    expect(await sql(`SELECT turns FROM runs WHERE run_id = '${id}'`, { ...options, warn() {} })).toEqual([
      { turns: 2 },
    ]);
  });
});

describe("lineage", () => {
  it("is in SQL, where every paid turn, token and dollar counts once", async () => {
    const reply = { ...calling(["wait"]), usage: { inputTokens: 90, outputTokens: 10 }, costUsd: 1 };
    const model = player(() => reply);
    const parent = await play(model, { settings: { days: 5 } });
    const child = await forkOf(parent, { turn: 2, id: "child" });
    await forkOf(child, { turn: 4, id: "leaf", trials: 2 });

    const rows = await sql(
      "SELECT run_id, parent_run_id, fork_turn, trial, turns, days, min(turn) AS first FROM runs JOIN turns USING (run_id) GROUP BY ALL ORDER BY run_id",
      parent.options,
    );
    expect(rows.map(Object.values)).toEqual([
      ["child", "stall-1", 2, null, 3, 5, 3],
      ["leaf-1", "child", 4, 1, 1, 5, 5],
      ["leaf-2", "child", 4, 2, 1, 5, 5],
      ["stall-1", null, null, null, 5, 5, 1],
    ]);
    const paid = model.requests.length;
    for (const table of ["runs", "turns"]) {
      const query = `SELECT sum(input_tokens + output_tokens)::INT AS tokens, sum(cost_usd) AS cost FROM ${table}`;
      expect(await sql(query, parent.options)).toEqual([{ tokens: 100 * paid, cost: paid }]);
    }
  });

  it("gives a fork its parent's balance before it has done anything", async () => {
    const parent = await play(script([calling(["buy", { units: 5 }])]));
    expect((await forkOf(parent, { turn: 1, models: ["external"] })).summary).toMatchObject({ cash: 45 });
  });
});

describe("bad input to a fork", () => {
  it.each<[object, RegExp]>([
    [{ turn: -1 }, /"turn"/],
    [{ turn: 1.5 }, /"turn"/],
    [{ turn: "last" }, /"turn"/],
    [{ turn: 3 }, /latest that a fork can follow is 2/],
    [{ turn: 99 }, /its last turn is 3/],
    [{ trials: 0 }, /"trials"/],
    [{ say: "" }, /"say"/],
    [{ id: "stall-1" }, /exists already/],
    [{ id: "stall", trials: 2 }, /exists already/],
    [{ id: "../out" }, /Bad run id/],
    [{ models: ["player", "nobody"] }, /nobody/],
    [{ model: "scripted/idle" }, /"model" inside the fork's "changes"/],
    [{ changes: { environment: "vending" } }, /stays in its parent's environment/],
    [{ changes: { settings: { days: 1 } } }, /on day 2/],
    [{ changes: { days: 9 } }, /settings\.days/],
    [{ changes: { memory: { tokens: 1 } } }, /memory\.tokens/],
    [{ changes: { scaffolds: ["scratchpat"] } }, /scratchpad/],
    [{ changes: { limits: { costUsd: 5 } } }, /price of player/],
  ])("is refused with nothing written or paid: %j", async (input, complaint) => {
    const model = script([]);
    const parent = await play(model);
    const before = contentsOf(parent.options.runs);
    const error = await forkOf(parent, { turn: 1, ...input } as ForkInput).catch((cause: unknown) => cause);
    expect(error).toBeInstanceOf(BadInput);
    expect((error as Error).message).toMatch(complaint);
    expect(contentsOf(parent.options.runs)).toEqual(before);
    expect(model.requests).toHaveLength(3);
  });
});

describe("a resume", () => {
  it.each([
    { seed: 2 },
    { model: "scripted/idle" },
    { prompt: { append: "Hurry." } },
    { environment: "stall@2" },
  ])("never passes an old journal off as a changed configuration: %j", async (change) => {
    const { id, options } = await play("external");
    const before = contentsOf(options.runs);
    await expect(resume(id, { ...options, ...change })).rejects.toThrow(
      new RegExp(`not "${Object.keys(change)[0]}".*make a fork`),
    );
    expect(contentsOf(options.runs)).toEqual(before);
  });
});

describe("an abort among many trials", () => {
  it("pauses every one, begun or not, and each resumes", async () => {
    const stop = new AbortController();
    const parent = await play(player((index) => (index === 8 && stop.abort(), calling(["wait"]))));
    const { options } = parent;
    const trials = await fork(parent.id, { ...options, turn: 1, trials: 20, signal: stop.signal });
    expect(trials.filter(({ endReason }) => endReason === "interrupted").length).toBeGreaterThan(12);
    expect(readdirSync(options.runs)).toHaveLength(21);
    for (const { id } of trials)
      expect(await resume(id, options)).toMatchObject({
        status: "finished",
        turns: 2,
        score: parent.summary.score,
      });
  });
});
