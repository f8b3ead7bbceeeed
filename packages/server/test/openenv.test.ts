import { once } from "node:events";
import { readdirSync } from "node:fs";
import { request } from "node:http";
import {
  checkRun,
  type Environment,
  type GameInput,
  type Json,
  open,
  type ServeOptions,
  serve,
  sql,
} from "longhaul";
import { startMockProvider } from "longhaul/testkit";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { WebSocket } from "ws";
import { stall, stallWith } from "../../longhaul/test/stall.ts";
import { calling, player, tempFolder } from "../../longhaul/test/support.ts";

/** The fields of all the server's answers. */
interface Data {
  readonly observation: Record<string, Json>;
  readonly reward: number | null;
  readonly done: boolean;
  readonly metadata: Record<string, Json>;
  readonly code?: string;
  readonly message?: string;
}

const market = stallWith({ seats: ["north", "south"] });

async function start(
  config: Partial<GameInput> = {},
  more: ServeOptions = {},
  environment: Environment = stall,
) {
  const warnings: string[] = [];
  const options = { runs: tempFolder(), plugins: [{ name: "test", environments: [environment] }] };
  const server = await serve(
    { environment: "stall", ...config },
    { ...options, port: 0, warn: (message) => warnings.push(message), ...more },
  );
  onTestFinished(() => server.close());

  async function connect(query = "", headers: Record<string, string> = {}) {
    const socket = new WebSocket(`${server.url.replace("http", "ws")}/ws${query}`, { headers });
    await once(socket, "open");
    async function send(message: object | string): Promise<Data> {
      socket.send(typeof message === "string" ? message : JSON.stringify(message));
      return JSON.parse(String((await once(socket, "message"))[0])).data;
    }
    return {
      socket,
      send,
      reset: (data: object = {}) => send({ type: "reset", data }),
      step: (tool_name: string, args: unknown = {}) =>
        send({ type: "step", data: { tool_name, arguments: args } }),
      tools: async () => (await send({ type: "step", data: { type: "list_tools" } })).observation.tools,
    };
  }
  async function rpc(method: string, params: object = {}) {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const response = await fetch(`${server.url}/mcp`, { method: "POST", body });
    return (await response.json()) as { result?: Record<string, Json>; error?: { message: string } };
  }
  return { server, options, warnings, connect, rpc };
}

describe("an episode", () => {
  it("is the game that `open` gives, with the reward outside the observation", async () => {
    const { connect, options } = await start();
    const client = await connect();
    const game = await open({ environment: "stall", seed: 9 }, { ...options, journal: false });
    expect(await client.tools()).toEqual(
      game.tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
    );
    const opening = await client.reset({ seed: 9, episode_id: "../mine" });
    expect([opening.observation, opening.reward]).toEqual([
      { briefing: game.briefing, text: game.text },
      null,
    ]);

    for (const [tool, args] of [["buy", { units: 9 }], ["sell"], ["wait"], ["wait"], ["wait"]] as const) {
      const [{ ok, text, reward }, { observation, ...rest }] = [
        await game.step(tool, args),
        await client.step(tool, args),
      ];
      expect(observation).toEqual({ tool_name: tool, result: text, ok });
      expect(rest).toMatchObject({ reward, done: game.done, metadata: { terminated: game.terminated } });
    }
    expect(await client.send({ type: "state" })).toEqual({
      episode_id: "../mine",
      run_id: null,
      step_count: 5,
      seed: 9,
      terminated: true,
      truncated: false,
      total_reward: game.totalReward,
      ...game.ending,
    });
    expect((await client.step("wait")).message).toContain("Reset to begin another");
    expect(readdirSync(options.runs)).toEqual([]);
  });

  it("keeps apart from others that are played at once", async () => {
    const { connect } = await start({}, { reward: "score" }, stallWith({ elapse() {} }));
    const scores = await Promise.all(
      [1, 2, 3, 4, 5, 6].map(async (units) => {
        const client = await connect();
        await client.reset({ seed: 1 });
        const steps = [await client.step("buy", { units })];
        while (steps.at(-1)?.done === false) steps.push(await client.step("wait"));
        return steps.map(({ reward }) => reward);
      }),
    );
    expect(scores).toEqual([49, 48, 47, 46, 45, 44].map((score) => [0, 0, 0, score]));
  });

  it("begins in mid-run with the history, and each from the same start is the same", async () => {
    const scratch = tempFolder();
    vi.stubEnv("TMPDIR", scratch);
    const { connect, server, options } = await start({
      environment: "vending",
      start: { day: 3 },
      horizon: { days: 1 },
    });
    const client = await connect();
    const plays: Array<[Data, Data]> = [];
    for (const history of [true, true, false])
      plays.push([
        await client.reset({ seed: 4, start: { history } }),
        await client.step("wait_for_next_day"),
      ]);
    const [first, again, bare] = plays.map(([{ observation }, { reward }]) => ({ observation, reward }));
    expect(again).toEqual(first);
    expect(bare?.observation).not.toHaveProperty("history");
    expect(first?.observation.history).toContainEqual(
      expect.objectContaining({ role: "assistant", tool_calls: expect.any(Array) }),
    );
    expect(plays[0]?.[1]).toMatchObject({ done: true, metadata: { truncated: true, score: first?.reward } });
    await server.close();
    const left = readdirSync(scratch).filter((name) => !options.runs.endsWith(name));
    expect([...left, ...readdirSync(options.runs)]).toEqual([]);
  });

  it("is stored if it is among the first, even when it is left unfinished", async () => {
    const { connect, options, warnings } = await start(
      { environment: "vending", settings: { days: 3 } },
      { journals: 2, player: "policy" },
    );
    const client = await connect();
    const ids: Json[] = [];
    for (const chosen of [{ start: { day: 2 } }, {}, {}]) {
      await client.reset({ seed: 1, ...chosen });
      ids.push((await client.step("wait_for_next_day")).metadata.run_id ?? null);
    }
    expect(
      await sql("SELECT run_id, turns FROM runs WHERE model = 'external/policy' ORDER BY run_id", options),
    ).toEqual(ids.slice(0, 2).map((run_id) => ({ run_id, turns: 1 })));
    expect(await checkRun(ids[0] as string, options)).toMatchObject({ status: "finished", days: 3 });
    expect(await checkRun(ids[1] as string, options)).toMatchObject({ status: "running", days: 1 });
    expect([ids[2], warnings]).toEqual([null, [expect.stringContaining("stores no more")]]);
  });

  it("has the client play a sub-agent, and tells it that agent's tools", async () => {
    const { connect } = await start({
      scaffolds: [{ name: "sub-agents", agents: [{ name: "aide", tools: ["echo"] }] }],
    });
    const client = await connect();
    await client.reset();
    const { observation } = await client.step("run_sub_agent", { instruction: "Say hello." });
    expect(observation.result).toMatch(/Say hello[^]*"name":"echo".*"name":"longhaul_reply"/);
    expect(await client.tools()).toMatchObject([{ name: "echo" }, { name: "longhaul_reply" }]);
    expect((await client.step("longhaul_reply", { text: "Said." })).observation.result).toMatch(
      /Said\.[^]*your own briefing/,
    );
  });

  it("may open with a question, after which the briefing comes", async () => {
    const { connect } = await start({ scaffolds: ["supervisor"] });
    const client = await connect();
    expect(await client.tools()).toContainEqual(expect.objectContaining({ name: "buy" }));
    expect((await client.reset()).observation.briefing).toContain("End with longhaul_reply");
    for (const tool of ["wait", "longhaul_reply"])
      expect((await client.step(tool)).observation).toMatchObject({
        ok: false,
        result: expect.stringContaining("not made"),
      });
    expect((await client.step("longhaul_reply", { text: "Buy a little." })).observation.result).toMatch(
      /Buy a little\.[^]*You run the stall/,
    );
  });

  it("goes on although its agent never answers a question", async () => {
    const client = await (await start({ scaffolds: ["supervisor"] })).connect();
    await client.reset();
    const results = [];
    for (let step = 0; step < 4; step++) results.push((await client.step("wait")).observation.result);
    expect(results.map((text) => /You run the stall/.test(text as string))).toEqual([
      false,
      false,
      false,
      true,
    ]);
  });

  it("takes no memory strategy that would do nothing for the client", async () => {
    await expect(start({ memory: "summary" })).rejects.toThrow("keeps its own context");
  });

  it("is cut off if its agent makes far too many calls", async () => {
    const { connect } = await start({ settings: { days: 1 } });
    const client = await connect();
    let step = await client.reset();
    while (step.done === false) step = await client.step("echo", { text: "" });
    expect(step).toMatchObject({ metadata: { step_count: 200, truncated: true, reason: "turn-limit" } });
  });

  it("ends in an error, whose cause only the log has, when a rule is at fault", async () => {
    const faulty = stallWith({
      endDay() {
        throw new Error("The secret is 7.");
      },
    });
    const { connect, warnings } = await start({}, {}, faulty);
    const client = await connect();
    await client.reset();
    expect(await client.step("wait")).toEqual({
      code: "EXECUTION_ERROR",
      message: expect.not.stringContaining("secret"),
    });
    expect(warnings.join()).toContain("The secret is 7.");
    expect((await client.reset()).done).toBe(false);
  });

  it("can be played by OpenEnv's dialect of MCP", async () => {
    const { connect, rpc } = await start();
    const session_id = (await rpc("openenv/session/create")).result?.session_id as string;
    const buying = { session_id, name: "buy", arguments: { units: 2 } };
    expect((await rpc("tools/call", buying)).error?.message).toContain("No WebSocket");
    const client = await connect(`?session_id=${session_id}`);
    await expect(connect(`?session_id=${session_id}`)).rejects.toThrow("409");
    await client.reset();
    expect((await rpc("tools/call", buying)).result?.data).toContain("You have 2.");
    expect((await client.step("buy", { units: 1 })).metadata.total_reward).toBe(-3);
    expect((await rpc("initialize")).error?.message).toContain("longhaul mcp");
    await Promise.all([rpc("openenv/session/close", { session_id }), once(client.socket, "close")]);
  });
});

describe("seeds", () => {
  it("of the standard studies are refused, unless the server is for evaluation", async () => {
    const [training, evaluation] = [
      await (await start()).connect(),
      await (await start({}, { allowSuiteSeeds: true })).connect(),
    ];
    for (const seed of [101, 105, 201, 204]) {
      expect((await training.reset({ seed })).message).toContain(
        `Seed ${seed} is kept for the standard studies`,
      );
      expect((await evaluation.reset({ seed })).metadata.seed).toBe(seed);
    }
    await expect(start({ seed: 103 })).rejects.toThrow("--allow-suite-seeds");
  });

  it("are drawn when a reset gives none", async () => {
    const client = await (await start()).connect();
    const seeds = [
      (await client.reset()).metadata.seed,
      (await client.reset({ seed: null })).metadata.seed,
    ] as number[];
    expect(seeds[0]).not.toBe(seeds[1]);
    expect(Math.min(...seeds)).toBeGreaterThanOrEqual(1e6);
  });
});

describe("bad input", () => {
  const deep = `{"type":"step","data":{"tool_name":"buy","arguments":${"[".repeat(1e5)}${"]".repeat(1e5)}}}`;

  it.each<[string, object | string, string, string]>([
    ["no JSON", "{", "INVALID_JSON", "not JSON"],
    ["a list", "[]", "VALIDATION_ERROR", "is an object"],
    ["an unknown type", { type: "render" }, "UNKNOWN_TYPE", '"render"'],
    ["no tool", { type: "step", data: { tool: "buy" } }, "VALIDATION_ERROR", "tool_name"],
    ["deep nesting", deep, "VALIDATION_ERROR", "nested too deeply"],
    ["a bad seed", { type: "reset", data: { seed: -1 } }, "VALIDATION_ERROR", '"seed"'],
    [
      "settings",
      { type: "reset", data: { settings: { site: "site.json" } } },
      "VALIDATION_ERROR",
      '"settings"',
    ],
    [
      "a stored run",
      { type: "reset", data: { start: { run: "x", turn: 1 } } },
      "VALIDATION_ERROR",
      '"start.run"',
    ],
    ["a late start", { type: "reset", data: { start: { day: 9 } } }, "VALIDATION_ERROR", "would pass day 3"],
  ])("such as %s gets an error, and the episode goes on", async (_, message, code, complaint) => {
    const client = await (await start()).connect();
    await client.reset();
    await client.step("buy", { units: 1 });
    expect(await client.send(message)).toEqual({ code, message: expect.stringContaining(complaint) });
    expect((await client.step("buy", { units: 1 })).observation.result).toContain("You have 2.");
  });

  it("such as a step before a reset gets an error", async () => {
    expect(await (await (await start()).connect()).step("wait")).toMatchObject({ code: "SESSION_ERROR" });
  });

  it.each<[Partial<GameInput>, ServeOptions, string]>([
    [{ environment: "stal" }, {}, 'Did you mean "stall"'],
    [{ seats: ["external", "external"] }, {}, "one outside player"],
    [
      { seats: ["external", { model: "local/qwen3", harness: { command: ["true"] } }] },
      {},
      "cannot share a run",
    ],
    [{}, { maxEpisodes: 0 }, '"maxEpisodes"'],
    [{}, { reward: "profit" as never }, '"reward"'],
    [{}, { port: 70_000 }, '"port"'],
  ])("such as %j with %j starts no server", async (config, options, complaint) => {
    await expect(start({ model: "scripted/idle", ...config }, options, market)).rejects.toThrow(complaint);
  });
});

describe("the server", () => {
  it.each<[Record<string, string>]>([
    [{ origin: "http://elsewhere.example" }],
    [{ origin: "null" }],
    [{ host: "elsewhere.example" }],
  ])("refuses %j, over HTTP and on the WebSocket", async (headers) => {
    const { server, connect } = await start();
    const [response] = await once(request(`${server.url}/schema`, { headers }).end(), "response");
    expect([new URL(server.url).hostname, response.statusCode]).toEqual(["127.0.0.1", 403]);
    await expect(connect("", headers)).rejects.toThrow("403");
  });

  it("refuses an oversized message, and a client that never awaits an answer", async () => {
    const { server, connect } = await start({ environment: "vending" });
    const [large, hasty] = [await connect(), await connect()];
    large.socket.send("x".repeat(2 ** 20 + 1));
    expect((await once(large.socket, "close"))[0]).toBe(1009);
    for (let sent = 0; sent < 100; sent++) hasty.socket.send('{"type":"reset","data":{"start":{"day":1}}}');
    expect((await once(hasty.socket, "close"))[0]).toBe(1008);
    expect((await fetch(`${server.url}/mcp`, { method: "POST", body: "x".repeat(2 ** 20 + 1) })).status).toBe(
      413,
    );
  });

  it("refuses an episode more text than it may keep", async () => {
    const client = await (await start()).connect();
    await client.reset();
    const text = "word ".repeat(200_000);
    const codes: unknown[] = [];
    for (let step = 0; step < 20; step++) codes.push((await client.step("echo", { text })).code);
    expect(codes).toEqual([...Array.from({ length: 19 }), "CAPACITY_REACHED"]);
  });

  it("keeps only the latest starts, and plays a forgotten one again", async () => {
    const buyer = { name: "scripted", reply: () => calling(["buy", { units: 9 }], ["wait"]) };
    const { connect } = await start({ start: { day: 1 } }, {}, stallWith({ operators: [buyer] }));
    const scratch = tempFolder();
    vi.stubEnv("TMPDIR", scratch);
    const client = await connect();
    const first = await client.reset({ seed: 1000 });
    for (let seed = 1001; seed < 1070; seed++) await client.reset({ seed });
    expect(readdirSync(scratch)).toHaveLength(64);
    expect(first.observation.text).toContain("You are taking over");
    expect((await client.reset({ seed: 1000 })).observation).toEqual(first.observation);
  });

  it("has room again once a connection has dropped, and is not filled by failed resets", async () => {
    const { connect } = await start({}, { maxEpisodes: 1 });
    const [first, second] = [await connect(), await connect()];
    expect((await second.reset({ start: { day: 9 } })).code).toBe("VALIDATION_ERROR");
    for (let resets = 0; resets < 2; resets++) expect((await first.reset()).done).toBe(false);
    expect((await second.reset()).code).toBe("CAPACITY_REACHED");
    first.socket.terminate();
    await vi.waitFor(async () => expect((await second.reset()).done).toBe(false), { timeout: 60_000 });
  });

  it("stops paying a rival, and frees the place, when the client leaves in mid-step", async () => {
    let letGo = (): void => {};
    const held = new Promise<void>((resolve) => (letGo = resolve));
    const busy = player(async (index) => {
      if (index === 2) await held;
      return calling(["echo", { text: "" }]);
    });
    const plugins = [{ name: "test", environments: [market], models: [busy] }];
    const { connect } = await start({ seats: ["external", "player"] }, { plugins, maxEpisodes: 1 });
    const [first, second] = [await connect(), await connect()];
    await first.reset();
    void first.step("wait");
    await vi.waitFor(() => expect(busy.requests).toHaveLength(3), { timeout: 60_000 });
    first.socket.terminate();
    await vi.waitFor(async () => expect((await second.reset({ seed: 5 })).code).toBeUndefined(), {
      timeout: 60_000,
    });
    letGo();
    // The other episode's rival plays a whole day meanwhile.
    await second.step("wait");
    expect(busy.requests.filter(({ seed }) => !seed.startsWith("5/"))).toHaveLength(3);
  });

  it("calls a paid rival only within a budget, which all episodes share", async () => {
    const mock = await startMockProvider("compatible", { model: { reply: () => calling(["wait"]) } });
    onTestFinished(() => mock.close());
    for (const [name, value] of Object.entries(mock.env)) vi.stubEnv(name, value);
    const { model } = mock;
    await expect(start({ model }, {}, market)).rejects.toThrow("Set --budget");
    await expect(start({ model }, { budgetUsd: 1 }, market)).rejects.toThrow("is not known");
    await start({ model, price: { input: 0, output: 0 } }, {}, market);

    const { connect } = await start({ model, price: { input: 1000, output: 0 } }, { budgetUsd: 1 }, market);
    expect(mock.requests).toEqual([]);
    const client = await connect();
    let [answer, resets] = [await client.reset(), 1];
    for (; !answer.code && resets < 100; resets++) {
      await client.step("wait");
      answer = await client.reset();
    }
    expect(answer.message).toContain("spent its --budget");
    const costs = mock.requests.map(({ usage }) => (usage?.inputTokens ?? 0) / 1000);
    const spent = costs.reduce((all, cost) => all + cost);
    expect([spent >= 1, spent - (costs.at(-1) as number) < 1]).toEqual([true, true]);
  });
});
