import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { SharedGame, serveHttp, serverFor } from "@longhaul/server/mcp";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { checkRun, decide, type GameInput, type OpenOptions, open, type Plugin, tasks } from "longhaul";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { stall, stallWith } from "../../longhaul/test/stall.ts";
import { calling, type Player, player, saying, tempFolder } from "../../longhaul/test/support.ts";
import { connect, overHttp } from "./mcp-support.ts";

const market = stallWith({ seats: ["north", "south"] });

async function serve(config: Partial<GameInput> = {}, offered: Partial<Plugin> = {}, more: OpenOptions = {}) {
  const plugins = [{ name: "test", environments: [stall], ...offered }];
  const options = { id: "mine", runs: tempFolder(), plugins, warn: () => {}, ...more };
  const game = await open({ environment: "stall", ...config }, options);
  const onHalt = vi.fn();
  const serving = await serveHttp(() => Promise.resolve(new SharedGame(game, { version: "1", onHalt })), {
    port: 0,
  });
  onTestFinished(() => serving.close());
  return { game, options, onHalt, serving, ...(await connect(overHttp(serving.url, serving.token))) };
}

describe("an MCP client", () => {
  it("gets the briefing, the real schemas and the latest messages without a turn", async () => {
    const { client, call, game } = await serve({ scaffolds: ["scratchpad"] });
    expect(client.getInstructions()).toContain(game.briefing);
    const { tools } = await client.listTools();
    expect(
      tools.slice(0, -1).map(({ inputSchema, ...tool }) => ({ ...tool, parameters: inputSchema })),
    ).toEqual(game.tools);
    expect(await call("buy", { units: 2 })).toEqual({ text: game.text, isError: false });
    expect(await call("longhaul_briefing")).toEqual({
      text: `${game.briefing}\n\n${game.text}`,
      isError: false,
    });
    expect(game.summary.turns).toBe(1);
  });

  it("is charged for its mistakes as a model is", async () => {
    const { call, options } = await serve();
    const answers = [
      await call("by"),
      await call("buy", { units: "many" }),
      await call("buy", { units: 99 }),
    ];
    expect(answers.map(({ isError }) => isError)).toEqual([true, true, true]);
    expect(answers[0]?.text).toContain('Did you mean "buy"');
    expect(answers.map(({ text }) => /:(\d\d)\]/.exec(text)?.[1])).toEqual(["00", "05", "10"]);
    expect(await checkRun("mine", options)).toMatchObject({ turns: 3 });
  });

  it("has calls that it makes together taken in order", async () => {
    // HTTP keeps no order between requests.
    const [near, far] = InMemoryTransport.createLinkedPair();
    await serverFor((await serve()).serving.sharedGame).connect(far);
    const { call } = await connect(near);
    const answers = await Promise.all([1, 2, 4].map((units) => call("buy", { units })));
    expect(answers.map(({ text }) => /You have (\d)\./.exec(text)?.[1])).toEqual(["1", "3", "7"]);
  });

  it("is told of the end and its score, after which no call is made", async () => {
    const { call, game, onHalt } = await serve({ settings: { days: 1 } });
    expect((await call("wait")).text).toMatch(/The run has ended .* Your score is \$50\.00\.$/);
    expect(await call("wait")).toEqual({
      isError: true,
      text: expect.stringMatching(/not made[^]*has ended/) as string,
    });
    expect([game.summary.turns, onHalt.mock.calls.length]).toEqual([1, 1]);
  });

  it("is told of a guard's pause, and cannot repeat the held call blind", async () => {
    const { call, options, game } = await serve({ guards: [{ name: "approval", tools: ["buy"] }] });
    expect((await call("buy", { units: 2 })).text).toContain("paused until a person");
    expect((await call("wait")).text).toMatch(/not made[^]*paused until a person/);
    const [task] = await tasks(options);
    await decide(task?.id ?? "", { ...options, approved: true });
    expect((await call("buy", { units: 2 })).text).toMatch(/not made[^]*You have 2\./);
    expect((await call("wait")).isError).toBe(false);
    expect(game.summary.turns).toBe(2);
  });

  it("is told of a rival's outage but not its words, and plays on once it is over", async () => {
    let isDown = true;
    const rival = player((index) => {
      if (index > 0 && isDown) throw new Error("Secret.");
      return calling(["wait"]);
    });
    const { call } = await serve({ model: "player" }, { environments: [market], models: [rival] });
    const { text } = await call("wait");
    expect(text).toContain("paused by an outage");
    expect(text).not.toContain("Secret");
    isDown = false;
    expect((await call("buy", { units: 1 })).text).toMatch(/You have 1\.$/);
  });

  it("gets its result once another outside seat has moved", async () => {
    const north = await serve({ model: "external" }, { environments: [market] });
    const south = await serve({}, {}, { ...north.options, seat: "south" });
    const results = await Promise.all(
      [south, north].map(async ({ call }) => [
        await call("longhaul_briefing"),
        await call("wait"),
        await call("wait"),
        await call("wait"),
      ]),
    );
    expect(results.map(([first]) => /"(\w+)"/.exec(first?.text ?? "")?.[1])).toEqual(["south", "north"]);
    for (const [, ...waits] of results) {
      for (const { text } of waits) expect(text).toContain("You rest.");
      expect(waits.at(-1)?.text).toContain("The run has ended");
    }
  });

  it("plays its own sub-agent, with that agent's tools", async () => {
    const scaffolds = [{ name: "sub-agents", agents: [{ name: "aide", tools: ["echo"] }] }];
    const { client, call, toolNames } = await serve({ scaffolds });
    const onChange = vi.fn();
    client.setNotificationHandler(ToolListChangedNotificationSchema, onChange);
    expect((await call("run_sub_agent", { instruction: "Say hello." })).text).toMatch(
      /Say hello[^]*another agent/,
    );
    expect(await toolNames()).toEqual(["echo", "longhaul_reply", "longhaul_briefing"]);
    expect((await call("longhaul_reply", { text: "Said." })).text).toContain("Said.");
    expect(await toolNames()).toContain("run_sub_agent");
    expect(onChange).toHaveBeenCalledTimes(2);
  });

  it("writes its own summary when its memory strategy asks for one", async () => {
    const { call, game } = await serve({ memory: { name: "summary", tokens: 500 } });
    for (let turn = 0; turn < 20 && !game.endsInWords; turn++)
      await call("echo", { text: "word ", times: 60 });
    expect(game.tools).toEqual([]);
    expect((await call("longhaul_reply", { text: "I echoed." })).text).toContain("your own briefing");
    expect((await call("buy", { units: 1 })).text).toContain("You have 1.");
  });
});

describe("the HTTP server", () => {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "wait" } });

  it.each<[Record<string, string>, number, string]>([
    [{}, 200, body],
    [{ host: "elsewhere.example" }, 403, body],
    [{ origin: "https://elsewhere.example" }, 403, body],
    [{ authorization: "" }, 401, body],
    [{ authorization: "Bearer wrong" }, 401, body],
    [{}, 400, "{"],
    [{}, 413, " ".repeat(2 ** 20) + body],
  ])("answers a request with the headers %j with %i", async (changed, status, sent) => {
    const { serving, game } = await serve();
    const headers = {
      authorization: `Bearer ${serving.token}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      ...changed,
    };
    const asked = request(serving.url, { method: "POST", headers }).end(sent);
    const [response] = (await once(asked, "response")) as [IncomingMessage];
    await once(response.resume(), "end");
    expect([response.statusCode, game.summary.turns]).toEqual([status, status === 200 ? 1 : 0]);
  });

  it("refuses a busy port or a weak token before it opens a run", async () => {
    const port = Number(new URL((await serve()).serving.url).port);
    const openSharedGame = vi.fn<() => Promise<SharedGame>>();
    await expect(serveHttp(openSharedGame, { port })).rejects.toThrow(`Port ${port} is in use`);
    await expect(serveHttp(openSharedGame, { port: 0, token: "" })).rejects.toThrow("at least 16");
    expect(openSharedGame).not.toHaveBeenCalled();
  });
});

describe("a call that outlasts its client's timeout", () => {
  const task = { name: "run_sub_agent", arguments: { instruction: "Buy one." } };

  /** Serves a game whose sub-agent buys one unit for each task, once its model has been let go. */
  async function serveSlowly(transport: "http" | "memory" = "http") {
    let letGo = (): void => {};
    const held = new Promise<void>((resolve) => (letGo = resolve));
    const helper = player(async (_, { messages }) => {
      await held;
      return messages.at(-1)?.role === "tool" ? saying("Bought one.") : calling(["buy", { units: 1 }]);
    });
    const scaffolds = [{ name: "sub-agents", agents: [{ name: "helper", model: "player", tools: ["buy"] }] }];
    const served = await serve({ scaffolds }, { models: [helper] });
    if (transport === "http") return { ...served, letGo, helper };
    const [near, far] = InMemoryTransport.createLinkedPair();
    await serverFor(served.serving.sharedGame).connect(far);
    return { ...served, ...(await connect(near)), letGo, helper };
  }

  it("sends progress, which keeps the client waiting", async () => {
    const { client, letGo } = await serveSlowly();
    const onprogress = ({ progress }: { progress: number }): unknown => progress === 2 && letGo();
    expect(JSON.stringify(await client.callTool(task, undefined, { onprogress }))).toContain("Bought one.");
  });

  it.each(["http", "memory"] as const)(
    "gives its result to a retry, and is not made again (%s)",
    async (transport) => {
      const { client, call, letGo, helper } = await serveSlowly(transport);
      await giveUp(client, helper);
      const retry = call(task.name, task.arguments);
      letGo();
      expect(await retry).toEqual({ text: expect.stringContaining("Bought one."), isError: false });
      expect(helper.requests).toHaveLength(2);
      // Once the result has been seen, the same call is meant.
      await call(task.name, task.arguments);
      expect(helper.requests).toHaveLength(4);
    },
  );

  it("gives its result in place of another call, which is not made", async () => {
    const { client, call, letGo, helper, game } = await serveSlowly();
    await giveUp(client, helper);
    letGo();
    expect(await call("wait")).toEqual({
      text: expect.stringMatching(/not made[^]*Bought one/),
      isError: true,
    });
    expect(game.summary.days).toBe(0);
    expect((await call("wait")).isError).toBe(false);
  });

  it("is not made again for a client that gave up without saying so", async () => {
    const { client, call, letGo, helper } = await serveSlowly();
    const first = call(task.name, task.arguments);
    await sleep(1500);
    const retry = call(task.name, task.arguments);
    await client.ping();
    await client.ping();
    letGo();
    expect(await retry).toEqual(await first);
    expect(helper.requests).toHaveLength(2);
  });

  async function giveUp(client: Client, helper: Player): Promise<void> {
    const timeout = new AbortController();
    const first = client.callTool(task, undefined, { signal: timeout.signal });
    await vi.waitFor(() => expect(helper.requests).toHaveLength(1), { timeout: 60_000 });
    timeout.abort();
    await expect(first).rejects.toThrow("aborted");
    // The notice of the cancellation was sent before this request.
    await client.ping();
    await client.ping();
  }
});
