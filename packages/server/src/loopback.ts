/**
 * The servers make these checks on a request, so that neither a web page nor another user can drive them.
 */
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { BadInput, integer, messageOf } from "@longhaul/core";
import { decode } from "@longhaul/runtime";

export const HOST = "127.0.0.1";
/** The size limit of a request or a WebSocket message. Only a harness's proxy takes more. */
export const MOST_MESSAGE_MB = 1;

export class Refused extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Gives the status with which to answer a request that has failed. */
export function statusOf(cause: unknown): number {
  return cause instanceof Refused ? cause.status : 500;
}

export function sendJson(
  response: ServerResponse,
  status: number,
  body: object,
  headers: Readonly<Record<string, string>> = {},
): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export function newToken(): string {
  return randomBytes(24).toString("base64url");
}

/** Starts listening and gives the port. A wanted port of 0 means any free one. Rejects with `BadInput`. */
export async function listen(server: Server, wanted: number): Promise<number> {
  const { port } = decode({ port: integer(0, 65_535) }, { port: wanted }, { noun: "option" });
  await once(server.listen(port, HOST), "listening").catch((cause: NodeJS.ErrnoException) => {
    const problem = cause.code === "EADDRINUSE" ? "is in use" : `cannot be used (${messageOf(cause)})`;
    throw new BadInput({
      message: `Port ${port} ${problem}. Choose another with --port, or 0 for any that is free.`,
    });
  });
  return (server.address() as AddressInfo).port;
}

/**
 * Refuses a request from another site. A page elsewhere can point its own name at loopback, but cannot hide
 * that name. Any port is accepted, so that tunnels work.
 */
export function checkOrigin({ headers: { host = "", origin } }: IncomingMessage): void {
  if (!/^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i.test(host))
    throw new Refused(403, "That Host is not this machine.");
  if (origin !== undefined && origin.toLowerCase() !== `http://${host.toLowerCase()}`)
    throw new Refused(403, "That Origin is another site.");
}

export function checkToken({ headers }: Pick<IncomingMessage, "headers">, token: string): void {
  const [given, wanted] = [Buffer.from(headers.authorization ?? ""), Buffer.from(`Bearer ${token}`)];
  if (given.length !== wanted.length || !timingSafeEqual(given, wanted))
    throw new Refused(401, "This needs the token that the server printed when it started.");
}

export async function jsonIn(request: IncomingMessage): Promise<unknown> {
  return jsonOf(await bytesIn(request, MOST_MESSAGE_MB));
}

export async function bytesIn(request: IncomingMessage, mostMb: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > mostMb << 20) throw new Refused(413, `A request may be at most ${mostMb} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function jsonOf(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw new Refused(400, "The request is not JSON.");
  }
}
