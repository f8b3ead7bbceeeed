import { callsOf, defineOperator, type Model, type ModelRequest, type RunInput, textOf } from "longhaul";
import { describe, expect, it } from "vitest";
import { stall, stallWith } from "../../longhaul/test/stall.ts";
import { type Played, play, player, resultsOf } from "../../longhaul/test/support.ts";

const environment = stallWith({
  tools: stall.tools.map((tool) => (tool.name === "buy" ? { ...tool, kind: "physical" } : tool)),
});

/** Each day it buys one unit and then two, notes the day, and says the code that it noted on the first. */
function keeper(): Model {
  return defineOperator({
    name: "keeper",
    description: "Keeps a code.",
    initial: () => ({ day: 1, isDone: false }),
    read(beliefs, { text, call }) {
      const day = Number(/^\[Day (\d+)/.exec(text)?.[1] ?? beliefs.day);
      // A wait's result has the time at which it began.
      const isMorning = text.includes("You rest.");
      if (call || isMorning) beliefs.day = day + Number(isMorning);
      if (call?.tool === "echo" || isMorning) beliefs.isDone = !isMorning;
    },
    decide: ({ day, isDone }, { notes }) =>
      isDone
        ? { calls: [{ tool: "wait" }] }
        : {
            calls: [
              { tool: "buy", args: { units: 1 } },
              { tool: "buy", args: { units: 2 } },
              { tool: "echo", args: { text: `Code ${notes.get("code")} of ${notes.get("day")}` } },
            ],
            notes: day === 1 ? { code: 42, day } : { day },
            reminder: day === 1 ? { day: 20, notes: { code: 42 } } : undefined,
          },
  });
}

/** Plays 20 days, and checks that a fresh operator gives each reply from its request alone. */
async function playKeeper(config: Partial<RunInput>): Promise<Played> {
  const operator = keeper();
  const model = player((_, request) => operator.reply(request));
  const played = await play(
    model,
    { settings: { days: 20 }, memory: { tokens: 1200 }, ...config },
    { environment },
  );
  expect(played.summary.endReason).toBe("horizon");
  expect(model.requests.map((request) => keeper().reply(structuredClone(request)).parts)).toEqual(
    played.records("reply").map(({ parts }) => parts),
  );
  return played;
}

const lastWords = (played: Played) => resultsOf(played).findLast(({ text }) => text.startsWith("Code"))?.text;
const purchases = (played: Played) =>
  played
    .records("event")
    .flatMap(({ kind, data }) => (kind === "bought" ? [data.units] : []))
    .join("");
const EVERY_DAY = "12".repeat(20);

describe("an operator keeps a note past its window", () => {
  it("not at all without help", async () => {
    expect(lastWords(await playKeeper({}))).toBe("Code undefined of 19");
  });

  it.each<Partial<RunInput>>([
    { scaffolds: ["scratchpad"] },
    { scaffolds: ["key-value"] },
    { scaffolds: ["vector"], memory: { tokens: 2000 } },
    { scaffolds: ["reminders"] },
    { scaffolds: [{ name: "scratchpad", pin: true }], memory: { name: "reset" } },
    { scaffolds: ["scratchpad"], memory: { name: "mask", tokens: 1200 } },
    { scaffolds: ["scratchpad"], tools: { callsPerReply: "one" } },
    { scaffolds: [{ name: "scratchpad", allowance: 22 }] },
    { memory: { name: "summary", tokens: 1200 } },
  ])("with %j", async (config) => {
    const played = await playKeeper(config);
    expect(lastWords(played)).toBe("Code 42 of 19");
    expect(purchases(played)).toBe(EVERY_DAY);
  });
});

describe("an operator", () => {
  it("still knows what it tried to write to a full store, for as long as that is in view", async () => {
    const played = await playKeeper({ scaffolds: [{ name: "scratchpad", allowance: 1 }] });
    expect(lastWords(played)).toBe("Code undefined of 19");
  });

  it("makes one call per reply when told to", async () => {
    const played = await playKeeper({ tools: { callsPerReply: "one" } });
    expect(played.records("reply").every(({ parts }) => callsOf(parts).length === 1)).toBe(true);
    expect(purchases(played)).toBe(EVERY_DAY);
  });

  it("tries failed calls again, in their order", async () => {
    const played = await playKeeper({ tools: { failRate: 0.5, unreliable: ["buy"] } });
    const replies = played.records("reply").map(({ parts }) =>
      callsOf(parts)
        .map((call) => call.arguments)
        .join(),
    );
    expect(replies).toContain('{"units":1},{"units":2}');
    expect(replies).not.toContain('{"units":2},{"units":1}');
    expect([...purchases(played)].sort().join("")).toBe([...EVERY_DAY].sort().join(""));
  });

  const agents = [
    { name: "idler", tools: ["echo"] },
    { name: "buyer", tools: ["buy"], exclusive: true },
  ];
  it.each<Partial<RunInput>>([
    { scaffolds: ["sub-agents"] },
    { scaffolds: ["sub-agents"], tools: { callsPerReply: "one" } },
    { scaffolds: ["sub-agents"], memory: { name: "recall", tokens: 2000, share: 0.3 } },
    { scaffolds: [{ name: "sub-agents", agents }] },
    {
      scaffolds: [{ name: "sub-agents", agents }],
      tools: { callsPerReply: "one" },
      memory: { tokens: 2000 },
    },
  ])("delegates what it has no tool for, with %j", async (config) => {
    const played = await playKeeper(config);
    expect(purchases(played)).toBe(EVERY_DAY);
    const buyers = played
      .records("message")
      .filter(({ message }) => message.role === "tool" && message.tool === "buy");
    expect(buyers.map(({ agent }) => agent)).not.toContain("main");
  });

  it("writes a summary with its newest notes first, also when it builds on another", () => {
    const summarize = (text: string) =>
      textOf(
        keeper().reply({ briefing: "", tools: [], messages: [{ role: "user", text }] } as ModelRequest).parts,
      );
    const first = summarize("a = 1\nb = 1\nc = 1\na = 2");
    expect(first.split("\n").slice(1)).toEqual(["a = 2", "c = 1", "b = 1"]);
    expect(summarize(`${first}\n\nd = 1\nc = 2`).split("\n").slice(1)).toEqual([
      "c = 2",
      "d = 1",
      "a = 2",
      "b = 1",
    ]);
  });
});
