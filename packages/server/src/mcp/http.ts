import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { BadInput, messageOf } from "@longhaul/core";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { checkOrigin, checkToken, HOST, jsonIn, listen, newToken, Refused } from "../loopback.ts";
import { serverFor } from "./server.ts";
import type { SharedGame } from "./shared-game.ts";

const PATH = "/mcp";
/** JSON-RPC's code for an error that a server defines. */
const SERVER_ERROR = -32_000;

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
  const url = `http://${HOST}:${await listen(http, port)}${PATH}`;
  const opening = openSharedGame();
  http.on("request", (request, response) => {
    answer(request, response, token, opening).catch((cause: unknown) => refuse(response, cause));
  });
  try {
    return { url, token, sharedGame: await opening, close };
  } catch (cause) {
    close();
    throw cause;
  }
}

/** Answers one request. The run is the only state, so a client outlives a restart of the server. */
async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  token: string,
  sharedGame: Promise<SharedGame>,
): Promise<void> {
  checkOrigin(request);
  checkToken(request, token);
  if (request.url?.split("?")[0] !== PATH) throw new Refused(404, `The server is at ${PATH}.`);
  if (request.method !== "POST") throw new Refused(405, "Only POST is served.");
  const body = await jsonIn(request);
  const server = serverFor(await sharedGame);
  const transport = new StreamableHTTPServerTransport();
  response.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, body);
}

function refuse(response: ServerResponse, cause: unknown): void {
  if (response.headersSent) return void response.destroy();
  const status = cause instanceof Refused ? cause.status : 500;
  response
    .writeHead(status, {
      "content-type": "application/json",
      ...(status === 401 && { "www-authenticate": "Bearer" }),
      ...(status === 405 && { allow: "POST" }),
    })
    .end(
      JSON.stringify({ jsonrpc: "2.0", id: null, error: { code: SERVER_ERROR, message: messageOf(cause) } }),
    );
}
