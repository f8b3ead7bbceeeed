import { checkRun, resume } from "longhaul";
import type { Fault } from "longhaul/testkit";
import { describe, expect, it } from "vitest";
import { quickOrFull } from "../../longhaul/test/depth.ts";
import { calling, resultsOf } from "../../longhaul/test/support.ts";
import { expectAccepted, MATRIX, onEveryProtocol, playOn, STRICTEST, serve } from "./support.ts";

const onSecond = (fault: Fault) => (number: number) => (number === 2 ? fault : undefined);

describe("a fault that no wait will mend", () => {
  const causes = {
    "no-credit": /credit|limit: 0|billing|payment/i,
    quota: /quota|limit|per day/i,
    "spend-cap": /spend|limit|deny/i,
    "bad-key": /HTTP 40[13].*key/i,
  };

  it.for(Object.entries(causes))("%s pauses at once with its cause, and a resume goes on", ([fault, cause]) =>
    onEveryProtocol(async (protocol) => {
      const mock = await serve(protocol, { fault: onSecond(fault as Fault) });
      const played = await playOn(mock);
      expect(played.summary).toMatchObject({
        status: "paused",
        turns: 1,
        endReason: expect.stringMatching(cause),
      });
      expect(mock.requests).toHaveLength(2);
      expect(await resume(played.id, played.options)).toMatchObject({ status: "finished", turns: 3 });
      expect(mock.rejections).toEqual([]);
    }),
  );

  it("a request too large for the account pauses, and one too large for the server is trimmed", () =>
    onEveryProtocol(async (protocol) => {
      const model = { reply: () => calling(["echo", { text: "word ", times: 400 }], ["wait"]) };
      const fault = (number: number) => (number === 4 ? "request-too-large" : undefined);
      const played = await playOn(await serve(protocol, { model, fault }), { settings: { days: 5 } });
      const isAccount = ["openai", "azure", "compatible"].includes(protocol);
      expect([played.summary.status, played.records("rejection").length]).toEqual(
        isAccount ? ["paused", 0] : ["finished", 1],
      );
    }));
});

describe.for(MATRIX)("a failure of $model itself", (profile) => {
  it.for(["truncated-arguments", "malformed-call"] as const)("%s is charged and answered", async (fault) => {
    const model = { reply: () => calling(["buy", { units: 2 }]) };
    const mock = await serve(profile.protocol, { model, fault: onSecond(fault) });
    const played = await playOn(profile, { limits: { turns: 4 }, price: { input: 1, output: 1 } });
    expectAccepted(played, mock);
    expect(mock.requests).toHaveLength(4);
    expect(played.records("event")).toHaveLength(3);
    const reply = played.records("reply")[1];
    expect(reply.usageEstimated ? undefined : reply.usage.inputTokens).toBe(
      mock.requests[1].usage?.inputTokens,
    );
    expect(reply.costUsd).toBeGreaterThan(0);
    expect(played.records("message")[2].message.text).toMatch(/not valid JSON|cut off|malformed/);
  });
});

describe.for(STRICTEST)("the window of $model", (profile) => {
  const echoing = (times: number) => ({ reply: () => calling(["echo", { text: "word ", times }], ["wait"]) });

  it("is found by overflow even when usage hides half of the input, and then kept to", async () => {
    const days = quickOrFull(18, 30);
    const mock = await serve(profile.protocol, {
      model: echoing(300),
      contextWindow: 4000,
      reportedShare: 0.5,
    });
    const played = await playOn(profile, { settings: { days }, memory: { tokens: 50_000 } });
    expectAccepted(played, mock);
    expect(played.summary.turns).toBe(days);
    expect(played.records("rejection").length).toBeLessThanOrEqual(2);
    expect(played.records("request").at(-1)?.contextLimit).toBeLessThan(4000);
    expect(played.warnings[0]).toContain("more than the model takes");
    await checkRun(played.id, played.options);
  });

  it("never meets a huge result, which is clipped first and kept whole in the journal", async () => {
    const mock = await serve(profile.protocol, { model: echoing(50_000), contextWindow: 12_000 });
    const played = await playOn(profile, { memory: { tokens: 8000 } });
    expectAccepted(played, mock);
    expect(played.records("rejection")).toEqual([]);
    expect(resultsOf(played)[0].text).toContain("[Clipped to fit your context");
    expect(played.records("message")[1].whole?.length).toBeGreaterThan(250_000);
  });

  it("gives one error with both sizes when the briefing alone is too long", async () => {
    const mock = await serve(profile.protocol, { contextWindow: 1000 });
    const { summary } = await playOn(profile, { prompt: { append: "A rule. ".repeat(1000) } });
    expect(summary).toMatchObject({
      status: "paused",
      endReason: expect.stringMatching(/take 3\d{3} tokens/),
    });
    // OpenAI does not say how large its window is.
    expect(summary.endReason?.includes("window of 1000")).toBe(profile.protocol !== "openai");
    expect(mock.requests).toHaveLength(1);
  });
});

it("an output cap that fills the window is named at the first request, and nothing loops", async () => {
  const mock = await serve("compatible", { contextWindow: 8000 });
  const { summary } = await playOn({ model: "local/qwen3-on-vllm", modelOptions: { maxOutputTokens: 8000 } });
  expect(summary).toMatchObject({
    status: "paused",
    endReason: expect.stringMatching(/reserves 8000.*window of 8000/),
  });
  expect(mock.requests).toHaveLength(1);
});

it.for(["qwen3-on-sglang", "kimi-k2.5", "grok-4", "qwen3-on-lmstudio", "deepseek-v4", "qwen3-on-groq"])(
  "an overflow in the words of %s shrinks the window",
  async (id) => {
    const model = { reply: () => calling(["echo", { text: "word ", times: 300 }], ["wait"]) };
    const mock = await serve("compatible", { model, contextWindow: 4000 });
    const played = await playOn(
      { model: `local/${id}` },
      { settings: { days: 15 }, memory: { tokens: 50_000 } },
    );
    expectAccepted(played, mock);
    expect(played.records("rejection")[0]).toMatchObject({ isOverflow: true });
  },
);
