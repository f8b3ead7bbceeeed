import { readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { checkRun, defineMemoryStrategy, resume } from "longhaul";
import { describe, expect, it } from "vitest";
import { calling, journalLines, type Played, play, script, storyOf } from "../../longhaul/test/support.ts";
import { expectSurvivesCuts, shortFork, shortRun } from "./crash-support.ts";
import { chatty, leave, sentDuring, textOfLines } from "./fork-support.ts";

const around = (text: string, before: number, after: number) => (lines: string[]) => {
  const at = lines.findIndex((line) => line.includes(text));
  return Array.from({ length: before + after + 1 }, (_, index) => at - before + index);
};

/** As a kill leaves it while the request after this turn is in flight. */
function killAfter(played: Played, turn: number): void {
  const lines = journalLines(played.options.runs, played.id);
  const requests = [...lines.keys()].filter((index) => lines[index]!.startsWith('{"type":"request"'));
  leave(played, { "journal.jsonl": textOfLines(lines.slice(0, requests[turn]! + 1)) });
}

describe("a crash", () => {
  it("at any write around a payment moves money and stock exactly once", async () => {
    await expectSurvivesCuts(await shortRun(), around('"reason":"payment"', 2, 2));
  });

  it("at a trim leaves the later requests as they would have been", async () => {
    await expectSurvivesCuts(await shortRun(), around('{"type":"context"', 0, 1));
  });

  it("at any of a fork's first writes leaves it with its changes, made once", async () => {
    await expectSurvivesCuts(await shortFork(), () => [1, 2, 3, 4, 5]);
  });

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

  it("changes nothing for a memory strategy whose state JSON would alter", async () => {
    const counting = defineMemoryStrategy({
      name: "counting",
      description: "Says what its state was.",
      choose: ({ state, context }) => ({
        context: [
          ...context,
          {
            role: "user",
            text: `It was ${(state as { zero?: number } | undefined)?.zero?.toLocaleString()}.`,
          },
        ],
        state: { zero: -0 },
      }),
    });
    const model = script([calling(["wait"])]);
    const played = await play(model, { memory: "counting" }, { memory: [counting] });
    await expectSurvivesCuts({ model, played });
  });
});
