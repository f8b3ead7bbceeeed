/** Serves a business to reinforcement-learning trainers, by OpenEnv's protocol. */
import { once, setMaxListeners } from "node:events";
import { createServer, type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { messageOf } from "@longhaul/core";
import type { GameInput, Host } from "@longhaul/runtime";
import { checkOrigin, HOST, jsonIn, listen, Refused, sendJson, statusOf } from "../loopback.ts";
import { documentsFor } from "./documents.ts";
import { Episodes } from "./episodes.ts";
import type { EnvironmentServer, OpenEnvOptions } from "./options.ts";
import { answerRpc } from "./rpc.ts";
import { Sockets } from "./sockets.ts";

export type { EnvironmentServer, OpenEnvOptions } from "./options.ts";

const USUAL_PORT = 8000;
/** A client may have an HTTP connection beside its WebSocket, and some clients have no episode yet. */
const CONNECTIONS = { forEachEpisode: 4, more: 256 };
/** The system then probes a silent connection, and so finds one whose far end has gone without a word. */
const KEEP_ALIVE_MS = 60_000;

/** Rejects with `BadInput`, before it listens, for a configuration that cannot be served. */
export async function startOpenEnv(
  input: GameInput,
  options: OpenEnvOptions,
  given: Host,
): Promise<EnvironmentServer> {
  const closing = new AbortController();
  // Each episode that awaits another model listens to the signal, which would set off Node's warning of a leak.
  setMaxListeners(0, closing.signal);
  const host = { ...given, signal: closing.signal };
  const episodes = await Episodes.of(input, options, host);
  const sockets = new Sockets(episodes, host.warn);
  const documents = documentsFor(episodes.environment, host.version);

  async function answer(request: IncomingMessage): Promise<object> {
    checkOrigin(request);
    const [path = ""] = (request.url ?? "").split("?");
    const document = documents.get(path);
    if (!document && path !== "/mcp")
      throw new Refused(404, "Nothing is here. Episodes are played over a WebSocket, at /ws.");
    const method = document ? "GET" : "POST";
    if (request.method !== method) throw new Refused(405, `${path} takes only ${method}.`);
    return document ?? answerRpc(await jsonIn(request), sockets);
  }

  const http = createServer(
    { keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS },
    (request, response) => {
      answer(request).then(
        (body) => sendJson(response, 200, body),
        (cause: unknown) => sendJson(response, statusOf(cause), { detail: messageOf(cause) }),
      );
    },
  );
  http.maxConnections = CONNECTIONS.forEachEpisode * episodes.most + CONNECTIONS.more;
  http.on("upgrade", (request, connection, head) => {
    try {
      // A browser lets any page open a WebSocket to any host, so this check is all that keeps other sites out.
      checkOrigin(request);
      const [path, query] = (request.url ?? "").split("?");
      if (path !== "/ws") throw new Refused(404, "The WebSocket is at /ws.");
      sockets.accept(request, connection, head, new URLSearchParams(query).get("session_id"));
    } catch (cause) {
      refuseUpgrade(connection, cause);
    }
  });

  const port = await listen(http, options.port ?? USUAL_PORT).catch((cause: unknown) => {
    episodes.close();
    throw cause;
  });
  return {
    url: `http://${HOST}:${port}`,
    async close() {
      if (closing.signal.aborted) return;
      closing.abort();
      const closed = once(http.close(), "close");
      http.closeAllConnections();
      await Promise.all([sockets.closeAll(), closed]);
      episodes.close();
    },
  };
}

function refuseUpgrade(connection: Duplex, cause: unknown): void {
  const status = statusOf(cause);
  connection.on("error", () => {});
  connection.end(
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n${messageOf(cause)}`,
    () => connection.destroy(),
  );
}
