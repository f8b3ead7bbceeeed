/* The recording proxy. It passes a harness's requests on to the provider unchanged, and journals each call. */
import type { IncomingMessage, ServerResponse } from "node:http";
import {
  BadInput,
  headOf,
  type Model,
  messageOf,
  type Relay,
  type RelayedRequest,
  type RelayedResponse,
} from "@longhaul/core";
import { type WireReply, wireReplyOf } from "@longhaul/interchange/wire";
import { wallNow, wallSince } from "@longhaul/runtime";
import { bytesIn, checkOrigin, checkToken, jsonOf, sendJson, statusOf } from "../loopback.ts";
import { type Admitted, admit, FREE_PATHS, idOf, MOST_REQUEST_MB, pathOf } from "./admission.ts";

/** One call that has been passed on and answered. */
export interface FinishedCall {
  readonly request: Admitted;
  readonly reply: WireReply;
  /** The text of a response from which no reply could be read. It stands in for one in an estimate of the cost. */
  readonly unread?: string;
  readonly retries?: RelayedResponse["retries"];
  readonly wall: { readonly at: string; readonly ms: number };
}

/** The run's permission for one model call of a harness. */
export interface CallPermit {
  /** The signal aborts when the run stops. */
  readonly signal: AbortSignal;
  mayRetry(): Promise<boolean>;
  /** Resolves once the call is in the journal. */
  record(call: FinishedCall): Promise<void>;
  /** Pauses the run, for a fault that is not the harness's. */
  fail(message: string): void;
  release(): void;
}

export interface ProxyOwner {
  readonly models: ReadonlyArray<Model>;
  /** Waits until the harness may call its model. Gives undefined if it is to be stopped instead. */
  permit(): Promise<CallPermit | undefined>;
  warn(message: string): void;
  /** This is told why a request came to nothing. */
  onRefusal(message: string): void;
}

/** The harness's headers that go on to the provider. Those left out carry its token, or describe its connection to the proxy. */
const PASSED_HEADERS =
  /^(?:content-type|accept|user-agent|anthropic-.*|openai-beta|x-(?!api-key).*|originator|(?:session|thread)[-_]id)$/;
const RETURNED_HEADERS = /^(?:content-type|(?:x-)?request-id|retry-after.*|x-should-retry|x-codex-.*)$/;
/** The events with which the three protocols end a reply. A harness may go on as soon as it has one. */
const LAST_EVENT = /\[DONE\]|"response\.(?:completed|incomplete)"|"message_stop"/;
/** A reply that breaks off is asked for only this many times, since each attempt may be billed. */
const MOST_ATTEMPTS = 3;
const LONGEST_ERROR = 500;

export function proxyEndpoint(
  owner: ProxyOwner,
  token: string,
): (request: IncomingMessage, response: ServerResponse) => void {
  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    checkOrigin(request);
    const { "x-api-key": key, authorization } = request.headers;
    checkToken(
      { headers: { authorization: key === undefined ? authorization : `Bearer ${String(key)}` } },
      token,
    );
    if (request.method === "GET" && /^\/v1\/models(?:\?|$)/.test(request.url ?? "")) {
      const data = owner.models.map((model) => ({ id: idOf(model), object: "model" }));
      return sendJson(response, 200, { object: "list", data });
    }
    const path = pathOf(request);
    const body = await bytesIn(request, MOST_REQUEST_MB);
    const admitted = admit(jsonOf(body), owner.models);
    // A harness that gets no permit is about to be ended. An error would only make it act on a fault that is not its own.
    const permit = await owner.permit();
    if (!permit) return;
    const sent = { path, body, headers: picked(request.headers, PASSED_HEADERS) };
    try {
      for (let attempts = 1; !response.destroyed; attempts++) {
        if ((await relay(admitted, sent, response, permit)) !== "again") return;
        if (attempts === MOST_ATTEMPTS || !(await permit.mayRetry()))
          return permit.fail(
            `${admitted.model.name}: ${attempts} replies in a row broke off. Resume when its server is well again.`,
          );
      }
    } finally {
      permit.release();
    }
  }

  /** Gives `again` for a reply that broke off before the harness had any of it. */
  async function relay(
    request: Admitted,
    sent: RelayedRequest,
    response: ServerResponse,
    permit: CallPermit,
  ): Promise<"again" | undefined> {
    const start = wallNow();
    const record = (reply: WireReply, more: Partial<FinishedCall> = {}): Promise<void> =>
      permit.record({ request, reply, ...more, wall: wallSince(start) });
    let answered: RelayedResponse;
    try {
      answered = await (request.model.relay as Relay).send(sent, {
        signal: permit.signal,
        warn: (message) => owner.warn(message),
        // A harness that has given up asks again by itself.
        mayRetry: async () => !response.destroyed && (await permit.mayRetry()),
        onSilence: () => record({ ...wireReplyOf(""), finishReason: "timed-out" }),
      });
    } catch (cause) {
      if (!response.destroyed) permit.fail(`${request.model.name}: ${messageOf(cause)}`);
      return undefined;
    }

    const { text, withheld, isWhole } = await passOn(answered, response);
    const isCall = answered.status < 300 && !FREE_PATHS.includes(sent.path.split("?")[0] as string);
    const reply = wireReplyOf(isCall ? text : "");
    const error = answered.status < 300 ? reply.error : `HTTP ${answered.status}: ${text}`;
    if (error !== undefined) owner.onRefusal(headOf(error, LONGEST_ERROR));
    const hasBrokenOff = isCall && (!isWhole || reply.isCut);
    const isRead = reply.usage !== undefined || reply.parts.length > 0;
    // Only an error that came before the model wrote anything is known not to be billed.
    if (isCall && (isRead || error === undefined))
      await record(hasBrokenOff ? { ...reply, finishReason: "broke-off" } : reply, {
        retries: answered.retries,
        ...(!isRead && { unread: text }),
      });
    if (hasBrokenOff && !response.headersSent) return "again";
    if (isWhole) withHeadersSent(response, answered).end(withheld);
    else response.destroy();
    return undefined;
  }

  return (request, response) =>
    void answer(request, response).catch((cause: unknown) => {
      const status = cause instanceof BadInput ? 400 : statusOf(cause);
      const message = messageOf(cause);
      if (status !== 404) owner.onRefusal(message);
      if (response.headersSent) response.destroy();
      else sendJson(response, status, { type: "error", error: { type: "invalid_request_error", message } });
    });
}

/**
 * Streams a response to the harness, but for its end, which must wait until the call is journaled and counted. It is
 * read to its end even if the harness has gone, since only the end says what the call cost.
 */
async function passOn(
  answered: RelayedResponse,
  response: ServerResponse,
): Promise<{ text: string; withheld: Buffer; isWhole: boolean }> {
  const { headers, body } = answered;
  const chunks: Buffer[] = [];
  let [passed, isWhole] = [0, true];
  let isStreaming = /event-stream/.test(headers["content-type"] ?? "");
  try {
    for await (const chunk of body) {
      const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
      chunks.push(bytes);
      isStreaming &&= !LAST_EVENT.test(bytes.toString("latin1"));
      if (!isStreaming) continue;
      withHeadersSent(response, answered).write(bytes);
      passed++;
    }
  } catch {
    isWhole = false;
  }
  return { text: Buffer.concat(chunks).toString(), withheld: Buffer.concat(chunks.slice(passed)), isWhole };
}

function withHeadersSent(response: ServerResponse, { status, headers }: RelayedResponse): ServerResponse {
  return response.headersSent ? response : response.writeHead(status, picked(headers, RETURNED_HEADERS));
}

function picked(headers: IncomingMessage["headers"], names: RegExp): Record<string, string> {
  const kept = Object.entries(headers).filter(([name]) => names.test(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
}
