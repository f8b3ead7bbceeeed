import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkRun, exportBundle, exportInspect, fork, resume, run, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { stallWith } from "../../longhaul/test/stall.ts";
import { calling, journalLines, play, player, script, tempFolder } from "../../longhaul/test/support.ts";

describe("a folder that has both forms of a journal", () => {
  async function synced(stale: (lines: string[]) => string[]) {
    const model = script([]);
    const played = await play(model);
    const folder = join(played.options.runs, played.id);
    const lines = journalLines(played.options.runs, played.id);
    writeFileSync(join(folder, "journal.jsonl"), `${stale(lines).join("\n")}\n{"type":"tor`);
    const files = () =>
      readdirSync(folder)
        .filter((name) => name.startsWith("journal"))
        .map((name) => readFileSync(join(folder, name)));
    return { ...played, model, lines, files };
  }

  it("is read from the longer, and a resume pays for nothing again", async () => {
    const { id, options, summary, model, lines, files } = await synced((all) => all.slice(0, 9));
    expect(await sql("SELECT status, turns FROM runs", options)).toEqual([{ status: "finished", turns: 3 }]);
    await checkRun(id, options);
    await exportBundle({ ...options, out: tempFolder() });
    expect(await resume(id, options)).toEqual(summary);
    expect([model.requests.length, files().length, journalLines(options.runs, id)]).toEqual([3, 1, lines]);
  });

  it("is left untouched, and the user told, when neither continues the other", async () => {
    const { id, options, files } = await synced((all) => [...all.slice(0, 9), all[3]]);
    const before = files();
    await expect(resume(id, options)).rejects.toThrow(/two journals.*neither continues the other/);
    const warnings: string[] = [];
    await sql("FROM runs", { ...options, warn: (text) => void warnings.push(text) });
    expect([files(), warnings]).toEqual([before, [expect.stringContaining("two journals")]]);
  });
});

it("a deleted parent's id goes to no new run, and a run that is given it does not pass for the parent", async () => {
  const { id, options } = await play("scripted/idle");
  const [child] = await fork(id, { ...options, turn: 1 });
  rmSync(join(options.runs, id), { recursive: true });
  const config = { environment: "stall", model: "scripted/idle" };
  expect((await run(config, options)).id).toBe("stall-2");
  await run(config, { ...options, id });
  await expect(exportInspect({ ...options, run: child.id, out: tempFolder() })).rejects.toThrow(
    'an earlier "stall-1"',
  );
  expect((await exportBundle({ ...options, run: child.id, out: tempFolder(), warn() {} })).runs).toEqual([
    child.id,
  ]);
});

describe("a limit", () => {
  it.for([
    [{ messages: 2000, tokens: 500 }, true],
    [{ messages: 2000, turns: 2 }, true],
    [{ messages: 4, tokens: 1e9 }, false],
    [{ tokens: 500 }, false],
  ] as const)("of %j censors a run without a last day: %s", async ([limits, censored]) => {
    expect((await play("scripted/idle", { settings: { days: null }, limits })).summary).toMatchObject({
      status: "finished",
      censored,
    });
  });

  it("does not censor a player that had gone bankrupt before its rival met it", async () => {
    const broke = script(
      [calling(["send_payment", { to: "a@b.example", amount: 500 }])],
      "wait_for_next_day",
    );
    const config = {
      environment: "vending-arena",
      seats: ["player", "scripted/idle"],
      settings: { days: 30, unpaidDays: 1 },
      limits: { turns: 12 },
    };
    const { summary, id, options } = await play(broke, config);
    expect(summary).toMatchObject({ endReason: "bankrupt", censored: false });
    expect(
      await sql(
        "SELECT cut_short AS censored FROM runs JOIN seats USING (run_id) WHERE NOT censored ORDER BY player",
        options,
      ),
    ).toEqual([{ censored: false }, { censored: true }]);
    await expect(fork(id, { ...options, turn: 10, say: "Mind the cash." })).rejects.toThrow(
      "first seat has left",
    );
  });
});

describe("a price in the arena", () => {
  const environment = stallWith({ seats: ["north", "south"] });
  const model = () => player(() => ({ ...calling(["wait"]), usage: { inputTokens: 1000, outputTokens: 0 } }));
  const at = (input: number) => ({ model: "player", price: { input, output: 0 } });

  it("that a fork gives takes the place of the seats' own", async () => {
    const { id, options } = await play(model(), { seats: [at(1000), at(1000)] }, { environment });
    const [child] = await fork(id, { ...options, turn: 2, changes: { price: at(3000).price } });
    expect(child.costUsd).toBe(3 * child.turns);
  });

  it("is one for each model", async () => {
    await expect(play(model(), { seats: [at(1), at(2)] }, { environment })).rejects.toThrow(
      "different prices",
    );
  });
});
