import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeLine } from "@longhaul/journal";
import { type Begun, checkInput, Run, restoreSetup, startingPoint } from "@longhaul/runtime";
import { call, checkRun, defineDetector, exportBundle, fork, open, type Plugin, resume, run } from "longhaul";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hostFor } from "../../longhaul/src/host.ts";
import { journalLines, tempFolder, writeJournal } from "../../longhaul/test/support.ts";
import { timeless } from "./fork-support.ts";
import {
  countingSnapshots,
  expectSameFork,
  type Folder,
  FULL_REPLAY,
  forkLines,
  newFolder,
  snapshotsOf,
} from "./snapshot-support.ts";

/** The idle player sleeps on each turn, which gives a long journal at little cost. */
const IDLE = { environment: "vending", model: "scripted/idle", settings: { days: 200, startingCash: 5000 } };
const TURNS = 90;
const LATE = { turn: TURNS - 2, changes: { limits: { turns: 3 } } };

/** Plays the run `a`, and forks it once, which leaves a snapshot. Gives that fork's journal too. */
async function withSnapshot(plugins: Folder["plugins"] = []): Promise<{ folder: Folder; lines: string[] }> {
  const folder = { ...newFolder(), plugins };
  await run({ ...IDLE, limits: { turns: TURNS } }, { ...folder, id: "a" });
  return { folder, lines: await forkLines(folder, "a", LATE) };
}

function copyOf(folder: Folder): Folder {
  const copy = newFolder();
  cpSync(folder.runs, copy.runs, { recursive: true });
  return { ...copy, plugins: [FULL_REPLAY] };
}

describe("a snapshot is only a cache", () => {
  test("one that is deleted, cut short, altered or another run's is passed over and replaced", async () => {
    const { folder, lines } = await withSnapshot();
    await run({ ...IDLE, seed: 2, limits: { turns: TURNS } }, { ...folder, id: "b" });
    await fork("b", { ...folder, ...LATE });
    const [path = ""] = snapshotsOf(folder, "a");
    const sound = readFileSync(path);
    const altered = Buffer.from(sound.map((byte, at) => (at === sound.length >> 1 ? byte ^ 1 : byte)));
    // A fork restores its parent twice, to plan and to play, and only a sound snapshot serves the first time.
    expect(await countingSnapshots(() => forkLines(folder, "a", LATE))).toEqual([2, lines]);
    for (const bytes of [
      undefined,
      "",
      sound.subarray(0, -9),
      altered,
      readFileSync(snapshotsOf(folder, "b")[0]!),
    ]) {
      if (bytes === undefined) rmSync(join(folder.runs, "a", "cache"), { recursive: true });
      else writeFileSync(path, bytes);
      expect(await countingSnapshots(() => forkLines(folder, "a", LATE))).toEqual([1, lines]);
    }
  });

  test("a new run under an old name does not get the old run's state", async () => {
    const { folder } = await withSnapshot();
    const other = newFolder();
    await run({ ...IDLE, seed: 2, limits: { turns: TURNS } }, { ...other, id: "a" });
    writeJournal(folder.runs, "a", journalLines(other.runs, "a"));
    expect(await forkLines(folder, "a", LATE)).toEqual(await forkLines(other, "a", LATE));
  });

  test("it hides no damage to a journal or to an ancestor's, and no loss of an ancestor", async () => {
    const { folder } = await withSnapshot();
    await fork("a", { ...folder, id: "b", turn: 5, changes: { limits: { turns: TURNS } } });
    const [lines, more] = [journalLines(folder.runs, "a"), { ...folder, limits: { turns: TURNS } }];
    async function withSnapshotOfFork(act: () => void): Promise<unknown> {
      writeJournal(folder.runs, "a", lines);
      await resume("b", folder);
      expect(snapshotsOf(folder, "b")).toHaveLength(1);
      act();
      return resume("b", more);
    }
    const damage = (): void =>
      writeJournal(
        folder.runs,
        "a",
        lines.map((line) => line.replace('"turn":2,', '"turn":3,')),
      );
    await expect(withSnapshotOfFork(damage)).rejects.toThrow(/fork of "a", which is damaged/);
    await expect(fork("a", { ...folder, ...LATE })).rejects.toThrow(/replay differs from the journal/);
    await expect(
      withSnapshotOfFork(() => rmSync(join(folder.runs, "a"), { recursive: true })),
    ).rejects.toThrow(/fork of "a", which is not in/);
  });

  test("check run replays in full, a bundle has none, and a run keeps at most four", async () => {
    const { folder } = await withSnapshot();
    expect((await countingSnapshots(() => checkRun("a", folder)))[0]).toBe(0);
    for (let turn = TURNS - 4; turn > TURNS - 14; turn -= 2) await fork("a", { ...folder, ...LATE, turn });
    expect(snapshotsOf(folder, "a")).toHaveLength(4);

    const { path } = await exportBundle({ ...folder, run: "a", out: tempFolder() });
    const archive = readFileSync(path);
    expect([archive.includes("a/journal.jsonl"), archive.includes("cache/")]).toEqual([true, false]);
  });

  test("a cache that cannot be written costs only time", async () => {
    const { folder, lines } = await withSnapshot();
    rmSync(join(folder.runs, "a", "cache"), { recursive: true });
    writeFileSync(join(folder.runs, "a", "cache"), "");
    expect(await countingSnapshots(() => forkLines(folder, "a", LATE))).toEqual([0, lines]);
  });
});

describe("going on with a run", () => {
  test("resume and call write what they would after a full replay, and a pause does not change a fork's hash", async () => {
    const { folder } = await withSnapshot();
    const lines = journalLines(folder.runs, "a");
    const wall = { at: new Date(0).toISOString() };
    const marks = [
      encodeLine({ type: "paused", reason: "interrupted", wall }),
      encodeLine({ type: "resumed", wall }),
    ];
    writeJournal(
      folder.runs,
      "a",
      lines.toSpliced(
        lines.findIndex((line) => line.includes('"type":"reply"')),
        0,
        ...marks.map((line) => line.trim()),
      ),
    );
    await expectSameFork(folder, "a", LATE);
    const game = await open({ ...IDLE, model: "external" }, { ...folder, id: "b" });
    for (let turn = 0; turn < TURNS; turn++) await game.step("wait_for_next_day");
    const replayed = copyOf(folder);

    async function goOn(each: Folder): Promise<string[][]> {
      await resume("a", { ...each, limits: { turns: TURNS + 5 } });
      for (const tool of ["get_money_balance", "wait_for_next_day", "no_such_tool"])
        await call("b", tool, {}, each);
      return ["a", "b"].map((id) => timeless(journalLines(each.runs, id)));
    }
    const [used, journals] = await countingSnapshots(() => goOn(folder));
    expect(used).toBe(3);
    expect(await countingSnapshots(() => goOn(replayed))).toEqual([0, journals]);
  });

  test("outside seats apply only each other's new moves, unless the journal has been replaced", async () => {
    const folder = newFolder();
    const config = { environment: "vending-arena", settings: { days: 30 }, seats: ["external", "external"] };
    const first = await open(config, { ...folder, id: "a" });
    const seats = [first, await open("a", { ...folder, seat: "birch" })];
    const [started, early] = [vi.spyOn(Run.prototype, "start"), journalLines(folder.runs, "a")];
    onTestFinished(() => started.mockRestore());
    async function playDays(days: number): Promise<void> {
      for (let day = 0; day < days; day++) {
        for (const seat of seats) {
          await seat.refresh();
          await seat.step("wait_for_next_day");
        }
      }
      await first.refresh();
    }
    expect([(await countingSnapshots(() => playDays(5)))[0], started.mock.calls.length]).toEqual([0, 0]);
    expect(first.text).toContain("day 6");
    expect(await checkRun("a", folder)).toMatchObject({ ...first.summary, turns: 10 });

    writeJournal(folder.runs, "a", early);
    await playDays(1);
    expect(await checkRun("a", folder)).toMatchObject({ ...first.summary, turns: 2 });
  });
});

describe("a user's plugin", () => {
  /** Writes a plugin whose detector reports on each day, with the number of turns that it has seen. */
  function counter(state: string, promise = "", file = join(tempFolder(), "counter.ts")): string {
    const source = `import { defineDetector, definePlugin, remembered } from "longhaul";
      const detector = defineDetector({ name: "counter", version: 1, description: "Counts turns.", watch({ report }) {
        const seen = ${state};
        return { turn: () => void seen.turns++, day: () => report({ evidence: "Turn " + seen.turns }) };
      } });
      export default definePlugin({ name: "counter", detectors: [detector], ${promise} });`;
    writeFileSync(file, source);
    return file;
  }
  const counted = (lines: string[]): string | undefined => /"Turn (\d+)"/.exec(lines.join())?.[1];

  test("that keeps state in a closure is replayed in full", async () => {
    const { folder, lines } = await withSnapshot([counter("{ turns: 0 }")]);
    expect([counted(lines), snapshotsOf(folder, "a")]).toEqual([`${LATE.turn + 1}`, []]);
  });

  test("that allows snapshots has them until its source changes", async () => {
    const file = counter("remembered({ turns: 0 })", "allowsSnapshots: true");
    const { folder } = await withSnapshot([file]);
    await expectSameFork(folder, "a", LATE);
    counter("remembered({ turns: 1000 })", "allowsSnapshots: true", file);
    expect(counted(await forkLines(folder, "a", LATE))).toBe(`${LATE.turn + 1001}`);
  });

  test("that allows snapshots of what is not plain data is replayed in full, with a warning that says where that is", async () => {
    const warn = vi.fn();
    const folder = {
      ...newFolder(),
      warn,
      plugins: [counter("remembered({ turns: 0, since: new Date(0) })", "allowsSnapshots: true")],
    };
    await run({ ...IDLE, limits: { turns: TURNS } }, { ...folder, id: "a" });
    expect(counted(await forkLines(folder, "a", LATE))).toBe(`${LATE.turn + 1}`);
    expect(warn).toHaveBeenCalledWith(expect.stringMatching(/cannot hold .*\.since \(Date\)/));
  });

  test("that is given as an object gets none on disk, since nothing would show a change to it", async () => {
    const detector = defineDetector({
      name: "quiet",
      version: 1,
      description: "Does nothing.",
      watch: () => ({}),
    });
    const plugin: Plugin = { name: "quiet", detectors: [detector], allowsSnapshots: true };
    expect(snapshotsOf((await withSnapshot([plugin])).folder, "a")).toEqual([]);
  });
});

test("runs from one starting point are independent, and play as replayed ones do", async () => {
  const { folder } = await withSnapshot();
  /** Calls the tools in order, and gives all that the run would journal. */
  function play({ run: each, records }: Begun, ...tools: string[]): string[] {
    const later = tools.flatMap((tool) => {
      const parts = [{ type: "call", id: "", tool, arguments: "{}" }] as const;
      const usage = { inputTokens: 1, outputTokens: 1 };
      const reply = {
        type: "reply",
        request: each.awaiting[0]!.id,
        parts,
        finishReason: "tool-calls",
        usage,
        tokens: 1,
      };
      return each.apply(reply as Parameters<Run["apply"]>[0]);
    });
    return [...records, ...later].map(({ text }) => text);
  }
  async function episodes(plugins: Plugin[]): Promise<string[][]> {
    const host = await hostFor({ ...folder, plugins });
    const setup = restoreSetup(checkInput({ ...IDLE, model: "external" }, host.registry), host.registry);
    const begin = await startingPoint(setup, { id: "a", turn: 20, isHandover: true }, host);
    const [first, second] = [await begin(), await begin()];
    return [
      play(first, "wait_for_next_day", "wait_for_next_day"),
      play(second, "get_money_balance"),
      play(await begin(), "wait_for_next_day"),
    ];
  }
  const [copies, journals] = await countingSnapshots(() => episodes([]));
  expect(copies).toBe(3);
  expect(await countingSnapshots(() => episodes([FULL_REPLAY]))).toEqual([0, journals]);
});
