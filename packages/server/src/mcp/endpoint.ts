import type { IncomingMessage, ServerResponse } from "node:http";
import { messageOf } from "@longhaul/core";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CancelledNotificationSchema, isJSONRPCRequest } from "@modelcontextprotocol/sdk/types.js";
import { checkOrigin, checkToken, jsonIn, Refused, sendJson, statusOf } from "../loopback.ts";
import { type Served, serverFor } from "./server.ts";

export const MCP_PATH = "/mcp";
/** JSON-RPC's code for an error that a server defines. */
const SERVER_ERROR = -32_000;

/** Answers MCP requests over HTTP. It keeps no session, so a client outlives a restart of the server. */
export function mcpEndpoint(
  served: Served | Promise<Served>,
  token: string,
): (request: IncomingMessage, response: ServerResponse) => void {
  /** The server of each request that is still open, by its id. A client cancels one by another request. */
  const open = new Map<string | number | undefined, ReturnType<typeof serverFor>>();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    checkOrigin(request);
    checkToken(request, token);
    if (request.url?.split("?")[0] !== MCP_PATH) throw new Refused(404, `The server is at ${MCP_PATH}.`);
    if (request.method !== "POST") throw new Refused(405, "Only POST is served.");
    const body = await jsonIn(request);
    const server = serverFor(await served);
    // Closing a server aborts the signal of its call, and ends its response.
    response.on("close", () => void server.close());
    if (isJSONRPCRequest(body)) {
      open.set(body.id, server);
      response.on("close", () => open.get(body.id) === server && open.delete(body.id));
    } else {
      const cancelled = CancelledNotificationSchema.safeParse(body).data;
      if (cancelled) await open.get(cancelled.params.requestId)?.close();
    }
    const transport = new StreamableHTTPServerTransport();
    await server.connect(transport);
    await transport.handleRequest(request, response, body);
  }

  return (request, response) =>
    void answer(request, response).catch((cause: unknown) => refuse(response, cause));
}

function refuse(response: ServerResponse, cause: unknown): void {
  if (response.headersSent) return void response.destroy();
  const status = statusOf(cause);
  const error = { code: SERVER_ERROR, message: messageOf(cause) };
  const headers = {
    ...(status === 401 && { "www-authenticate": "Bearer" }),
    ...(status === 405 && { allow: "POST" }),
  };
  sendJson(response, status, { jsonrpc: "2.0", id: null, error }, headers);
}
