import { readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { checkRun, resume } from "longhaul";
import { describe, expect, it } from "vitest";
import { journalLines, type Played, play, script, storyOf } from "../../longhaul/test/support.ts";
import { chatty, leave, sentDuring, textOfLines } from "./fork-support.ts";

/** As a kill leaves it while the request after this turn is in flight. */
function killAfter(played: Played, turn: number): void {
  const lines = journalLines(played.options.runs, played.id);
  const requests = [...lines.keys()].filter((index) => lines[index]!.startsWith('{"type":"request"'));
  leave(played, { "journal.jsonl": textOfLines(lines.slice(0, requests[turn]! + 1)) });
}

describe("a crash", () => {
  it("grants no second budget", async () => {
    const model = script([]);
    const played = await play(model, { settings: { days: 20 }, limits: { turns: 10 } });
    killAfter(played, 7);
    const [sent, summary] = await sentDuring(model, () => resume(played.id, played.options));
    expect(sent).toHaveLength(3);
    expect(summary).toEqual(played.summary);
  });

  it("during two resumes, each tearing a line, does not stop a third", async () => {
    const played = await play(chatty());
    const { id, options } = played;
    const story = storyOf(played);
    killAfter(played, 2);
    for (let crash = 0; crash < 2; crash++) {
      await resume(id, { ...options, signal: AbortSignal.abort() });
      const text = textOfLines(journalLines(options.runs, id));
      leave(played, { "journal.jsonl": `${text}{"type":"resumed","wa` });
    }
    expect(await resume(id, options)).toEqual(played.summary);
    expect(storyOf(played)).toEqual(story);
  });

  it.each<[string, (text: string, packed: Buffer) => Record<string, string | Buffer>]>([
    ["before packing", (text) => ({ "journal.jsonl": text })],
    [
      "while packing",
      (text, packed) => ({ "journal.jsonl": text, "journal.jsonl.gz.part": packed.subarray(0, 99) }),
    ],
    ["with both files whole", (text, packed) => ({ "journal.jsonl": text, "journal.jsonl.gz": packed })],
    [
      "while unpacking",
      (text, packed) => ({ "journal.jsonl.part": text.slice(0, 99), "journal.jsonl.gz": packed }),
    ],
    ["while a limit is being raised", (text) => ({ "journal.jsonl": `${text}{"type":"limits","li` })],
  ])("%s leaves a finished run that can be checked, packed and continued", async (_, filesOf) => {
    const played = await play(script([]), { limits: { turns: 2 } });
    const { id, options, summary } = played;
    const lines = journalLines(options.runs, id);
    const files = filesOf(textOfLines(lines), gzipSync(textOfLines(lines)));

    leave(played, files);
    expect(await checkRun(id, options)).toMatchObject(summary);
    expect(await resume(id, options)).toEqual(summary);
    expect(readdirSync(join(options.runs, id))).toEqual(["journal.jsonl.gz"]);
    expect(journalLines(options.runs, id)).toEqual(lines);

    leave(played, files);
    expect(await resume(id, { ...options, limits: { turns: 9 } })).toMatchObject({
      endReason: "horizon",
      turns: 3,
    });
    expect(readdirSync(join(options.runs, id))).toEqual(["journal.jsonl.gz"]);
  });
});
