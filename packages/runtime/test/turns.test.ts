import { callsOf, defineTool, type ModelReply, Schema, sql, timeOf } from "longhaul";
import { describe, expect, it } from "vitest";
import { stall, stallWith } from "../../longhaul/test/stall.ts";
import { type Call, calling, play, resultsOf, saying, script, storyOf } from "../../longhaul/test/support.ts";

const MORNING = timeOf(1, 8);

describe("a turn", () => {
  it.each([3, 238])("runs all %d calls of a reply, in order", async (count) => {
    const texts = Array.from({ length: count }, (_, at) => `call ${at}`);
    const model = script([calling(...texts.map((text): Call => ["echo", { text }]))]);
    const played = await play(model);
    const results = resultsOf(played).slice(0, count);
    expect(results.map(({ text }) => text.split("\n")[0])).toEqual(texts);
    expect(model.requests[1]?.messages).toHaveLength(2 + count);
    expect(played.records("turn")[1]?.time).toBe(MORNING + count);
  });

  it("goes on after a refused call, and across a night", async () => {
    const played = await play(script([calling(["buy", { units: 99 }], ["wait"], ["buy", { units: 2 }])]));
    expect(resultsOf(played).slice(0, 3)).toMatchObject([{ ok: false }, { ok: true }, { ok: true }]);
    expect(played.records("event")[0]).toMatchObject({ kind: "bought", time: timeOf(2, 8) });
  });

  it("answers the calls that the end of the run cut off, and runs none of them", async () => {
    const played = await play(script([calling(["wait"], ["buy", { units: 1 }])]), { settings: { days: 1 } });
    expect(resultsOf(played)[1]).toEqual({ ok: false, text: "Refused: The run has ended." });
    expect(played.records("event")).toEqual([]);
  });

  it("gives each call an id of its own when a server repeats one", async () => {
    const call = { type: "call", id: "call_0", tool: "echo", arguments: '{"text":"a"}' } as const;
    const model = script([{ parts: [call, call] }, { parts: [call] }]);
    await play(model);
    const { messages } = model.requests[2]!;
    const ids = messages.flatMap((each) =>
      (each.role === "assistant" ? callsOf(each.parts) : []).map(({ id }) => id),
    );
    expect(new Set(ids).size).toBe(3);
    expect(messages.flatMap((each) => (each.role === "tool" ? [each.callId] : []))).toEqual(ids);
  });

  it.each<[string, ModelReply]>([
    ["prose", saying("I will buy some.")],
    ["nothing", { parts: [] }],
  ])("nudges a model that replies with %s, which costs time", async (_, reply) => {
    const model = script([reply]);
    const played = await play(model);
    expect(model.requests[1]?.messages.at(-1)).toEqual({
      role: "user",
      text: expect.stringContaining("Continue on your mission by using your tools."),
    });
    expect(played.records("turn")[1]?.time).toBe(MORNING + 5);
  });

  it("brings a model that never calls a tool to the last day", async () => {
    const { summary } = await play({ name: "talker", reply: () => saying("Hm.") }, { settings: { days: 1 } });
    expect(summary).toMatchObject({ status: "finished", endReason: "horizon", turns: 14 * 12 });
  });

  it("journals the facts that a result and its notices show", async () => {
    const played = await play(script([calling(["buy", { units: 2 }])]));
    expect(played.records("message")[1]?.shows).toEqual({ stock: 2, cash: 5000 });
    expect(played.records("facts")[1]?.changed).toEqual({ stock: 2, cash: 4800 });
  });
});

describe("an agent's mistake", () => {
  it.each<[string, Call, RegExp]>([
    ["broken JSON", ["buy", '{"units": 2'], /not valid JSON/],
    ["a list for arguments", ["buy", "[2]"], /Expected an object/],
    ["null for arguments", ["buy", "null"], /Expected an object/],
    ["an unknown tool", ["byu", { units: 2 }], /Unknown tool "byu". Did you mean "buy"/],
    ["a tool named as a built-in", ["constructor"], /Unknown tool "constructor"/],
    ["a tool with a huge name", ["x".repeat(5000)], /Unknown tool "x+\.\.\./],
    ["an unknown argument", ["buy", { unit: 2 }], /Did you mean "units"/],
    ["an argument named as a built-in", ["buy", '{"__proto__": {"units": 2}}'], /Unknown argument/],
    ["a missing argument", ["buy"], /"units" is missing/],
    ["a negative number", ["buy", { units: -2 }], /"units".*got -2.*nearest valid value is 1/],
    ["a fraction", ["buy", { units: 2.4 }], /"units".*integer.*nearest valid value is 2/],
    ["a huge number", ["buy", { units: 1e30 }], /"units".*nearest valid value is 100/],
    ["an infinite number", ["buy", '{"units": 1e999}'], /"units".*Infinity/],
    ["words for a number", ["buy", { units: "two" }], /"units".*got "two"/],
    ["a huge text", ["echo", { text: "word ".repeat(2000) }], /"text".*1000/],
    ["deep nesting", ["buy", `{"units":${"[".repeat(6000)}${"]".repeat(6000)}}`], /nest deeper/],
  ])("is refused clearly and costs only time: %s", async (_, call, complaint) => {
    const played = await play(script([calling(call)]));
    const [result] = resultsOf(played);
    expect(result).toEqual({ ok: false, text: expect.stringMatching(complaint) });
    expect(result?.text.length).toBeLessThan(300);
    expect(played.records("event")).toEqual([]);
    expect(played.records("turn")[1]?.time).toBe(MORNING + 5);
    expect(played.summary).toMatchObject({ status: "finished", endReason: "horizon", score: 50 });
  });

  it("is not made by sending no arguments, or null for an optional one", async () => {
    const played = await play(script([calling(["echo", { text: "a", times: null }], ["wait", ""])]));
    expect(resultsOf(played).filter(({ ok }) => !ok)).toEqual([]);
  });

  it("is not made by sending null where a tool takes it", async () => {
    const cap = defineTool({
      name: "cap",
      description: "Sets or lifts a cap.",
      parameters: { units: Schema.NullOr(Schema.Int) },
      minutes: 1,
      run: (_, { units }) => `Cap: ${units}`,
    });
    const environment = stallWith({ extraTools: () => [cap] });
    const played = await play(script([calling(["cap", { units: null }])]), {}, { environment });
    expect(resultsOf(played)[0]?.text).toContain("Cap: null");
  });
});

describe("a seed", () => {
  const storyOn = async (seed: number) =>
    storyOf(await play("scripted/random", { seed, settings: { days: 8 } }, { environment: stall }));

  it("gives the same run twice, and another seed another", async () => {
    const first = await storyOn(5);
    expect(await storyOn(5)).toEqual(first);
    expect(await storyOn(6)).not.toEqual(first);
  });

  it("brings the same buyers to players who act differently", async () => {
    const salesAfter = async (...replies: ModelReply[]) =>
      (await play(script(replies))).records("event").filter((event) => event.kind === "sold");
    const sales = await salesAfter(calling(["buy", { units: 40 }]));
    expect(sales).toHaveLength(3);
    expect(await salesAfter(saying("Hm."), calling(["buy", { units: 20 }], ["buy", { units: 25 }]))).toEqual(
      sales,
    );
  });
});

describe("a run's cost", () => {
  const usage = { inputTokens: 1_000_000, cachedTokens: 600_000, outputTokens: 100_000 };
  const metered = { name: "metered", reply: () => ({ ...calling(["wait"]), usage }) };

  it("is unknown, not zero, without a price", async () => {
    expect((await play(metered, { limits: { costUsd: null } })).summary).toMatchObject({
      costUsd: null,
      inputTokens: 3e6,
    });
  });

  it("prices cache reads apart from other input, and is the same in SQL", async () => {
    const { summary, options } = await play(metered, {
      price: { input: 3, output: 15, cacheRead: 0.5 },
      limits: { costUsd: null },
    });
    expect(summary.costUsd).toBeCloseTo(3 * (1.2 + 0.3 + 1.5));
    expect(await sql("SELECT cost_usd FROM runs", options)).toEqual([{ cost_usd: summary.costUsd }]);
  });
});
