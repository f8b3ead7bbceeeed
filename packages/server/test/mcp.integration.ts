import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, it, vi } from "vitest";
import { pathOf } from "../../longhaul/test/servers.ts";
import { cli, tempFolder } from "../../longhaul/test/support.ts";
import { type Connection, connect, overHttp } from "./mcp-support.ts";

const ARGS = ["mcp", "vending", "--id", "mine", "--days", "10", "--player", "sdk"];
const TURNS = `SELECT model, status, days, count(*) AS turns, count(context_tokens) + count(context_limit) + count(fill) + count(saturation) AS known
  FROM runs JOIN (SELECT run_id, context_tokens, context_limit, fill, saturation FROM turns) USING (run_id) GROUP BY ALL`;

/** Gives the last result. */
async function playFiveDays({ call }: Connection): Promise<string> {
  let last = "";
  for (let day = 0; day < 5; day++) {
    expect((await call("get_balance_and_transactions")).isError).toBe(false);
    last = (await call("wait_for_next_day")).text;
  }
  return last;
}

async function playTenDays(folder: string, reconnect: () => Promise<Connection>): Promise<void> {
  const first = await reconnect();
  expect(await first.toolNames()).toContain("send_email");
  const latest = await playFiveDays(first);
  expect(latest).toContain("It is day 6 of 10");
  await first.client.close();

  const second = await reconnect();
  expect((await second.call("longhaul_briefing")).text).toContain(latest);
  expect(await playFiveDays(second)).toContain("The run has ended");

  const { stdout } = await cli(folder, "sql", TURNS, "--format", "json");
  expect(JSON.parse(stdout)).toEqual([
    { model: "external/sdk", status: "finished", days: 10, turns: 20, known: 0 },
  ]);
  expect(await cli(folder, "check", "run", "mine")).toMatchObject({ code: 0 });
}

it("the official client plays ten days over stdio, in two processes, with only protocol on stdout", async () => {
  const cwd = tempFolder();
  writeFileSync(join(cwd, "noisy.js"), 'console.log("Loaded.");\nexport default { name: "noisy" };\n');
  const args = [pathOf("bin/longhaul.js"), ...ARGS, "--plugin", "noisy.js"];
  const onerror = vi.fn();
  await playTenDays(cwd, () => {
    const transport = new StdioClientTransport({ command: process.execPath, args, cwd, stderr: "ignore" });
    return connect(Object.assign(transport, { onerror }));
  });
  expect(onerror).not.toHaveBeenCalled();
});

it("the official client plays ten days over HTTP, across a server that is killed", async () => {
  const folder = tempFolder();
  let server: ReturnType<typeof cli> | undefined;
  await playTenDays(folder, async () => {
    if (server) {
      server.child.kill("SIGKILL");
      await server;
      vi.stubEnv("LONGHAUL_MCP_TOKEN", "a-token-of-my-own");
    }
    server = cli(folder, ...ARGS, "--port", "0");
    let log = "";
    server.child.stderr?.on("data", (text: string) => (log += text));
    const exit = server.then(({ stderr }) => new Error(stderr));
    while (!log.includes("Bearer")) {
      const outcome = await Promise.race([once(server.child.stderr!, "data"), exit]);
      if (outcome instanceof Error) throw outcome;
    }
    const [, url = "", printed = ""] = /URL: (\S+)\nAuthorization: Bearer (\S+)/.exec(log) ?? [];
    expect(log).not.toContain("my-own");
    return connect(overHttp(url, process.env.LONGHAUL_MCP_TOKEN ?? printed));
  }).finally(() => vi.unstubAllEnvs());
});

it("the stdio server leaves when its input closes", async () => {
  const server = cli(tempFolder(), "mcp", "vending-arena", "--seat", "birch");
  server.child.stdin?.end();
  expect(await server).toMatchObject({ code: 0, stdout: "" });
});
