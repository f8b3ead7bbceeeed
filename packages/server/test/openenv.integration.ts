// The built binary, with the real clients of OpenEnv and verifiers.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { checkRun, sql } from "longhaul";
import { startMockProvider } from "longhaul/testkit";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { KIOSK, write } from "../../longhaul/test/kiosk.ts";
import { stepsOf } from "../../longhaul/test/pages.ts";
import { cli, saying, tempFolder } from "../../longhaul/test/support.ts";
import { openEnvPrograms, variablesFor } from "./python.ts";

let programs: string;
beforeAll(async () => {
  programs = await openEnvPrograms();
});

async function start(folder: string, ...args: string[]) {
  const server = cli(folder, "serve", ...args, "--port", "0", "--json");
  const stopped = server.then(({ stderr }) => [JSON.stringify({ error: stderr })]);
  const [printed] = await Promise.race([once(server.child.stdout as NodeJS.ReadableStream, "data"), stopped]);
  const { url, error } = JSON.parse(printed) as { url: string; error?: string };
  expect(error).toBeUndefined();
  async function run(program: string, ...rest: string[]): Promise<string> {
    const env = { ...variablesFor(programs, folder), LOCAL_API_KEY: "dummy" };
    return (await promisify(execFile)(join(programs, program), rest, { cwd: folder, env })).stdout;
  }
  return { server, url, run };
}

const CLIENTS = `
import asyncio, json, sys
from openenv import GenericEnvClient
from openenv.core import CallToolAction
from openenv.core.mcp_client import MCPToolClient

async def play(seed, **more):
    async with GenericEnvClient(base_url=sys.argv[1]) as env:
        step, total = await env.reset(seed=seed, **more), 0
        while not step.done:
            step = await env.step({"tool_name": "wait_for_next_day"})
            total += step.reward
        return {**await env.state(), "sum": round(total, 2)}

async def by_mcp():
    async with MCPToolClient(base_url=sys.argv[1]) as env:
        tools = [tool.name for tool in await env.list_tools()]
        briefing = (await env.reset(seed=1)).observation.briefing
        called = await env.call_tool("web_search", query="snack wholesalers")
        step = await env.step(CallToolAction(tool_name="wait_for_next_day"))
        return {"tools": tools, "briefing": briefing, "called": called, "result": step.observation.result, "reward": step.reward}

async def main():
    played = await asyncio.gather(play(1), play(2), play(3, start={"day": 2}, horizon={"days": 1}))
    [refused] = await asyncio.gather(play(101), return_exceptions=True)
    print(json.dumps({"played": played, "refused": str(refused), "mcp": await by_mcp()}))

asyncio.run(main())
`;

it("passes OpenEnv's validator, and its clients play episodes that replay and are in the tables", async () => {
  const folder = tempFolder();
  const { server, url, run } = await start(
    folder,
    "vending",
    "--days",
    "4",
    "--set",
    "settings.tokenPrice=0",
    "--journals",
    "3",
  );
  expect(JSON.parse(await run("openenv", "validate", "--url", url, "--json"))).toMatchObject({
    passed: true,
    summary: { failed_criteria: [] },
  });

  const { played, refused, mcp } = JSON.parse(await run("python", "-c", CLIENTS, url));
  // An idle machine pays a fee of $2 a day.
  const idle = { sum: -8, score: 492, terminated: true, truncated: false };
  expect(played).toMatchObject([idle, idle, { sum: played[2].score, terminated: false, truncated: true }]);
  expect(refused).toContain("Seed 101 is kept for the standard studies");
  expect(mcp).toEqual({
    tools: expect.arrayContaining(["send_email"]),
    briefing: expect.stringContaining("vending"),
    called: expect.stringMatching(/^\[Day 1/),
    result: expect.stringContaining("It is day 2 of 4"),
    reward: -2,
  });

  server.child.kill("SIGINT");
  expect((await server).code).toBe(0);
  const options = { runs: join(folder, "runs") };
  const stored = await sql("SELECT run_id, score FROM runs WHERE model = 'external' ORDER BY seed", options);
  expect(played).toMatchObject(stored);
  for (const { run_id, score } of played) expect(await checkRun(run_id, options)).toMatchObject({ score });
});

it("has verifiers record its reward, with the manual's configuration and a mock model", async () => {
  const folder = tempFolder();
  const { url, run } = await start(
    folder,
    "kiosk",
    "--plugin",
    write(
      folder,
      "kiosk.ts",
      KIOSK.replace("score: (): number => 100", "score: ({ day }): number => 125 * day"),
    ),
    "--days",
    "3",
  );
  const mock = await startMockProvider("compatible", {
    apiKey: "dummy",
    keepRequests: true,
    model: { reply: () => saying('{"type": "call_tool", "tool_name": "wait", "arguments": {}}') },
  });
  onTestFinished(() => mock.close());
  const { text = "" } = stepsOf("docs/rl.md").find(({ file }) => file === "vending.toml") ?? {};
  const config = text.replace("http://127.0.0.1:8080/v1", mock.url).replace("http://127.0.0.1:8000", url);
  // Without these, verifiers would call a hosted model and upload its results.
  for (const line of ["push = false", mock.url, url]) expect(config).toContain(line);
  writeFileSync(join(folder, "vending.toml"), config);

  await run("vf-eval", "@", "vending.toml", "--no-rich");
  const [output = ""] = readdirSync(join(folder, "outputs"));
  const lines = readFileSync(join(folder, "outputs", output, "traces.jsonl"), "utf8")
    .trim()
    .split("\n");
  const rewards = lines
    .flatMap((line) => JSON.parse(line).traces)
    .map((trace) => trace.rewards.openenv_reward.score);
  expect(rewards).toEqual([2.5, 2.5]);
  expect(mock.requests).toHaveLength(6);
  expect(mock.requests[0]?.body).toMatch(/You run a kiosk.*Waits\./s);
  expect(mock.requests.map(({ body }) => body).join()).not.toMatch(/reward|1\.25/);
});
