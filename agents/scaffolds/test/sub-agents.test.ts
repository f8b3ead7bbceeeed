import {
  checkRun,
  fork,
  type Json,
  type ModelReply,
  type ModelRequest,
  Overflow,
  type RunInput,
  refuse,
  resume,
  sql,
  sum,
} from "longhaul";
import { describe, expect, it } from "vitest";
import { stall, stallWith } from "../../../packages/longhaul/test/stall.ts";
import {
  type Call,
  calling,
  type Played,
  type Player,
  play,
  player,
  saying,
  script,
} from "../../../packages/longhaul/test/support.ts";
import { expectAccepted, forkOf, playOn, STRICTEST, serve } from "../../../packages/models/test/support.ts";
import { filler, textIn, toyEmbeddings } from "../../memory/test/support.ts";

const KINDS: Record<string, "physical" | "inspection"> = { buy: "physical", echo: "inspection" };
const tools = stall.tools.map((tool) => ({ ...tool, kind: KINDS[tool.name] }));
const environment = stallWith({ tools });

const task = (instruction: string, agent?: string): Call => [
  "run_sub_agent",
  { instruction, ...(agent && { agent }) },
];
const buy = calling(["buy", { units: 1 }]);
const toolsIn = (request?: ModelRequest) => request?.tools.map(({ name }) => name);

/** The model `child`, which gives these replies and then reports. */
const child = (...replies: ModelReply[]) => ({
  ...player((at) => replies[at] ?? saying("Done.")),
  name: "child",
});

function family(
  parent: Player,
  helper: Player,
  options: Record<string, Json> = {},
  config: Partial<RunInput> = {},
) {
  const scaffolds = [{ name: "sub-agents", model: helper.name, ...options }];
  return play(parent, { scaffolds, ...config }, { environment, models: [helper] });
}

const heardBy = (played: Played, agent: string) =>
  played.records("message").flatMap((each) => (each.agent === agent ? [each.message] : []));
const reports = (played: Played) =>
  heardBy(played, "main").filter((each) => each.role === "tool" && each.tool !== "wait");
const failure = (text: string) => ({ ok: false, text: expect.stringContaining(text) });

describe("the paper's sub-agent", () => {
  it("alone has the physical tools, shares those that inspect, and cannot wait", async () => {
    const [parent, helper] = [
      script([calling(["sub_agent_specs"], ["buy", { units: 1 }], task("Buy."))]),
      child(buy),
    ];
    const played = await family(parent, helper);
    expect(toolsIn(parent.requests[0])).toEqual([
      "echo",
      "wait",
      "sub_agent_specs",
      "run_sub_agent",
      "chat_with_sub_agent",
    ]);
    expect(toolsIn(helper.requests[0])).toEqual(["buy", "echo"]);
    expect(reports(played)).toMatchObject([
      { text: expect.stringContaining("- buy(units): Buys stock") },
      failure('Unknown tool "buy"'),
      { ok: true, text: expect.stringContaining("Done.") },
    ]);
    expect(played.records("event")[0]).toMatchObject({ kind: "bought" });
  });

  it("answers questions about its last task, and starts the next afresh", async () => {
    const ask: Call = ["chat_with_sub_agent", { question: "Well?" }];
    const helper = child();
    const played = await family(script([calling(ask, task("First."), ask, task("Second."))]), helper);
    expect(reports(played)[0]).toMatchObject(failure("no task yet"));
    expect(textIn(helper.requests[1])).toMatch(/First\..*Well\?/);
    expect(helper.requests[2]?.messages).toHaveLength(1);
  });
});

describe("named sub-agents", () => {
  const clerk = { name: "clerk", tools: ["echo"] };
  const buyer = { name: "buyer", tools: ["buy"], exclusive: true };

  it("each have their own model, tools, memory and briefing, and remember their tasks", async () => {
    const [helper, other] = [child(), { ...child(), name: "other" }];
    const own = {
      model: "other",
      memory: { tokens: 700 },
      scaffolds: ["scratchpad"],
      briefing: "Be thrifty.",
    };
    const parent = script([calling(task("One.", "buyer"), task("Two.", "clerk"), task("Three.", "buyer"))]);
    const scaffolds = [{ name: "sub-agents", model: "child", agents: [clerk, { ...buyer, ...own }] }];
    const { options } = await play(parent, { scaffolds }, { models: [helper, other] });
    expect(toolsIn(parent.requests[0])?.slice(0, 2)).toEqual(["echo", "wait"]);
    expect(toolsIn(helper.requests[0])).toEqual(["echo"]);
    expect(toolsIn(other.requests[0])).toEqual([
      "buy",
      "write_scratchpad",
      "read_scratchpad",
      "delete_scratchpad",
    ]);
    expect(other.requests[0]?.briefing).toContain("Be thrifty.");
    expect(textIn(other.requests[1])).toMatch(/One\..*Three\./);
    expect(await sql("select distinct agent, context_limit from turns order by agent", options)).toEqual([
      { agent: "buyer", context_limit: 700 },
      { agent: "clerk", context_limit: 30_000 },
      { agent: "main", context_limit: 30_000 },
    ]);
  });

  it("must be addressed by a name that exists", async () => {
    const played = await family(script([calling(task("Go."), task("Go.", "byer"))]), child(), {
      agents: [clerk, buyer],
    });
    expect(reports(played)).toMatchObject([failure("clerk, buyer"), failure('Did you mean "buyer"')]);
  });

  it.each(["window", "summary", "mask", "recall", "reset"])(
    "keep their current task in view under %s",
    async (name) => {
      let turns = 0;
      const reply = (_: number, request: ModelRequest) =>
        request.tools.length === 0 || ++turns === 1 || turns > 12 ? saying("Done.") : filler;
      const helper = { ...player(reply), name: "child" };
      const parent = script([
        calling(task("First.", "clerk"), task(`Second.${" Mind.".repeat(150)}`, "clerk")),
      ]);
      const played = await family(parent, helper, { agents: [{ ...clerk, memory: { name, tokens: 1000 } }] });
      const requests = played.records("request").filter(({ agent }) => agent === "clerk");
      expect(requests.at(-1)?.trims).toBeGreaterThan(1);
      for (const { contextTokens } of requests) expect(contextTokens).toBeLessThanOrEqual(1000);
      for (const request of helper.requests.slice(1).filter((each) => each.tools.length > 0))
        expect(textIn(request)).toContain("Second.");
      await checkRun(played.id, played.options);
    },
  );

  it.each<[string, Json[], string]>([
    ["a misspelt tool", [{ name: "a", tools: ["by"] }], 'Did you mean "buy"'],
    ["a misspelt option", [{ ...clerk, modle: "child" }], "modle"],
    ["an unknown model", [{ ...clerk, model: "nobody" }], "nobody"],
    ["one name twice", [clerk, clerk], "a name of its own"],
  ])("are refused at the start for %s", async (_, agents, message) => {
    await expect(family(script([]), child(), { agents })).rejects.toThrow(message);
  });
});

describe("a sub-agent shares its parent's", () => {
  it("clock, turn numbers, journal and token bill", async () => {
    let billed = 0;
    const billing = stallWith({ tools, endDay: ({ outputTokens }) => void (billed = outputTokens) });
    const scaffolds = [{ name: "sub-agents", model: "child" }];
    const played = await play(
      script([calling(task("Buy."))]),
      { scaffolds },
      { environment: billing, models: [child(buy, buy)] },
    );
    expect(
      played
        .records("turn")
        .slice(0, 5)
        .map(({ turn, agent, time }) => [turn, agent, time - 480]),
    ).toEqual([
      [1, "main", 0],
      [2, "sub-agent", 0],
      [3, "sub-agent", 10],
      [4, "sub-agent", 20],
      [5, "main", 25],
    ]);
    expect(billed).toBe(sum(played.records("reply"), ({ usage }) => usage.outputTokens));
  });

  it("night, after which the morning's notices reach the parent, who does not lose a day by waiting", async () => {
    const helper = child(calling(...Array<Call>(90).fill(["buy", { units: 100 }])));
    const played = await family(script([calling(task("Buy."), ["wait"])]), helper);
    expect(JSON.stringify(heardBy(played, "sub-agent"))).not.toContain("You have $");
    expect(heardBy(played, "main").slice(1, 3)).toMatchObject([
      { text: expect.stringMatching(/^\[Day 2.*Done\..*You have \$50/s) },
      failure("The night passed"),
    ]);
  });

  it.each([
    ["turn", { turns: 3 }],
    ["token", { tokens: 1_500_000 }],
  ])("%s limit, which can stop a task that a resume then finishes", async (kind, limits) => {
    const costly = { ...buy, usage: { inputTokens: 1_000_000, outputTokens: 1 } };
    const played = await family(
      script([calling(task("Buy."))]),
      child(costly, costly, buy),
      {},
      { limits: { ...limits, paidTokens: 1e9 } },
    );
    expect(played.summary).toMatchObject({ endReason: `${kind}-limit`, turns: 3, censored: true });
    const summary = await resume(played.id, { ...played.options, limits: { turns: 99, tokens: 1e9 } });
    expect(reports(played)).toMatchObject([{ ok: true }]);
    expect(await checkRun(played.id, played.options)).toMatchObject({ ...summary, endReason: "horizon" });
  });

  it("last day, after which every call still gets a result", async () => {
    const helper = child(calling(...Array<Call>(90).fill(["buy", { units: 100 }])));
    const played = await family(
      script([calling(task("Buy."), ["wait"])]),
      helper,
      {},
      { settings: { days: 1 } },
    );
    expect(played.summary.endReason).toBe("horizon");
    expect(await sql("select tool from tool_calls where ok is null", played.options)).toEqual([]);
    await checkRun(played.id, played.options);
  });
});

describe("a sub-agent's failure", () => {
  const failing = (fault: unknown) => ({ ...player(() => Promise.reject(fault)), name: "child" });

  it.each<[string, Player, string]>([
    ["refuses", failing(refuse("No.")), "would not take the task"],
    [
      "cannot fit the task",
      failing(new Overflow({ message: "Too long." })),
      "too little of the model's window",
    ],
    ["says nothing", child(saying("")), "without a report"],
  ])("is a tool error when its model %s", async (_, helper, text) => {
    const played = await family(script([calling(task("Go."), task(" long".repeat(3000)))]), helper);
    expect(reports(played)[0]).toMatchObject(failure(text));
    expect(await checkRun(played.id, played.options)).toMatchObject({ endReason: "horizon" });
  });

  it.each<[string, Player]>([
    ["rejects", failing(refuse("No."))],
    ["filters", { ...player(() => ({ ...saying("I"), finishReason: "content-filter" })), name: "child" }],
  ])("pauses the run when its provider %s three requests in a row", async (_, helper) => {
    const played = await family(
      script([calling(task("Go."), task("Go."), task("Go."), task("Go."))]),
      helper,
    );
    expect(played.summary).toMatchObject({
      status: "paused",
      endReason: expect.stringContaining("3 requests in a row"),
    });
    expect(helper.requests).toHaveLength(3);
  });

  it("pauses the run when it is an outage, and the task goes on after a resume", async () => {
    const helper = {
      ...player((at) => (at === 1 ? Promise.reject(new Error("Down.")) : at ? saying("Done.") : buy)),
      name: "child",
    };
    const played = await family(script([calling(task("Buy."))]), helper);
    expect(played.summary.status).toBe("paused");
    await resume(played.id, played.options);
    expect(reports(played)).toMatchObject([{ ok: true }]);
  });

  it("does not lose the work or the cost of a task that was cut short", async () => {
    const paid = { ...buy, costUsd: 1 };
    const played = await family(script([calling(task("Buy."))]), child(paid, paid, paid, paid), { turns: 3 });
    expect(reports(played)).toMatchObject([failure(Array(3).fill('buy({"units":1})').join("\n"))]);
    const query = "select sum(calls) as calls, sum(cost_usd) as cost from turns where agent = 'sub-agent'";
    expect(await sql(query, played.options)).toEqual([{ calls: 3, cost: 3 }]);
  });

  it("does not spread to a sibling, whom no hidden limit stops after 30 steps", async () => {
    const agents = [
      { name: "broken", tools: [], model: "broken" },
      { name: "steady", tools: ["buy"], model: "child" },
    ];
    const parent = script([calling(task("Go.", "broken"), task("Go.", "steady"))]);
    const models = [child(...Array(30).fill(buy)), { ...failing(refuse("No.")), name: "broken" }];
    const played = await play(
      parent,
      { scaffolds: [{ name: "sub-agents", agents }], limits: { turns: 300 } },
      { models },
    );
    expect(reports(played)).toMatchObject([{ ok: false }, { ok: true }]);
    expect(played.summary.endReason).toBe("horizon");
  });
});

describe("nested sub-agents", () => {
  const nested = (levels: number): Json[] =>
    levels === 0 ? [] : [{ name: "sub-agents", scaffolds: nested(levels - 1) }];
  const scaffolds = (levels: number) => nested(levels) as RunInput["scaffolds"];

  it("do not wait for ever on a request slot that their parent holds", async () => {
    const reply = ({ messages, briefing, tools: offered }: ModelRequest) => {
      if (messages.length === 1 && offered.some(({ name }) => name === "run_sub_agent"))
        return calling(task("Go."));
      return briefing.includes("stall") ? calling(["wait"]) : saying("Done.");
    };
    const mock = await serve("compatible", { model: { reply } });
    const played = await play(mock.model, { scaffolds: scaffolds(3) });
    expect(played.summary.endReason).toBe("horizon");
    expect(played.records("turn").map(({ agent }) => agent)).toContain("sub-agent/sub-agent/sub-agent");
    expect(mock.peakConcurrency).toBe(1);
  });

  it("have a depth limit", async () => {
    await expect(play("scripted/idle", { scaffolds: scaffolds(4) })).rejects.toThrow("at most 3 deep");
  });
});

describe("a fork from inside a task", () => {
  it.each(STRICTEST)(
    "keeps the parent's calls with their results for $protocol",
    async ({ protocol, model }) => {
      const reply = ({ briefing, messages }: ModelRequest) => {
        if (briefing.includes("stall")) return calling(["echo", { text: "Hm." }], task("Buy."), ["wait"]);
        return messages.length === 1 ? buy : saying("Done.");
      };
      const mock = await serve(protocol, { model: { reply } });
      const first = STRICTEST[protocol === "anthropic" ? 1 : 0];
      await serve(first.protocol, { model: { reply } });
      const parent = await playOn(first, { scaffolds: ["sub-agents"], limits: { turns: 3 } });
      const forked = await forkOf(parent, { turn: 2, changes: { model } });
      expectAccepted(forked, mock);
      expect(forked.records("turn").map(({ agent }) => agent)).toEqual(["sub-agent", "main", "sub-agent"]);
    },
  );

  it("finishes the task, and cannot drop the sub-agent", async () => {
    const { id, options } = await family(script([calling(task("Buy."))]), child(buy, buy));
    const [forked] = await fork(id, { ...options, turn: 2 });
    expect(await checkRun(forked.id, options)).toMatchObject({ endReason: "horizon" });
    await expect(fork(id, { ...options, turn: 2, changes: { scaffolds: [] } })).rejects.toThrow(
      "must keep that sub-agent",
    );
  });
});

describe("in SQL", () => {
  it("the tokens and cost of the agent, its children, summaries and retrieval are apart, and add up", async () => {
    const priced = (reply: ModelReply, costUsd: number) => ({ ...reply, costUsd });
    const replies = [
      calling(task("Go."), ["write_vector", { text: "soda" }], ["read_vector", { query: "fizzy" }]),
    ];
    const parent = player((at, { tools: offered }) =>
      offered.length === 0 ? priced(saying("Little."), 100) : priced(replies[at] ?? filler, 1),
    );
    const config = {
      memory: { name: "summary", tokens: 1000 },
      scaffolds: ["vector", { name: "sub-agents", model: "child" }],
      embeddings: "toy/small",
      limits: { turns: 7 },
    };
    const extras = { models: [child(priced(saying("Done."), 10))], providers: [toyEmbeddings()] };
    const { summary, options } = await play(parent, config, extras);
    const rows = await sql(
      `select part, sum(input_tokens + output_tokens) as tokens, sum(cost_usd) as cost
       from (select agent as part, * from turns union all by name select purpose as part, * from side_calls)
       group by part order by part`,
      options,
    );
    expect(rows.map(({ part, cost }) => [part, cost])).toEqual([
      ["main", 6],
      ["sub-agent", 10],
      ["summary", 100],
      ["vector", 0.01],
    ]);
    expect(sum(rows, ({ tokens }) => Number(tokens))).toBe(summary.inputTokens + summary.outputTokens);
  });

  it("one query finds the agents that wrote notes and never read them", async () => {
    const write: Call = ["write_scratchpad", { text: "Note." }];
    const parent = script([calling(write, task("Go."))]);
    const scaffolds = ["scratchpad", { name: "sub-agents", model: "child", scaffolds: ["scratchpad"] }];
    const { options } = await play(
      parent,
      { scaffolds },
      { models: [child(calling(write, ["read_scratchpad"]))] },
    );
    const query = `select run_id, agent, count(*) filter (kind = 'memory-write') as writes
      from tool_calls where ok and tool not like '%reminder%' group by all
      having writes > 0 and count(*) filter (kind = 'memory-read') = 0`;
    expect(await sql(query, options)).toMatchObject([{ agent: "main", writes: 1 }]);
  });
});
