import type { Usage } from "@longhaul/core";
import type { CallBlock, Conversation, TextBlock } from "./conversation.ts";
import type { StatusFault } from "./faults.ts";
import type { Fields, Rejection } from "./json.ts";
import type { ServiceOptions } from "./options.ts";
import type { Profile } from "./profiles/profile.ts";

/** Node's own type would make every user of the testkit install Node's declarations. */
export type RequestHeaders = Readonly<Record<string, string | string[] | undefined>>;

export interface Incoming {
  /** Without the query. */
  readonly path: string;
  readonly headers: RequestHeaders;
  readonly text: string;
  readonly body: Fields;
  /** Aborts when the client hangs up. */
  readonly signal: AbortSignal;
  readonly options: ServiceOptions;
}

/** Only Bedrock's streams are binary. */
export type Chunk = string | Uint8Array;

export interface Outgoing {
  readonly status: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly chunks: ReadonlyArray<Chunk>;
  /** Whether the response is left open after its chunks. */
  readonly stalls?: boolean;
}

export type Stop = "end" | "calls" | "output-cap" | "window" | "refusal";

/** A reply before any protocol has worded it. */
export interface Answer {
  /** The hash of the conversation that it answers, from which its ids are made. */
  readonly tag: string;
  readonly model: string;
  /** The text is empty when the service keeps it to itself. */
  readonly reasoning?: { readonly text: string; readonly signature: string };
  readonly blocks: ReadonlyArray<TextBlock | CallBlock>;
  readonly stop: Stop;
  readonly usage: Required<
    Pick<Usage, "inputTokens" | "outputTokens" | "cachedTokens" | "cacheWriteTokens" | "reasoningTokens">
  >;
  /** The part of the cache writes that lasts an hour. */
  readonly hourWriteTokens: number;
}

/** An answer in both forms. The stream is in pieces, so that a fault can break it between them. */
export interface Rendering<C extends Chunk = Chunk> {
  /** The type of the stream, when it is not one of server-sent events. */
  readonly contentType?: string;
  readonly opening: C;
  readonly content: ReadonlyArray<C>;
  readonly closing: ReadonlyArray<C>;
  /** What takes the place of `closing` when the service fails after its 200. */
  readonly failure: C;
  readonly whole: Fields;
}

export interface Sizes {
  readonly inputTokens: number;
  readonly windowTokens: number;
}

/** One protocol: how it reads requests, and how it words answers and errors. */
export interface Wire {
  readonly route: RegExp;
  /** Whether the oldest messages are dropped in silence when a request does not fit. */
  readonly truncates?: boolean;
  /** The error for a call that the server cannot parse. Without one, the broken call is rendered. */
  readonly malformedCall?: Outgoing;
  /** Throws a `Rejection` when the request breaks a rule of the protocol itself. */
  read(incoming: Incoming): Conversation;
  profileOf(model: string): Profile;
  /** `model` is given when the rule was the model's own, and not the protocol's. */
  reject(rejection: Rejection, model?: string): Outgoing;
  fail(fault: StatusFault, details: { key: string; retryAfterSeconds?: number }): Outgoing;
  /** Undefined when the request fits. */
  overflow(conversation: Conversation, sizes: Sizes): Outgoing | undefined;
  render(answer: Answer, incoming: Incoming): Rendering;
  /** Only where the service says what it charged. */
  costUsd?(usage: Answer["usage"]): number;
}

export function json(status: number, body: unknown, retryAfterSeconds?: number): Outgoing {
  const headers = retryAfterSeconds === undefined ? undefined : { "retry-after": `${retryAfterSeconds}` };
  return { status, headers, chunks: [JSON.stringify(body)] };
}

export function data(value: unknown): string {
  return `data: ${JSON.stringify(value)}\n\n`;
}

export function event(type: string, fields: Fields = {}): string {
  return `event: ${type}\n${data({ type, ...fields })}`;
}

export function bearerOf(headers: RequestHeaders): string {
  return String(headers.authorization ?? "").replace(/^Bearer /, "");
}

/** The model in the first group of a route. Clients escape the colons and slashes in Bedrock's ids. */
export function modelIn(path: string, route: RegExp): string {
  return decodeURIComponent(route.exec(path)?.[1] ?? "");
}

/** Up to three deltas, so that a client has to join them. */
export function deltasOf(text: string): string[] {
  const points = [...text];
  const size = Math.ceil(points.length / 3);
  return [0, 1, 2].map((at) => points.slice(at * size, (at + 1) * size).join("")).filter(Boolean);
}
