import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkRun, JournalError, resume } from "longhaul";
import { describe, expect, it } from "vitest";
import { stallWith } from "../../longhaul/test/stall.ts";
import {
  calling,
  journalFile,
  journalLines,
  type Played,
  play,
  player,
  storyOf,
  writeJournal,
} from "../../longhaul/test/support.ts";

const trader = () =>
  player(() => calling(["buy", { units: 2 }], ["echo", { text: "a" }], ["echo", { text: "b" }], ["wait"]));

async function finishedRun(): Promise<Played & { lines: string[] }> {
  const played = await play(trader());
  return { ...played, lines: journalLines(played.options.runs, played.id) };
}

async function faultWith({ id, options }: Played, lines: ReadonlyArray<string>): Promise<JournalError> {
  writeJournal(options.runs, id, lines);
  const outcome = await checkRun(id, options).catch((error: unknown) => error);
  expect(outcome).toBeInstanceOf(JournalError);
  return outcome as JournalError;
}

/** As a crash leaves a journal: not packed, and ending anywhere. */
function crash({ id, options }: Played, text: string): void {
  rmSync(journalFile(options.runs, id));
  writeFileSync(join(options.runs, id, "journal.jsonl"), text);
}

describe("checking a run", () => {
  it("passes an untouched journal, without a model call or a write", async () => {
    const model = trader();
    const { id, options, summary } = await play(model);
    const before = readFileSync(journalFile(options.runs, id));
    const lines = journalLines(options.runs, id).length;
    expect(await checkRun(id, options)).toEqual({ ...summary, lines });
    expect(model.requests).toHaveLength(summary.turns);
    expect(readFileSync(journalFile(options.runs, id))).toEqual(before);
  });

  it.each([
    ["header", '"seed":1', '"seed":2'],
    ["agent", "You run", "You own"],
    ["message", "Your work", "Our work"],
    ["request", '"trims":0', '"trims":1'],
    ["reply", '\\"units\\":2', '\\"units\\":3'],
    ["event", '"units":2', '"units":3'],
    ["event", "{", ""],
    ["facts", '"cash":5000', '"cash":9000'],
    ["day", '"score":', '"score":1'],
    ["finished", '"main":', '"main":1'],
  ])("names the line of an edited %s, where %s became %s", async (type, from, to) => {
    const { lines, ...played } = await finishedRun();
    const at = lines.findIndex((line) => line.startsWith(`{"type":"${type}"`));
    const fault = await faultWith(played, lines.with(at, lines[at]!.replace(from, to)));
    expect(fault.message).toMatch(new RegExp(`line ${at + 1}\\b`, "i"));
  });

  it.each<[string, (lines: string[], at: number) => string[], number]>([
    ["deleted", (lines, at) => lines.toSpliced(at, 1), 1],
    ["repeated", (lines, at) => lines.toSpliced(at, 0, lines[at]!), 2],
    ["swapped with the next", (lines, at) => lines.toSpliced(at, 2, lines[at + 1]!, lines[at]!), 1],
  ])("names the line when any one is %s", async (_, edit, offset) => {
    const { lines, ...played } = await finishedRun();
    for (let at = 0; at < lines.length - 1; at++) {
      const lag = (await faultWith(played, edit(lines, at))).line! - at - offset;
      // Detectors' lines are taken as they stand, so a wrong number of them shows in the count that follows.
      expect(lines[at]!.startsWith('{"type":"watch"') ? [0, 1, 2] : [0], lines[at]).toContain(lag);
    }
  });

  it("fails a finished run that was cut short, wherever the cut", async () => {
    const { lines, ...played } = await finishedRun();
    for (let length = 1; length < lines.length; length++) {
      expect((await faultWith(played, lines.slice(0, length))).message).toContain(`line ${length},`);
    }
  });

  it("fails an unpacked journal that lacks what follows from its last input", async () => {
    const { lines, ...played } = await finishedRun();
    crash(played, "");
    expect((await faultWith(played, lines.slice(0, -1))).message).toMatch(/ends at line.*resume/s);
  });

  it("fails a packed journal whose bytes were cut", async () => {
    const { id, options } = await finishedRun();
    const file = journalFile(options.runs, id);
    writeFileSync(file, readFileSync(file).subarray(0, -20));
    await expect(checkRun(id, options)).rejects.toThrow(/Cannot read .*journal.jsonl.gz/);
  });

  it.each([
    ["Windows line endings", (lines: string[]) => `${lines.join("\r\n")}\r\n`],
    ["a byte order mark", (lines: string[]) => `\ufeff${lines.join("\n")}\n`],
    ["blank lines at the end", (lines: string[]) => `${lines.join("\n")}\n\n \r\n`],
  ])("passes a journal that was saved with %s", async (_, save) => {
    const { lines, ...played } = await finishedRun();
    crash(played, save(lines));
    expect(await checkRun(played.id, played.options)).toMatchObject(played.summary);
  });

  it("asks for an upgrade when the format is newer", async () => {
    const { lines, ...played } = await finishedRun();
    const fault = await faultWith(played, lines.with(0, lines[0]!.replace(/"format":\d+/, '"format":99')));
    expect(fault.message).toContain("Upgrade Longhaul");
  });

  it("passes when only wording has changed", async () => {
    const { id, options, summary } = await play("scripted/idle");
    const plugins = [{ name: "test", environments: [stallWith({ briefing: () => "New words." })] }];
    expect(await checkRun(id, { ...options, plugins })).toMatchObject(summary);
  });

  it.each([
    ["gives another result", () => 1],
    ["throws", () => JSON.parse("not JSON") as number],
  ])("stops a resume before any call when a changed rule %s", async (_, score) => {
    const model = trader();
    const { id, options } = await play(model, { limits: { turns: 2 } });
    const plugins = [{ name: "test", models: [model], environments: [stallWith({ score })] }];
    const line = journalLines(options.runs, id).findIndex((text) => text.startsWith('{"type":"day"')) + 1;
    await expect(resume(id, { ...options, plugins, limits: { turns: 9 } })).rejects.toMatchObject({ line });
    expect(model.requests).toHaveLength(2);
  });
});

describe("resuming after a crash", () => {
  it("gives the unbroken run, whichever line was torn", async () => {
    const { lines, ...played } = await finishedRun();
    const story = storyOf(played);
    for (let length = 1; length < lines.length; length++) {
      crash(played, `${lines.slice(0, length).join("\n")}\n${lines[length]!.slice(0, 20)}`);
      expect(await resume(played.id, played.options)).toEqual(played.summary);
      expect(storyOf(played), `after line ${length}`).toEqual(story);
    }
  });
});
