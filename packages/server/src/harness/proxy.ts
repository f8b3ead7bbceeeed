/* The recording proxy. It passes a harness's requests on to the provider unchanged, and journals each call. */
import type { IncomingMessage, ServerResponse } from "node:http";
import { BadInput, headOf, type Model, messageOf, type Relay, type RelayedResponse } from "@longhaul/core";
import { type WireReply, wireReplyOf } from "@longhaul/interchange/wire";
import { wallNow } from "@longhaul/runtime";
import { bytesIn, checkOrigin, checkToken, jsonOf, Refused } from "../loopback.ts";
import { type Admitted, admit, FREE_PATHS, idOf, MOST_REQUEST_MB, pathOf } from "./admission.ts";

/** One call that has been passed on and answered. */
export interface FinishedCall {
  readonly request: Admitted;
  readonly reply: WireReply;
  readonly wall: { readonly at: string; readonly ms: number };
}

/** The leave to make one model call. */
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

/** The rest are about the connection or the signing in, or say how a body that has been read was packed. */
const PASSED_HEADERS =
  /^(?:content-type|accept|user-agent|anthropic-.*|openai-beta|x-(?!api-key).*|originator|(?:session|thread)[-_]id)$/;
const RETURNED_HEADERS = /^(?:content-type|(?:x-)?request-id|retry-after.*|x-should-retry|x-codex-.*)$/;
/** The events with which the three protocols end a reply. A harness may go on as soon as it has one. */
const LAST_EVENT = /\[DONE\]|"response\.(?:completed|incomplete)"|"message_stop"/;
const NOTHING: WireReply = { parts: [], usage: undefined, servedModel: undefined, finishReason: undefined };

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
    try {
      if (!response.destroyed)
        await relay(
          admitted,
          { path, body, headers: picked(request.headers, PASSED_HEADERS) },
          response,
          permit,
        );
    } finally {
      permit.release();
    }
  }

  async function relay(
    request: Admitted,
    sent: Parameters<Relay["send"]>[0],
    response: ServerResponse,
    permit: CallPermit,
  ): Promise<void> {
    const { at } = wallNow();
    const record = (reply: WireReply): Promise<void> =>
      permit.record({ request, reply, wall: { at, ms: Math.max(0, Date.now() - Date.parse(at)) } });
    let answered: RelayedResponse;
    try {
      answered = await (request.model.relay as Relay).send(sent, {
        signal: permit.signal,
        warn: (message) => owner.warn(message),
        // A harness that has given up asks again by itself.
        mayRetry: async () => !response.destroyed && (await permit.mayRetry()),
        onSilence: () => record({ ...NOTHING, finishReason: "timed-out" }),
      });
    } catch (cause) {
      if (!response.destroyed) permit.fail(`${request.model.name}: ${messageOf(cause)}`);
      return;
    }

    const { text, withheld, isWhole } = await passOn(answered, response);
    if (answered.status >= 300) owner.onRefusal(`HTTP ${answered.status}: ${headOf(text, 500)}`);
    else if (!FREE_PATHS.includes(sent.path.split("?")[0] as string)) {
      const reply = wireReplyOf(text);
      // A stream that failed before the model wrote anything is not billed.
      if (reply.usage || reply.parts.length > 0)
        await record(isWhole ? reply : { ...reply, finishReason: "broke-off" });
    }
    if (isWhole) response.end(withheld);
    else response.destroy();
  }

  return (request, response) =>
    void answer(request, response).catch((cause: unknown) => {
      const status = cause instanceof Refused ? cause.status : cause instanceof BadInput ? 400 : 500;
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
  { status, headers, body }: RelayedResponse,
  response: ServerResponse,
): Promise<{ text: string; withheld: Buffer; isWhole: boolean }> {
  response.writeHead(status, picked(headers, RETURNED_HEADERS));
  const chunks: Buffer[] = [];
  let [passed, isWhole] = [0, true];
  let isStreaming = /event-stream/.test(headers["content-type"] ?? "");
  try {
    for await (const chunk of body) {
      const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
      chunks.push(bytes);
      isStreaming &&= !LAST_EVENT.test(bytes.toString("latin1"));
      if (!isStreaming) continue;
      response.write(bytes);
      passed++;
    }
  } catch {
    isWhole = false;
  }
  return { text: Buffer.concat(chunks).toString(), withheld: Buffer.concat(chunks.slice(passed)), isWhole };
}

function picked(headers: IncomingMessage["headers"], names: RegExp): Record<string, string> {
  const kept = Object.entries(headers).filter(([name]) => names.test(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
