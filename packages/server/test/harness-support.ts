import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { type Model, type ModelRequest, type RunInput, run, sql, sum, visibleText } from "longhaul";
import {
  type MockProvider,
  type MockProviderOptions,
  type Protocol,
  startMockProvider,
} from "longhaul/testkit";
import { onTestFinished, vi } from "vitest";
import { pathOf } from "../../longhaul/test/servers.ts";
import { stall } from "../../longhaul/test/stall.ts";
import { calling, saying, tempFolder } from "../../longhaul/test/support.ts";

export const PRICE = { input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5 };

/** Starts a strict mock with this model behind it, and points Longhaul at it. */
export async function provider(
  protocol: Protocol,
  reply: Model["reply"],
  options: MockProviderOptions = {},
): Promise<MockProvider> {
  const mock = await startMockProvider(protocol, { model: { reply }, reasoning: false, ...options });
  onTestFinished(() => mock.close());
  for (const [name, value] of Object.entries(mock.env)) vi.stubEnv(name, value);
  return mock;
}

/** What the mock would charge at `PRICE`, by its own counts. */
export function billOf({ requests }: MockProvider): number {
  return sum(requests, ({ usage }) => {
    const { inputTokens = 0, outputTokens = 0, cachedTokens = 0, cacheWriteTokens = 0 } = usage ?? {};
    const fresh = inputTokens - cachedTokens - cacheWriteTokens;
    return (2 * fresh + 10 * outputTokens + 0.2 * cachedTokens + 2.5 * cacheWriteTokens) / 1e6;
  });
}

export function toy(options: object = {}): { name: string; command: string[] } {
  const argument = JSON.stringify({ api: "responses", ...options });
  return {
    name: "toy",
    command: [process.execPath, pathOf("packages/server/test/toy-harness.js"), argument],
  };
}

/** A shell script as a harness. `move TOOL [JSON]` makes a call, and `ask JSON` a model call. */
export function shell(script: string): { name: string; command: string[] } {
  const helpers = `
    post() { curl -s -H "authorization: Bearer $2" -H 'accept: application/json, text/event-stream' -H 'content-type: application/json' -d "$3" "$1"; }
    move() { post "$LONGHAUL_MCP_URL" "$LONGHAUL_MCP_TOKEN" '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"'$1'","arguments":'"\${2:-{\\}}"'}}'; }
    ask() { post "$OPENAI_BASE_URL/responses" "$OPENAI_API_KEY" "$1"; }
  `;
  return { name: "shell", command: ["sh", "-c", helpers + script] };
}

/** Installs a real harness, and gives a PATH that has it. */
export function pathWith(service: "codex" | "openai-agents"): string {
  const folder = execFileSync(pathOf(`scripts/services/${service}.sh`), { encoding: "utf8" }).trim();
  return `${folder}:${process.env.PATH}`;
}

/** How many of this machine's processes have the text in their command line. */
export function processesWith(text: string): number {
  return readdirSync("/proc").filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(text);
    } catch {
      return false;
    }
  }).length;
}

export const GPT = "openai/gpt-5";

export function setUp(environment = stall) {
  const warnings: string[] = [];
  const plugins = [{ name: "test", environments: [environment] }];
  const options = { runs: tempFolder(), plugins, warn: (warning: string) => void warnings.push(warning) };
  return {
    options,
    warnings,
    play: (config: Partial<RunInput>) =>
      run(
        { environment: "stall", model: GPT, price: PRICE, harness: toy(), ...config },
        { ...options, id: "h" },
      ),
    rows: (query: string) => sql(query, options),
  };
}

export const lastText = ({ messages }: ModelRequest): string => visibleText(messages.at(-1)!);
export const wholeText = ({ messages }: ModelRequest): string => messages.map(visibleText).join("\n");

/** Buys and waits in one reply, with a few words. It summarises when it is asked to. */
export function trader(request: ModelRequest) {
  if (request.tools.length === 0) return saying("So far, trade has been steady.");
  const { parts } = calling(["buy", { units: 2 }], ["wait"]);
  return { parts: [{ type: "text" as const, text: `Café day ${request.messages.length}.` }, ...parts] };
}
