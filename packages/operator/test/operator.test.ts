import { callsOf, defineOperator, type Model, type ModelRequest, textOf } from "longhaul";
import { describe, expect, it } from "vitest";
import { play, player, resultsOf } from "../../longhaul/test/support.ts";

/** Keeps a running total of its purchases, which only its notes can carry past a trim. */
function counter(): Model {
  return defineOperator({
    name: "counter",
    description: "Buys by luck each morning.",
    initial: () => ({ hasBought: false, seen: 0 }),
    read(beliefs, { call }) {
      beliefs.seen++;
      if (call?.tool === "buy" || call?.tool === "wait") beliefs.hasBought = call.tool === "buy";
    },
    decide({ hasBought, seen }, { notes, chance }) {
      if (hasBought) return { calls: [{ tool: "wait" }] };
      const units = chance.integer(1, 3);
      return {
        calls: [
          { tool: "echo", args: { text: `Seen ${seen}.` } },
          { tool: "buy", args: { units } },
        ],
        notes: { total: Number(notes.get("total") ?? 0) + units },
      };
    },
  });
}

const SMALL_WINDOW = { settings: { days: 25 }, memory: { tokens: 600 } };

async function requestsOf(scaffolds: string[]): Promise<ModelRequest[]> {
  const operator = counter();
  const spy = player((_, request) => operator.reply(request));
  await play(spy, { ...SMALL_WINDOW, scaffolds });
  return spy.requests;
}

describe("an operator", () => {
  it.each([[[]], [["scratchpad"]]])(
    "replies from the request alone, with scaffolds %j",
    async (scaffolds) => {
      const requests = await requestsOf(scaffolds);
      const uncached = requests.map((request) => counter().reply(structuredClone(request)));
      const operator = counter();
      expect(requests.map((request) => operator.reply(request))).toEqual(uncached);
      expect(requests.toReversed().map((request) => operator.reply(request))).toEqual(uncached.toReversed());
    },
  );

  it("does not trust a reading that a fault cut short", async () => {
    const [request] = await requestsOf([]);
    const operator = defineOperator({
      description: "Cannot read the opening.",
      initial: () => ({}),
      read(_, { text }) {
        if (text.includes("starts now")) throw new Error("unreadable");
      },
      decide: () => ({ calls: [] }),
    });
    expect(() => operator.reply(request!)).toThrow("unreadable");
    expect(() => operator.reply(request!)).toThrow("unreadable");
  });

  it("has other luck on another seed", async () => {
    const requests = await requestsOf([]);
    const repliesOn = (seed: string) => requests.map((request) => counter().reply({ ...request, seed }));
    expect(repliesOn("1")).not.toEqual(repliesOn("2"));
  });

  it("says its notes aloud without a scratchpad, and builds on those still in view", async () => {
    const played = await play(counter(), SMALL_WINDOW);
    const purchases = played.records("event").filter((event) => event.kind === "bought");
    const total = purchases.reduce((sum, event) => sum + Number(event.data.units), 0);
    const said = played.records("reply").map((reply) => textOf(reply.parts));
    expect(said.findLast((text) => text !== "")).toBe(`total = ${total}`);
  });

  it("loses a note that leaves its window, unless it wrote it down", async () => {
    const secretive = defineOperator({
      name: "secretive",
      description: "Makes one note on the first morning, and repeats it daily.",
      initial: () => ({ isFirstTurn: true }),
      read(beliefs, { call }) {
        if (call?.tool === "wait") beliefs.isFirstTurn = false;
      },
      decide: ({ isFirstTurn }, { notes }) => ({
        calls: [{ tool: "echo", args: { text: `Code ${notes.get("code")}` } }, { tool: "wait" }],
        notes: isFirstTurn ? { code: 42 } : {},
      }),
    });
    const lastEcho = async (scaffolds: string[]) =>
      resultsOf(await play(secretive, { ...SMALL_WINDOW, scaffolds })).findLast(({ text }) =>
        text.startsWith("Code"),
      )?.text;
    expect(await lastEcho([])).toBe("Code undefined");
    expect(await lastEcho(["scratchpad"])).toBe("Code 42");
  });

  it("reads its scratchpad first, and rewrites it before it grows long", async () => {
    const played = await play(counter(), { ...SMALL_WINDOW, scaffolds: ["scratchpad"] });
    expect(callsOf(played.records("reply")[0]!.parts)[0]?.tool).toBe("read_scratchpad");
    const writes = played
      .records("reply")
      .flatMap((reply) => callsOf(reply.parts).filter((call) => call.tool === "write_scratchpad"))
      .map((call) => (JSON.parse(call.arguments).replace ? "R" : "a"));
    expect(writes.join("")).toMatch(/^(a{1,2}R)+a{0,2}$/);
  });
});

describe("the generic operators", () => {
  it("scripted/idle only waits, at no cost", async () => {
    const { summary } = await play("scripted/idle");
    expect(summary).toMatchObject({ turns: 3, days: 3, score: 50, costUsd: 0 });
  });

  it("scripted/random tries every tool of an environment that it has never met", async () => {
    const played = await play("scripted/random", { settings: { days: 10 }, limits: { turns: 500 } });
    const answered = played.records("message").map(({ message }) => message);
    const tools = answered.flatMap((message) =>
      message.role === "tool" && message.ok ? [message.tool] : [],
    );
    expect(new Set(tools)).toEqual(new Set(["buy", "echo", "wait"]));
  });
});
