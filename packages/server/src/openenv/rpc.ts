/**
 * OpenEnv's own dialect of MCP, which its `MCPToolClient` speaks. That client asks for a session's id here, opens the
 * WebSocket with it, and then calls tools by either way.
 */
import { BadInput, quote } from "@longhaul/core";
import { isDeeperThan, MOST_DEPTH, TOO_DEEP } from "@longhaul/journal";
import * as Predicate from "effect/Predicate";
import { newToken } from "../loopback.ts";
import type { Client } from "./client.ts";
import { ClientError, errorFor } from "./errors.ts";

/** These are JSON-RPC's codes. */
const CODES = { invalidRequest: -32_600, unknownMethod: -32_601, invalidParams: -32_602, server: -32_000 };

export interface Sessions {
  /** Finds the client whose WebSocket is open under an id. */
  find(id: unknown): Client | undefined;
  close(id: unknown): void;
  /** A client with no episode, which has the tools that episodes open with. */
  readonly newcomer: Client;
  readonly warn: ((message: string) => void) | undefined;
}

type Method = (params: Readonly<Record<string, unknown>>, sessions: Sessions) => object | Promise<object>;

const METHODS = new Map<unknown, Method>([
  // Nothing is kept until a WebSocket is opened with the id, so an id that is never used costs nothing.
  ["openenv/session/create", () => ({ session_id: newToken() })],
  [
    "openenv/session/close",
    ({ session_id }, sessions) => {
      sessions.close(session_id);
      return { session_id, closed: true };
    },
  ],
  [
    "tools/list",
    ({ session_id }, sessions) => ({
      tools: (sessions.find(session_id) ?? sessions.newcomer).tools.map(
        ({ name, description, parameters }) => ({
          name,
          description,
          inputSchema: parameters,
        }),
      ),
    }),
  ],
  ["tools/call", callTool],
]);

export async function answerRpc(request: unknown, sessions: Sessions): Promise<object> {
  const { jsonrpc, id: given, method, params = {} } = Predicate.isObject(request) ? request : {};
  const id = Predicate.isString(given) || Predicate.isNumber(given) ? given : null;
  const failure = (code: number, message: string): object => ({
    jsonrpc: "2.0",
    id,
    error: { code, message },
  });
  if (isDeeperThan(request, MOST_DEPTH)) return failure(CODES.invalidRequest, TOO_DEEP);
  if (jsonrpc !== "2.0" || !Predicate.isObject(params))
    return failure(CODES.invalidRequest, "That is not a request of JSON-RPC 2.0.");
  const answer = METHODS.get(method);
  if (!answer)
    return failure(
      CODES.unknownMethod,
      `The methods are ${[...METHODS.keys()].join(", ")}, and not ${quote(method ?? null)}. For any other MCP client, use: longhaul mcp`,
    );
  try {
    return { jsonrpc: "2.0", id, result: await answer(params, sessions) };
  } catch (cause) {
    const { code, message } = errorFor(cause, sessions.warn);
    return failure(code === "VALIDATION_ERROR" ? CODES.invalidParams : CODES.server, message);
  }
}

async function callTool(params: Readonly<Record<string, unknown>>, sessions: Sessions): Promise<object> {
  const { session_id: id, name, arguments: args } = params;
  const client = sessions.find(id);
  if (!client) throw new BadInput({ message: 'No WebSocket is open with that "session_id".' });
  if (!Predicate.isString(name)) throw new BadInput({ message: 'A call needs the "name" of a tool.' });
  if (client.isOverrun) throw new ClientError("CAPACITY_REACHED", "Await each answer before the next call.");
  const { result, ok } = (await client.inOrder(() => client.call(name, args))).observation;
  return { content: [{ type: "text", text: result }], isError: !ok, data: result };
}
