import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Usage } from "@longhaul/core";
import type { Fault } from "./faults.ts";
import type { ServiceOptions } from "./options.ts";
import { ENDPOINTS, type Protocol } from "./protocols.ts";
import { Service } from "./service.ts";
import { json, type Outgoing } from "./wire.ts";

export interface MockProviderOptions extends Partial<ServiceOptions> {
  readonly latencyMs?: number | (() => number);
  /** Requests are numbered from 1. */
  readonly fault?: (requestNumber: number) => Fault | undefined;
  /** Off by default, as a year of bodies is hundreds of megabytes. */
  readonly keepRequests?: boolean;
}

export interface MockRequest {
  /** 0 until the headers are sent, and for ever if they never are. */
  status: number;
  /** Only for a reply that was sent to its end. */
  usage?: Usage;
  /** Only where the protocol reports it. */
  costUsd?: number;
  body?: string;
}

export interface MockProvider {
  /** The base URL, on loopback. */
  readonly url: string;
  /** The variables that point Longhaul at this mock. */
  readonly env: Readonly<Record<string, string>>;
  /** The name of a model with the strictest rules. Requests may name any other. */
  readonly model: string;
  readonly requests: ReadonlyArray<Readonly<MockRequest>>;
  /** Why each invalid request was refused. Faults, wrong keys and overflow are not among them. */
  readonly rejections: ReadonlyArray<string>;
  readonly peakConcurrency: number;
  close(): Promise<void>;
}

/** Starts a server that speaks a provider's protocol and refuses what the real service would. */
export async function startMockProvider(
  protocol: Protocol,
  options: MockProviderOptions = {},
): Promise<MockProvider> {
  const endpoint = ENDPOINTS[protocol];
  const {
    model = { reply: () => ({ parts: [{ type: "text", text: "OK." }] }) },
    apiKey = `sk-mock-${protocol}-7f3a9c1e5b2d8046`,
    reasoning = true,
    contextWindow = 1_000_000,
    reportedShare = 1,
    latencyMs = 0,
  } = options;
  const service = new Service(endpoint, {
    ...options,
    model,
    apiKey,
    reasoning,
    contextWindow,
    reportedShare,
  });
  const requests: MockRequest[] = [];
  const rejections: string[] = [];
  let concurrency = 0;
  let peakConcurrency = 0;

  async function exchange(request: IncomingMessage, response: ServerResponse, entry: MockRequest) {
    const fault = options.fault?.(requests.length);
    const closed = new AbortController();
    response.once("close", () => closed.abort());
    const text = await readText(request);
    if (options.keepRequests) entry.body = text;
    const waitMs = typeof latencyMs === "number" ? latencyMs : latencyMs();
    // Unreferenced, so that a closed mock does not keep the process alive.
    if (waitMs > 0) await sleep(waitMs, undefined, { ref: false });
    if (fault === "disconnect") return void response.destroy();
    const [path = ""] = (request.url ?? "").split("?");
    const { outgoing, rejection, ...bill } = await service.serve(
      { path, headers: request.headers, text, signal: closed.signal },
      fault,
    );
    if (rejection !== undefined) rejections.push(rejection);
    Object.assign(entry, bill);
    send(response, outgoing, entry);
  }

  const server = createServer((request, response) => {
    const entry: MockRequest = { status: 0 };
    requests.push(entry);
    peakConcurrency = Math.max(peakConcurrency, ++concurrency);
    response.once("close", () => concurrency--);
    exchange(request, response, entry).catch((error: unknown) => {
      if (response.destroyed) return;
      send(response, json(500, { error: { message: `The mock failed: ${String(error)}` } }), entry);
    });
  });
  // An idle socket that closed just as a client reused it would be a fault that nobody asked for.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${endpoint.basePath}`;

  return {
    url,
    env: { [`${endpoint.envPrefix}_BASE_URL`]: url, [`${endpoint.envPrefix}_API_KEY`]: apiKey },
    model: endpoint.defaultModel,
    requests,
    rejections,
    get peakConcurrency() {
      return peakConcurrency;
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function readText(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of request) chunks.push(chunk as Buffer);
  return Buffer.concat(chunks).toString();
}

function send(response: ServerResponse, outgoing: Outgoing, entry: MockRequest): void {
  const { status, headers, chunks, stalls } = outgoing;
  entry.status = status;
  response.writeHead(status, { "content-type": "application/json", ...headers });
  const bytes = Buffer.concat(
    chunks.map((chunk) => (typeof chunk === "string" ? Buffer.from(chunk) : chunk)),
  );
  if (stalls) response.write(bytes);
  else response.end(bytes);
}
