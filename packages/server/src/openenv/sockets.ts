/** The WebSockets over which episodes are played, with one client on each. */
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { MOST_MESSAGE_MB, Refused } from "../loopback.ts";
import { Client } from "./client.ts";
import type { Episodes } from "./episodes.ts";
import { errorFor } from "./errors.ts";
import type { Sessions } from "./rpc.ts";

/** This is the WebSocket protocol's code for a client that breaks a server's rules. */
const POLICY_VIOLATION = 1008;

export class Sockets implements Sessions {
  readonly newcomer: Client;
  readonly warn: Sessions["warn"];
  readonly #episodes: Episodes;
  readonly #server = new WebSocketServer({
    noServer: true,
    maxPayload: MOST_MESSAGE_MB << 20,
    clientTracking: false,
  });
  /** A socket is here under its session's id, or under itself if it has none, until its episode is freed. */
  readonly #open = new Map<unknown, { socket: WebSocket; client: Client; freed: Promise<void> }>();

  constructor(episodes: Episodes, warn: Sessions["warn"]) {
    this.#episodes = episodes;
    this.newcomer = new Client(episodes);
    this.warn = warn;
  }

  find(id: unknown): Client | undefined {
    return this.#open.get(id)?.client;
  }

  close(id: unknown): void {
    this.#open.get(id)?.socket.close();
  }

  /** Resolves once no episode is in the middle of a move. */
  async closeAll(): Promise<void> {
    const all = [...this.#open.values()];
    for (const { socket } of all) socket.terminate();
    await Promise.all(all.map(({ freed }) => freed));
  }

  /** Takes over a connection that has asked to become a WebSocket. */
  accept(request: IncomingMessage, connection: Duplex, head: Buffer, sessionId: string | null): void {
    if (this.#open.has(sessionId)) throw new Refused(409, "That session has a WebSocket already.");
    this.#server.handleUpgrade(request, connection, head, (socket) => {
      const [id, client] = [sessionId ?? socket, new Client(this.#episodes)];
      const freed = new Promise((resolve) => socket.once("close", resolve))
        .then(() => client.leave())
        .then(() => void this.#open.delete(id));
      this.#open.set(id, { socket, client, freed });
      // The library has closed the socket by then, with a code that says why, as for an oversized message.
      socket.on("error", () => {});
      socket.on("message", (data: Buffer) => {
        if (client.isOverrun) socket.close(POLICY_VIOLATION, "Await each answer before the next message.");
        else client.inOrder(() => this.#answer(socket, client, data.toString())).catch(() => {});
      });
    });
  }

  /** Resolves once the answer has left, so that a client which reads nothing cannot pile answers up. */
  async #answer(socket: WebSocket, client: Client, written: string): Promise<void> {
    const answer = await client
      .answer(written)
      .catch((cause: unknown) => ({ type: "error", data: errorFor(cause, this.warn) }));
    if (answer) await new Promise((resolve) => socket.send(JSON.stringify(answer), resolve));
    else socket.close();
  }
}
