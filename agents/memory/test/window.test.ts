import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { Chance, callsOf, checkRun, type ModelReply } from "longhaul";
import { describe, expect, it } from "vitest";
import { quickOrFull } from "../../../packages/longhaul/test/depth.ts";
import { type Call, calling, play, player, saying, script } from "../../../packages/longhaul/test/support.ts";

const words = (times: number): Call => ["echo", { text: " word", times }];

/** Prose, one call or many, with results from tiny to far past any budget here. */
function anyReply(chance: Chance): ModelReply {
  if (chance.happens(0.15)) return saying(" thought".repeat(chance.of("length").pick([1, 50, 4000])));
  const count = chance.of("count").pick([1, 1, 2, 3, 30]);
  return calling(
    ...Array.from({ length: count }, (_, at) => words(chance.of(at).pick([1, 1, 20, 200, 4000]))),
  );
}

async function steadyRun(memory: Record<string, number>) {
  const model = player(() => calling(words(30)));
  const played = await play(model, { memory, limits: { turns: 200 } });
  return { ...played, sent: model.requests, requests: played.records("request") };
}

describe("the window", () => {
  it("fits any budget, keeps the opening, and never parts a call from its result", async () => {
    const budgets = fc.integer({ min: 500, max: 4000 });
    const shares = fc.double({ min: 0.05, max: 1, noNaN: true });
    await fc.assert(
      fc.asyncProperty(budgets, shares, async (tokens, keep) => {
        const model = player((index) => anyReply(Chance.fromSeed(tokens, index)));
        const { summary, records } = await play(model, { memory: { tokens, keep }, limits: { turns: 15 } });
        expect(summary.endReason).toBe("turn-limit");
        for (const request of records("request")) expect(request.contextTokens).toBeLessThanOrEqual(tokens);
        for (const { messages } of model.requests) {
          expect(messages[0]).toEqual(model.requests[0]?.messages[0]);
          const calls = messages.flatMap((each) => (each.role === "assistant" ? callsOf(each.parts) : []));
          const results = messages.filter((each) => each.role === "tool");
          expect(results.map(({ callId }) => callId)).toEqual(calls.map(({ id }) => id));
        }
      }),
      { seed: 1, numRuns: quickOrFull(6, 25) },
    );
  });

  it("only extends the previous request between trims", async () => {
    const { sent, requests } = await steadyRun({ tokens: 2000 });
    expect(requests.at(-1)?.trims).toBeGreaterThan(3);
    for (let at = 1; at < sent.length; at++) {
      const before = sent[at - 1]!.messages;
      const extendsIt = isDeepStrictEqual(sent[at]!.messages.slice(0, before.length), before);
      expect(extendsIt).toBe(requests[at]?.trims === requests[at - 1]?.trims);
    }
  });

  it.each([
    [{ keep: 0.3 }, 0.3],
    [{}, 0.61],
  ])("with %j keeps about %d of the budget after a trim", async (options, share) => {
    const trims = (await steadyRun({ tokens: 3000, ...options })).records("context");
    expect(trims.length).toBeGreaterThan(2);
    for (const { tokens } of trims) {
      expect(tokens / 3000).toBeLessThanOrEqual(share);
      expect(tokens / 3000).toBeGreaterThan(share - 0.03);
    }
  });

  it("accounts for every token as in view or evicted, also in a replay", async () => {
    const { requests, id, options, summary } = await steadyRun({ tokens: 1000 });
    for (const each of requests) expect(each.contextTokens + each.evictedTokens).toBe(each.historyTokens);
    expect(await checkRun(id, options)).toMatchObject(summary);
  });

  it("shows the last turn even when that is more than it would keep", async () => {
    const model = player(() => calling(words(400)));
    await play(model, { memory: { tokens: 1000, keep: 0.1 }, limits: { turns: 8 } });
    expect(model.requests.slice(1).map(({ messages }) => messages.at(-1)?.role)).toEqual(
      Array(7).fill("tool"),
    );
  });
});

describe("a result too large for the window", () => {
  it("is clipped for the model, which is told so, and kept whole in the journal", async () => {
    const model = script([calling(words(5000))]);
    const { records } = await play(model, { memory: { tokens: 1000 } });
    const { message, tokens, whole } = records("message")[1]!;
    expect(model.requests[1]?.messages.at(-1)).toEqual(message);
    expect(message.text).toMatch(
      /word word.*\[Clipped to fit your context: \d+ more characters\.\].*You have \$50/s,
    );
    expect(tokens).toBeLessThanOrEqual(500);
    expect(whole).toContain(" word".repeat(5000));
  });

  it("leaves room for the other results of its turn", async () => {
    const model = script([calling(words(5000), words(5000), words(5000), ["buy", { units: 2 }])]);
    await play(model, { memory: { tokens: 1000 } });
    expect(model.requests[1]?.messages).toHaveLength(6);
    expect(model.requests[1]?.messages.at(-1)).toMatchObject({
      text: expect.stringContaining("You have 2."),
    });
  });

  it("is never cut in the middle of a character", async () => {
    for (const tokens of [500, 501, 502, 503]) {
      const model = script([calling(["echo", { text: "🥤", times: 3000 }])]);
      const { records } = await play(model, { memory: { tokens } });
      expect(records("message")[1]?.message.text).toMatch(/🥤\n\[Clipped/u);
    }
  });
});
