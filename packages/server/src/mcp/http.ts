import { createServer } from "node:http";
import { BadInput } from "@longhaul/core";
import { HOST, listen, newToken } from "../loopback.ts";
import { MCP_PATH, mcpEndpoint } from "./endpoint.ts";
import type { SharedGame } from "./shared-game.ts";

export interface McpHttpServer {
  readonly url: string;
  readonly token: string;
  readonly sharedGame: SharedGame;
  close(): void;
}

/**
 * Serves a game over HTTP. The game is opened only once the port is bound, so that a busy port leaves no run
 * behind.
 */
export async function serveHttp(
  openSharedGame: () => Promise<SharedGame>,
  { port, token = newToken() }: { readonly port: number; readonly token?: string | undefined },
): Promise<McpHttpServer> {
  if (!/^[!-~]{16,}$/.test(token))
    throw new BadInput({
      message: "LONGHAUL_MCP_TOKEN must be at least 16 ASCII characters, without spaces.",
    });
  const http = createServer();
  const close = (): void => http.close().closeAllConnections();
  const url = `http://${HOST}:${await listen(http, port)}${MCP_PATH}`;
  const opening = openSharedGame();
  http.on("request", mcpEndpoint(opening, token));
  try {
    return { url, token, sharedGame: await opening, close };
  } catch (cause) {
    close();
    throw cause;
  }
}
