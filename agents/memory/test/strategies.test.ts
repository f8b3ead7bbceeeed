import { isDeepStrictEqual } from "node:util";
import {
  Chance,
  callsOf,
  checkRun,
  fork,
  type ModelReply,
  type ModelRequest,
  Overflow,
  resume,
  sql,
  visibleText,
} from "longhaul";
import { describe, expect, it } from "vitest";
import { calling, play, player, saying, script } from "../../../packages/longhaul/test/support.ts";
import { filler, textIn, toyEmbeddings, words } from "./support.ts";

const isSummary = ({ tools }: ModelRequest) => tools.length === 0;

/** Plays these turns and then filler, and answers each request for a summary with `write`. */
function summarizer(write: (count: number) => ModelReply, replies: ModelReply[] = []) {
  const turns: ModelRequest[] = [];
  const asked: ModelRequest[] = [];
  const model = player((_, request) =>
    isSummary(request) ? write(asked.push(request)) : (replies[turns.push(request) - 1] ?? filler),
  );
  return { model, turns, asked };
}

describe.each([
  { name: "window" },
  { name: "window", slide: true },
  { name: "summary" },
  { name: "summary", share: 0.02, keep: 1 },
  { name: "mask" },
  { name: "recall", share: 0.3 },
  { name: "reset" },
  { name: "reset", every: 600 },
])("the strategy %j", (memory) => {
  it("stays within the budget, pinned notes included, and replays", async () => {
    const tokens = 700;
    const model = player((index, request) => {
      const chance = Chance.fromSeed(tokens, index);
      const length = (key: unknown) => chance.of(String(key)).pick([1, 20, 100, 3000]);
      if (isSummary(request) || chance.happens(0.1)) return saying(" thought".repeat(length("prose")));
      const note = { text: " note".repeat(length("note")), replace: true };
      const count = chance.of("count").pick([1, 1, 2, 8]);
      return calling(
        ...Array.from({ length: count }, (_, at) =>
          chance
            .of("call", at)
            .pick([words(length(at)), words(length(at)), ["wait"], ["write_scratchpad", note]]),
        ),
      );
    });
    const { summary, records, id, options } = await play(model, {
      memory: { ...memory, tokens },
      scaffolds: [{ name: "scratchpad", pin: true }],
      settings: { days: null },
      limits: { turns: 60 },
    });
    expect(summary.endReason).toBe("turn-limit");
    expect(records("context").some(({ pinned }) => pinned)).toBe(true);
    for (const request of records("request")) expect(request.contextTokens).toBeLessThanOrEqual(tokens);
    for (const { messages } of model.requests) {
      const calls = messages.flatMap((each) => (each.role === "assistant" ? callsOf(each.parts) : []));
      const results = messages.filter((each) => each.role === "tool");
      expect(results.map(({ callId }) => callId)).toEqual(calls.map(({ id }) => id));
    }
    expect(await checkRun(id, options)).toMatchObject(summary);
  });

  it("shows the results of a turn that nearly fills the window", async () => {
    const { model, turns } = summarizer(
      () => saying("Noted."),
      Array(6).fill(calling(words(900), words(900))),
    );
    await play(model, { memory: { ...memory, tokens: 1000 }, limits: { turns: 6 } });
    for (const { messages } of turns.slice(1))
      expect(messages.filter(({ role }) => role === "tool")).toHaveLength(2);
  });
});

describe("a sliding window", () => {
  it("stays nearly full, and warns of the cost", async () => {
    const memory = { name: "window", tokens: 2000, slide: true };
    const { summary, records } = await play(
      player(() => calling(words(30))),
      { memory, limits: { turns: 60 } },
    );
    expect(summary.warnings).toEqual([expect.stringContaining("cache misses")]);
    expect(records("context").length).toBeGreaterThan(10);
    for (const { tokens } of records("context")) expect(tokens).toBeGreaterThan(1900);
  });
});

describe("summary", () => {
  const config = { memory: { name: "summary", tokens: 1000 }, limits: { turns: 14 } };
  const numbered = (count: number) => saying(`Summary ${count}.`);

  it("condenses what leaves, tool arguments included, and builds on the last summary", async () => {
    const { model, turns, asked } = summarizer(numbered, [calling(["buy", { units: 7 }])]);
    await play(model, config);
    expect(visibleText(asked[0]!.messages[0]!)).toContain('buy({"units":7})');
    expect(textIn(asked[1])).toContain("Summary 1.");
    expect(textIn(asked[1])).not.toContain("buy(");
    expect(turns.at(-1)?.messages[1]).toMatchObject({
      text: expect.stringContaining(`Summary ${asked.length}.`),
    });
  });

  it("can be written by a model of its own, which must exist", async () => {
    const scribe = { ...player(() => saying("By the scribe.")), name: "scribe" };
    const { model, turns, asked } = summarizer(numbered);
    await play(model, { ...config, memory: { ...config.memory, model: "scribe" } }, { models: [scribe] });
    expect(asked).toEqual([]);
    expect(textIn(turns.at(-1))).toContain("By the scribe.");
    await expect(play(model, { memory: { name: "summary", model: "scrib" } })).rejects.toThrow("scrib");
  });

  it("reads a long history in pieces that each fit the budget, and misses none of it", async () => {
    const replies = Array.from({ length: 20 }, (_, at) => calling(words(100, ` w${at}`)));
    const { model, asked } = summarizer(numbered, replies);
    const { id, options } = await play(model, { limits: { turns: 20 } });
    await fork(id, { ...options, turn: 19, changes: { memory: config.memory, limits: { turns: 1 } } });
    expect(asked.length).toBeGreaterThan(3);
    for (let at = 0; at < 17; at++) expect(asked.map(textIn).join()).toContain(` w${at} w${at}`);
    const [{ most }] = await sql("select max(input_tokens) as most from side_calls", options);
    expect(most).toBeLessThan(1100);
  });

  it.each([
    ["cut off", { ...saying("Half a sen"), finishReason: "length" }],
    ["empty", saying(" ")],
  ])(
    "that is %s never replaces the old one: it is retried once, recorded, and made up for",
    async (fault, bad) => {
      const { model, turns, asked } = summarizer((count) =>
        count === 2 || count === 3 ? bad : numbered(count),
      );
      const { options } = await play(model, config);
      const faults = await sql(
        "select turn, memory_fault from turns where memory_fault is not null",
        options,
      );
      expect(faults).toEqual([{ turn: expect.any(Number), memory_fault: expect.stringContaining(fault) }]);
      expect(textIn(turns[Number(faults[0].turn) - 1])).toContain("Summary 1.");
      expect(turns.map(textIn).join()).not.toContain("Half a sen");
      expect(asked[2]).toEqual(asked[1]);
      expect(visibleText(asked[3]!.messages[0]!)).toContain(visibleText(asked[1]!.messages[0]!));
    },
  );

  it("that is too long is clipped, and that is recorded", async () => {
    const { records } = await play(summarizer(() => saying(" long".repeat(900))).model, config);
    expect(records("context")[0]?.fault).toContain("clipped");
  });

  it("is not paid for twice when an outage falls between its pieces", async () => {
    const { model, asked } = summarizer((count) => {
      if (count === 2) throw new Error("Down.");
      return numbered(count);
    });
    const { summary, id, options } = await play(model, { ...config, limits: { turns: 6 } });
    expect(summary.status).toBe("paused");
    expect(await resume(id, options)).toMatchObject({ endReason: "turn-limit" });
    expect(asked.map((each) => textIn(each).includes("Summary 1."))).toEqual([false, true, true]);
    await checkRun(id, options);
  });

  it("counts towards the token limit", async () => {
    const usage = { inputTokens: 1_000_000, outputTokens: 1 };
    const { model } = summarizer((count) => ({ ...numbered(count), usage }));
    const { summary } = await play(model, { ...config, limits: { turns: 50, tokens: 1_000_000 } });
    expect(summary.endReason).toBe("token-limit");
  });
});

describe("mask", () => {
  it("keeps more turns than a window, the older ones with their calls but not their results", async () => {
    const lastRequest = async (name: string) => {
      const model = player(() => filler);
      await play(model, { memory: { name, tokens: 2000 }, limits: { turns: 30 } });
      return model.requests.at(-1)!.messages;
    };
    const [masked, windowed] = [await lastRequest("mask"), await lastRequest("window")];
    expect(masked.length).toBeGreaterThan(2 * windowed.length);
    const results = masked.flatMap((each) =>
      each.role === "tool" ? [each.text.includes("word") ? "W" : "s"] : [],
    );
    expect(results.join("")).toMatch(/^s+W+$/);
    expect(visibleText(masked[1]!)).toContain('"times":200');
  });
});

describe("recall", () => {
  const memory = { name: "recall", tokens: 1500, count: 1, share: 0.1 };
  const story = (cue: string) => [
    calling(words(1, "The soda code is 42.")),
    calling(words(1, "The rent is 9.")),
    ...Array<ModelReply>(8).fill(filler),
    calling(words(1, cue), ["wait"]),
  ];

  it("brings back an evicted turn by its keywords in the morning, and says that it ranks so", async () => {
    const model = script(story("soda code?"));
    const { summary } = await play(model, { memory });
    expect(summary.warnings).toEqual([expect.stringContaining('"recall" ranks by keywords')]);
    expect(textIn(model.requests[10])).not.toContain("code is 42");
    expect(textIn(model.requests[11])).toContain("code is 42");
    expect(textIn(model.requests[11])).not.toContain("rent is 9");
  });

  it("only extends the previous request between trims", async () => {
    const model = player(() => calling(words(30), ["wait"]));
    const { records } = await play(model, { memory, settings: { days: 40 } });
    expect(records("context").filter((each) => each.extends && each.parts.length > 0).length).toBeGreaterThan(
      3,
    );
    const trims = records("request").map((each) => each.trims);
    model.requests.slice(1).forEach(({ messages }, at) => {
      const before = model.requests[at]!.messages;
      expect(isDeepStrictEqual(messages.slice(0, before.length), before)).toBe(trims[at] === trims[at + 1]);
    });
  });

  it("finds a paraphrase by embeddings, and never pays twice for a text, even after a resume", async () => {
    const provider = toyEmbeddings();
    const model = script(story("fizzy?"));
    const config = { memory, embeddings: "toy/small", settings: { days: 30 }, limits: { turns: 12 } };
    const { summary, id, options } = await play(model, config, { providers: [provider] });
    expect(summary.warnings).toEqual([]);
    expect(textIn(model.requests[10])).not.toContain("code is 42");
    expect(textIn(model.requests[11])).toContain("code is 42");

    const paid = provider.texts.length;
    expect(await resume(id, { ...options, limits: { turns: 100 } })).toMatchObject({ endReason: "horizon" });
    await checkRun(id, options);
    expect(provider.texts.length).toBeGreaterThan(paid);
    expect(new Set(provider.texts).size).toBe(provider.texts.length);
  });
});

describe("reset", () => {
  it("starts each day with the opening, the pinned notes and the morning's notices alone", async () => {
    const model = script([calling(["write_scratchpad", { text: "Kept." }], words(1, "Lost.")), filler]);
    await play(model, { memory: "reset", scaffolds: [{ name: "scratchpad", pin: true }] });
    expect(textIn(model.requests[2])).toContain("Lost.");
    expect(model.requests[3]?.messages.map(visibleText)).toEqual([
      expect.stringContaining("Your work starts now"),
      expect.stringContaining("Kept."),
      expect.stringContaining("You have $50"),
    ]);
  });

  it("keeps the morning's notices when other calls follow the wait", async () => {
    const model = script([calling(words(1, "Yesterday."), ["wait"], words(1, "Today."))]);
    await play(model, { memory: "reset" });
    expect(textIn(model.requests[1])).not.toContain("Yesterday.");
    expect(visibleText(model.requests[1]!.messages[1]!)).toMatch(/You have \$50.*Today\./s);
  });

  it("passes on a user's message once", async () => {
    const model = script([]);
    const { id, options } = await play(model, { memory: "reset" });
    await fork(id, { ...options, turn: 1, say: "Mind the cash." });
    expect(textIn(model.requests[3]).match(/Mind the cash/g)).toHaveLength(1);
  });

  it("by tokens keeps only the last turn, and pays no heed to nights", async () => {
    const model = player(() => calling(words(100), ["wait"]));
    await play(model, { memory: { name: "reset", every: 600 }, settings: { days: 9 } });
    const turns = model.requests.map(
      ({ messages }) => messages.filter(({ role }) => role === "assistant").length,
    );
    expect(turns).toEqual([0, 1, 2, 3, 1, 2, 3, 1, 2]);
  });
});

describe("a model's own window", () => {
  const fitting = (characters: number, replies: ModelReply[] = []) =>
    player((index, request) => {
      if (textIn(request).length > characters) throw new Overflow({ message: "Too long." });
      return replies[index] ?? filler;
    });
  const config = { memory: { name: "full", tokens: 1000 }, limits: { turns: 30 } };

  it("is all that bounds full, which is labelled as no fair comparison", async () => {
    const { summary, records } = await play(fitting(Infinity), config);
    expect(summary.warnings).toEqual([expect.stringContaining("outside the token budget")]);
    expect(records("context")).toEqual([]);
    expect(records("request").at(-1)?.contextTokens).toBeGreaterThan(6000);
  });

  it("makes full trim once it overflows", async () => {
    const { summary, records, id, options } = await play(fitting(15_000), config);
    expect(summary.endReason).toBe("turn-limit");
    expect(records("rejection")).toHaveLength(1);
    expect(records("context").length).toBeGreaterThan(1);
    await checkRun(id, options);
  });

  it("shortens pinned notes that overflow it by themselves", async () => {
    const model = fitting(4000, [calling(["write_scratchpad", { text: " note".repeat(2000) }])]);
    const { summary } = await play(model, {
      memory: { name: "reset", tokens: 6000 },
      scaffolds: [{ name: "scratchpad", pin: true }],
      limits: { turns: 5 },
    });
    expect(summary.endReason).toBe("turn-limit");
    expect(textIn(model.requests.at(-1))).toContain("note note");
  });
});
