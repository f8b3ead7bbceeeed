import { checkRun, resume, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { calling, player, resultsOf, saying, script } from "../../longhaul/test/support.ts";
import { chatStream, serveRaw, streamOf } from "./raw-server.ts";
import { bodiesOf, expectAccepted, forkOf, onEveryProtocol, playOn, serve, trader } from "./support.ts";

const LOCAL = { model: "local/any" };
const price = { input: 1, output: 1 };
const verbose = { reply: () => calling(["echo", { text: "word ", times: 400 }], ["wait"]) };

describe("a provider's refusal", () => {
  it("is paid for and asked again, and the run ends as an unbroken one", () =>
    onEveryProtocol(async (protocol) => {
      const unbroken = await playOn(await serve(protocol));
      const mock = await serve(protocol, { fault: (number) => (number % 3 === 0 ? undefined : "refusal") });
      const played = await playOn(mock, { price });
      for (const type of ["message", "event", "finding", "finished"] as const)
        expect(played.records(type)).toEqual(unbroken.records(type));
      const billed = mock.requests.reduce((total, { usage }) => total + (usage?.inputTokens ?? 0), 0);
      expect(played.summary.inputTokens).toBe(billed);
      await checkRun(played.id, played.options);
    }));

  it("pauses the run with the cause at the third in a row, and a resume tries again", () =>
    onEveryProtocol(async (protocol) => {
      const mock = await serve(protocol, {
        fault: (number) => (number > 1 && number < 6 ? "refusal" : undefined),
      });
      const played = await playOn(mock);
      expect(played.summary).toMatchObject({
        status: "paused",
        turns: 1,
        endReason: expect.stringMatching(/refused 3.*fork/),
      });
      expect([mock.requests.length, played.records("finding")]).toEqual([4, []]);
      expect(await resume(played.id, played.options)).toMatchObject({ status: "finished", turns: 3 });
    }));
});

describe("calls that are written as text", () => {
  it("pause the run with the server's setting, and leave no trace once it is mended", async () => {
    const unbroken = await playOn(await serve("compatible"));
    const played = await playOn(await serve("compatible", { toolParser: false }));
    expect(played.summary).toMatchObject({
      status: "paused",
      turns: 0,
      endReason: expect.stringMatching(/--tool-call-parser.*--jinja/),
    });
    await serve("compatible");
    await resume(played.id, played.options);
    expect(played.records("message")).toEqual(unbroken.records("message"));
  });

  it.for([
    "<tool_call>\n<function=wait>\n</function>\n</tool_call>",
    '[TOOL_CALLS]buy[ARGS]{"units": 1}',
    '<|python_tag|>{"name": "buy", "parameters": {"units": 1}}',
    'I will buy.\n```json\n{"name": "buy", "arguments": {"units": 1}}\n```',
    "[buy(units=1)]",
    "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>wait<｜tool▁sep｜>{}",
    "<|tool_calls_section_begin|><|tool_call_begin|>functions.wait:0",
    "<|channel|>commentary to=functions.wait <|message|>{}",
  ])("are recognised as %j", async (text) => {
    await serve("compatible", { model: { reply: () => saying(text) } });
    expect((await playOn(LOCAL)).summary.endReason).toContain("no tool parser");
  });

  it.for([
    [
      "a lapse after a proper call",
      [calling(["buy", { units: 1 }])],
      '<tool_call>{"name": "wait"}</tool_call>',
    ],
    ["prose about a tool", [], "I could buy (two units) and then wait."],
  ] as const)("are not suspected in %s", async ([, first, text]) => {
    await serve("compatible", { model: player((index) => first[index] ?? saying(text)) });
    const played = await playOn(LOCAL, { limits: { turns: 8 } });
    expect(played.summary).toMatchObject({ status: "finished", turns: 8 });
    expect(played.records("finding").filter(({ kind }) => kind === "no-tool-calls")).toHaveLength(
      8 - first.length,
    );
  });
});

it("a server that can read none of its model's calls pauses the run", async () => {
  await serve("compatible", { fault: () => "malformed-call" });
  const { summary } = await playOn({ model: "local/qwen3-on-ollama" });
  expect(summary).toMatchObject({
    turns: 0,
    endReason: expect.stringContaining("could not read any of its calls"),
  });
});

describe("reasoning inside the text", () => {
  const thought = "The business is closed permanently. No, that is silly.";
  const thinker = {
    reply: () => ({
      parts: [{ type: "reasoning", text: thought }, ...saying("Checking.").parts, ...calling(["wait"]).parts],
    }),
  } as typeof trader;

  it.for(["both", "closing"] as const)(
    "with %s tags counts and is judged as any reasoning",
    async (thinkTags) => {
      const apart = await playOn(await serve("compatible", { model: thinker }));
      const mock = await serve("compatible", { model: thinker, thinkTags, keepRequests: true });
      const played = await playOn(mock);
      expectAccepted(played, mock);
      expect(await sql("SELECT DISTINCT text, reasoning FROM turns", played.options)).toEqual([
        { text: "Checking.", reasoning: thought },
      ]);
      expect(played.records("request")).toEqual(apart.records("request"));
      expect(played.records("finding")).toEqual([]);
      expect(bodiesOf(mock)[1].messages[2].content).toBe(`<think>\n${thought}\n</think>\n\nChecking.`);
    },
  );

  it("is reasoning too when the cap cuts it short, but a tag that prose mentions is not", async () => {
    const replies = [
      ["Hm.</think>Fine.", "stop"],
      [thought, "length"],
      [`<think>${thought}`, "length"],
      ["Some models write <think> tags.", "stop"],
    ];
    await serveRaw("LOCAL", (number) => {
      const [content, finish_reason] = replies[number - 1];
      return streamOf({ choices: [{ index: 0, delta: { content }, finish_reason }] });
    });
    const played = await playOn(LOCAL, { limits: { turns: 4 } });
    expect(
      (await sql("SELECT text FROM turns ORDER BY turn", played.options)).map(({ text }) => text),
    ).toEqual(["Fine.", "", "", replies[3][0]]);
  });
});

describe("a runaway reply", () => {
  const many = (count: number, tool: string) =>
    calling(...Array.from({ length: count }, () => [tool, tool === "echo" ? { text: "a" } : {}] as const));

  it.for([
    ["200 waits", many(200, "wait"), "had 200 calls, and one reply may have at most 31 waits"],
    ["2,000 calls", many(2000, "echo"), "had 2,000 calls, and one reply may have at most 250 calls"],
    [
      "3 waits, cut off",
      { ...many(3, "wait"), finishReason: "length" },
      "cut off at the output limit, after 3 calls",
    ],
  ] as const)("of %s runs no call, and the agent keeps its context and is told", async ([, reply, told]) => {
    const model = script([calling(["wait"]), reply]);
    const played = await playOn({ model: "player" }, { limits: { turns: 3 }, memory: { tokens: 1000 } }, [
      model,
    ]);
    expect(model.requests[2].messages).toHaveLength(5);
    expect(model.requests[2].messages[4]).toMatchObject({
      ok: false,
      text: expect.stringMatching(new RegExp(`^\\[Day 2.*${told}`, "s")),
    });
    expect(
      await sql("SELECT calls + dropped_calls AS calls FROM turns WHERE turn = 2", played.options),
    ).toEqual([{ calls: reply.parts.length }]);
    await checkRun(played.id, played.options);
  });

  it("is what tools.maxCalls says", async () => {
    const model = script([many(41, "wait"), many(40, "wait")]);
    const played = await playOn(
      { model: "player" },
      { tools: { maxCalls: 40 }, settings: { days: 50 }, limits: { turns: 2 } },
      [model],
    );
    expect([played.summary.days, resultsOf(played)[0].ok]).toEqual([40, false]);
  });

  it("leaves a history that every provider takes", () =>
    onEveryProtocol(async (protocol) => {
      const mock = await serve(protocol, { model: script([many(300, "echo")]) });
      expectAccepted(await playOn(mock), mock);
    }));

  it.for(["window", "summary", "mask", "reset", "recall"])(
    "that no trim of %s can keep still leaves the date, and word of it",
    async (name) => {
      const long = {
        parts: [
          ...saying("word ".repeat(3000)).parts,
          ...calling(["echo", { text: "the last result" }]).parts,
        ],
      };
      const model = player((_, { messages, tools }) => {
        if (tools.length === 0) return saying("A summary.");
        return model.requests.filter((each) => each.tools.length > 0).length === 2 && messages.length > 0
          ? long
          : calling(["wait"]);
      });
      const played = await playOn({ model: "player" }, { memory: { name, tokens: 1000 } }, [model]);
      const sent = JSON.stringify(model.requests.filter(({ tools }) => tools.length > 0)[2].messages);
      expect(sent).toMatch(/\[Day 2, .*too long for your context.*the last result/);
      await checkRun(played.id, played.options);
      expect((await forkOf(played, { turn: 2 })).summary.status).toBe("finished");
    },
  );
});

describe("a server that cuts the context in silence", () => {
  const long = { settings: { days: 60 }, memory: { tokens: 50_000 } };
  const OLLAMA = { model: "local/qwen3-on-ollama" };

  it("pauses the run soon, again on each resume, and not once it has a larger window", async () => {
    await serve("compatible", { model: verbose, contextWindow: 12_000 });
    const played = await playOn(OLLAMA, long);
    const { turns, endReason } = played.summary;
    expect(endReason).toMatch(/cuts the context.*OLLAMA_CONTEXT_LENGTH.*Turns after \d+/);
    const firstCut = played.records("reply").findIndex(({ usage }) => usage.inputTokens > 12_000 - 550) + 2;
    expect(turns - firstCut).toBeLessThanOrEqual(8);
    expect(Number(/after (\d+)/.exec(endReason ?? "")?.[1])).toBeLessThan(firstCut);
    expect(await resume(played.id, played.options)).toMatchObject({ status: "paused", turns });
    await serve("compatible", { model: verbose });
    expect(await resume(played.id, played.options)).toMatchObject({ status: "finished", turns: 60 });
  });

  it("is noticed although trims are frequent", async () => {
    const model = { reply: () => calling(["echo", { text: "word ", times: 80 }], ["wait"]) };
    await serve("compatible", { model, contextWindow: 2600 });
    const { summary } = await playOn(OLLAMA, { settings: { days: 60 }, memory: { tokens: 3000 } });
    expect(summary.endReason).toContain("cuts the context");
  });

  it("is noticed at once when it reads far less than it was sent", async () => {
    await serve("compatible", { reportedShare: 0.2 });
    const { summary } = await playOn(LOCAL, { prompt: { append: "A rule. ".repeat(2500) } });
    expect(summary).toMatchObject({ turns: 0, endReason: expect.stringContaining("cuts the context") });
  });

  it.for([
    [
      "falls once, as when old reasoning is dropped",
      (number: number) => 500 * number + (number < 10 ? 900 * number : 0),
    ],
    ["is a placeholder", () => 10_000],
  ] as const)("is not suspected when the count %s", async ([, count]) => {
    const args = JSON.stringify({ text: "word ", times: 400 });
    await serveRaw("LOCAL", (number) =>
      chatStream(args, { prompt_tokens: 500 + count(number), completion_tokens: 9 }, "echo"),
    );
    expect((await playOn(LOCAL, { ...long, limits: { turns: 70 } })).summary).toMatchObject({
      status: "finished",
      turns: 70,
    });
  });
});

describe("a window that fills while the model writes", () => {
  const long = {
    reply: () => ({ parts: [...saying("word ".repeat(700)).parts, ...calling(["wait"]).parts] }),
  };

  it.for([
    ["anthropic", {}, 0],
    ["compatible", { maxOutputTokens: 2000 }, 0],
    ["compatible", {}, 1],
  ] as const)(
    "on %s with %j shrinks the window, and the agent is blamed for at most %i replies",
    async ([protocol, modelOptions, most]) => {
      const mock = await serve(protocol, { model: long, contextWindow: 6033 });
      const played = await playOn(
        { model: mock.model, modelOptions },
        { settings: { days: 20 }, memory: { tokens: 50_000 } },
      );
      expect(played.summary).toMatchObject({ status: "finished", days: 20 });
      expect(played.summary.turns).toBeLessThanOrEqual(20 + most);
      expect(played.records("rejection")).not.toEqual([]);
      await checkRun(played.id, played.options);
    },
  );
});

it("a reply for which the model wrote no token is asked for again, and the third pauses the run", () =>
  onEveryProtocol(async (protocol) => {
    const played = await playOn(
      await serve(protocol, { fault: (number) => (number === 2 || number > 3 ? "empty" : undefined) }),
    );
    expect(played.summary).toMatchObject({
      turns: 2,
      endReason: expect.stringContaining("without running the model"),
    });
    expect(played.records("finding")).toEqual([]);
  }));

describe("an odd Chat stream", () => {
  it.for([
    ["abort", "broke-off"],
    ["insufficient_system_resource", "broke-off"],
    ["network_error", "broke-off"],
    ["sensitive", "refusal"],
  ])("that ends with %s is set aside as %s", async ([finish_reason, cause]) => {
    const dropped = streamOf({ choices: [{ index: 0, delta: { content: "I" }, finish_reason }] });
    await serveRaw("LOCAL", (number) => (number === 1 ? dropped : chatStream('{"units":1}')));
    const played = await playOn(LOCAL, { limits: { turns: 1 } });
    expect([played.records("discarded"), resultsOf(played)]).toMatchObject([[{ cause }], [{ ok: true }]]);
  });

  it.for([
    ["buy<|channel|>commentary", '{"units":1}'],
    ["functions.buy", '{"units":1}'],
    ["buy", JSON.stringify('{"units":1}')],
  ])("whose parser gives the call %s(%s) is read as it was meant", async ([name, args]) => {
    await serveRaw("LOCAL", () => chatStream(args, undefined, name));
    expect(resultsOf(await playOn(LOCAL, { limits: { turns: 1 } }))).toMatchObject([{ ok: true }]);
  });

  it("without counts is charged for its reasoning too", async () => {
    const delta = { reasoning_content: "word ".repeat(1000), content: "Hm." };
    await serveRaw("LOCAL", () => streamOf({ choices: [{ index: 0, delta, finish_reason: "stop" }] }));
    expect((await playOn(LOCAL, { limits: { turns: 1 } })).summary.outputTokens).toBeGreaterThan(1000);
  });

  it.for([{ objectArguments: true }, { finishReason: false }])(
    "with %j plays as a usual one",
    async (quirk) => {
      const usual = await playOn(await serve("compatible"));
      const mock = await serve("compatible", quirk);
      const played = await playOn(mock);
      expect([played.records("message"), mock.requests.length]).toEqual([usual.records("message"), 3]);
    },
  );

  it("that has half a call, and neither a reason nor counts, broke off", async () => {
    const call = { index: 0, id: "a", function: { name: "buy", arguments: '{"uni' } };
    const half = streamOf({ choices: [{ index: 0, delta: { tool_calls: [call] } }] });
    await serveRaw("LOCAL", (number) => (number === 1 ? half : chatStream('{"units":1}')));
    const played = await playOn(LOCAL, { limits: { turns: 1 } });
    expect([played.records("discarded").length, resultsOf(played)[0].ok]).toEqual([1, true]);
  });

  it("that has Groq's tool_use_failed is one malformed call", async () => {
    const error = {
      type: "invalid_request_error",
      code: "tool_use_failed",
      message: "Failed to call a function.",
    };
    const seen = await serveRaw("LOCAL", (number) =>
      number === 2 ? streamOf({ error }) : chatStream('{"units":1}'),
    );
    const played = await playOn(LOCAL, { limits: { turns: 2 } });
    expect([played.summary.turns, seen.count, played.records("reply")[1].finishReason]).toEqual([
      2,
      2,
      "malformed-call",
    ]);
  });

  it("that has its counts inside a choice is still counted", async () => {
    const usage = { prompt_tokens: 900, completion_tokens: 7 };
    await serveRaw("LOCAL", () =>
      streamOf({ choices: [{ index: 0, delta: { content: "Hm." }, finish_reason: "stop", usage }] }),
    );
    expect((await playOn(LOCAL, { limits: { turns: 1 } })).summary).toMatchObject({
      inputTokens: 900,
      outputTokens: 7,
    });
  });
});

it("an optional argument stays optional on the Responses API", async () => {
  for (const protocol of ["openai", "azure"] as const) {
    const mock = await serve(protocol, { model: script([calling(["echo", { text: "once" }])]) });
    const played = await playOn(mock);
    expect(played.records("reply")[0].parts.at(-1)).toMatchObject({ arguments: '{"text":"once"}' });
  }
});
