import { Console } from "node:console";
import type { GameInput } from "@longhaul/runtime";
import { SharedGame, serveHttp, serveStdio } from "@longhaul/server/mcp";
import { open } from "../open.ts";
import { VERSION } from "../version.ts";
import { printJson, say } from "./output.ts";
import type { Shared } from "./root.ts";
import { configOf } from "./set.ts";
import { describeRun } from "./summary.ts";

interface McpFlags {
  readonly environment: string;
  readonly id: string | undefined;
  readonly seed: number | undefined;
  readonly days: number | undefined;
  readonly set: ReadonlyArray<string>;
  readonly seat: string | undefined;
  readonly player: string | undefined;
  readonly port: number | undefined;
}

/** Resolves once it is serving. Killing the process is safe at any moment, as for any run. */
export async function mcpCommand(
  { id, seat, player, port, ...flags }: McpFlags,
  shared: Shared,
): Promise<void> {
  // A plugin's console.log would land among the protocol's messages.
  globalThis.console = new Console(process.stderr);
  const config = configOf(flags) as unknown as GameInput;
  async function openSharedGame(): Promise<SharedGame> {
    const game = await open(config, { ...shared, id, seat, player });
    say(
      `Serving run ${game.id}.${id === undefined ? ` To go on with it after a restart, add --id ${game.id}` : ""}`,
    );
    const onHalt = (): void => say(describeRun(game.summary, shared));
    if (game.summary.status !== "running") onHalt();
    return new SharedGame(game, { version: VERSION, onHalt, warn: shared.warn });
  }
  if (port === undefined) return serveStdio(await openSharedGame());

  const given = process.env.LONGHAUL_MCP_TOKEN;
  const { url, token, sharedGame } = await serveHttp(openSharedGame, { port, token: given });
  say(`URL: ${url}\nAuthorization: Bearer ${given === undefined ? token : "$LONGHAUL_MCP_TOKEN"}`);
  if (shared.json) printJson({ id: sharedGame.id, url });
}
