/** Reads a reply of Chat Completions, Responses or Anthropic's Messages, whether it was streamed or not. */
import type { Json, Part } from "@longhaul/core";
import * as Result from "effect/Result";
import { createParser } from "eventsource-parser";
import { firstText, isBlank, isObject, type JsonObject, listIn, objectIn } from "../transcripts/json.ts";
import { entriesOf } from "../transcripts/messages.ts";
import { Notes } from "../transcripts/notes.ts";

export interface WireReply {
  readonly parts: Part[];
  /** The usage as the provider wrote it. */
  readonly usage: Json | undefined;
  readonly servedModel: string | undefined;
  /** The reason has the name that Longhaul's own calls give it. It is undefined for a reply that broke off. */
  readonly finishReason: string | undefined;
  /** The reply was not streamed, and is not whole JSON. */
  readonly isCut: boolean;
  /** The message of an error that came with a status of success. */
  readonly error: string | undefined;
}

/** A reply as it is when it has not been streamed. */
interface WholeReply {
  readonly messages: ReadonlyArray<Json>;
  readonly usage: Json | undefined;
  readonly model: Json | undefined;
  readonly reason: Json | undefined;
}

const FINISH_REASONS: ReadonlyMap<string, string> = new Map([
  ["tool_calls", "tool-calls"],
  ["tool_use", "tool-calls"],
  ["end_turn", "stop"],
  ["stop_sequence", "stop"],
  ["completed", "stop"],
  ["max_tokens", "length"],
  ["max_output_tokens", "length"],
  ["refusal", "content-filter"],
  ["content_filter", "content-filter"],
]);

/** What cannot be read is left out, since the reply has been paid for and its usage must be kept. */
export function wireReplyOf(text: string): WireReply {
  const isStream = !/^\s*\{/.test(text);
  const bodies = isStream ? eventsIn(text) : [parsed(text)];
  const { messages, usage, model, reason } = isStream ? joined(bodies) : wholeOf(bodies[0] ?? {});
  const failure = bodies.find(({ type, error }) => type === "error" || type === "response.failed" || error);
  const notes = new Notes();
  const parts = messages.flatMap((value) =>
    Result.getOrElse(
      Result.try(() => entriesOf({ value, place: "" }, notes)),
      () => [],
    ).flatMap((entry) => (entry.role === "assistant" ? entry.reply.parts : [])),
  );
  const given = firstText(reason);
  const finishReason = given && (FINISH_REASONS.get(given) ?? given);
  const hasCalls = parts.some(({ type }) => type === "call");
  return {
    parts,
    usage,
    servedModel: firstText(model),
    finishReason: finishReason === "stop" && hasCalls ? "tool-calls" : finishReason,
    isCut: !isStream && isBlank(bodies[0] as Json),
    error:
      failure && (firstText(objectIn(failure.error).message, failure.message) ?? JSON.stringify(failure)),
  };
}

function parsed(text: string): JsonObject {
  return objectIn(Result.getOrUndefined(Result.try((): unknown => JSON.parse(text))));
}

function eventsIn(text: string): JsonObject[] {
  const events: JsonObject[] = [];
  createParser({ onEvent: ({ data }) => void (data !== "[DONE]" && events.push(parsed(data))) }).feed(
    `${text}\n\n`,
  );
  return events;
}

function wholeOf(body: JsonObject): WholeReply {
  const { usage, model } = body;
  if (body.choices) {
    const { message, finish_reason: reason } = objectIn(listIn(body.choices)[0]);
    return { messages: [{ ...objectIn(message), role: "assistant" }], usage, model, reason };
  }
  if (body.content)
    return {
      messages: [{ role: "assistant", content: body.content }],
      usage,
      model,
      reason: body.stop_reason,
    };
  // A compaction's output is the next request's input, and not something that the model has said.
  const messages = body.object === "response.compaction" ? [] : listIn(body.output);
  return {
    messages,
    usage,
    model,
    reason: objectIn(body.incomplete_details).reason ?? body.status ?? "stop",
  };
}

function joined(events: ReadonlyArray<JsonObject>): WholeReply {
  if (events.some(({ choices }) => choices)) return joinedChat(events);
  return events.some(({ type }) => type === "message_start")
    ? joinedMessages(events)
    : joinedResponse(events);
}

function joinedResponse(events: ReadonlyArray<JsonObject>): WholeReply {
  const last = events.findLast(({ type }) =>
    /^response\.(?:completed|incomplete|failed)$/.test(firstText(type) ?? ""),
  );
  const items = events.flatMap(({ type, item }) =>
    type === "response.output_item.done" && item ? [item] : [],
  );
  const whole = wholeOf(objectIn(last?.response));
  return { ...whole, ...(items.length > 0 && { messages: items }), ...(!last && { reason: undefined }) };
}

function joinedChat(events: ReadonlyArray<JsonObject>): WholeReply {
  const choices = events.flatMap(({ choices: all }) =>
    listIn(all)
      .map(objectIn)
      .filter(({ index }) => !index),
  );
  const deltas = choices.map(({ delta }) => objectIn(delta));
  const calls: Array<{ index: Json | undefined; id: string; name: string; arguments: string }> = [];
  for (const piece of deltas.flatMap(({ tool_calls: pieces }) => listIn(pieces).map(objectIn))) {
    const [id, { name, arguments: args }] = [firstText(piece.id), objectIn(piece.function)];
    // Some servers give every call the same index, or none, so a new id begins a new call too.
    let call = calls.findLast((each) => each.index === piece.index && each.id === (id ?? each.id));
    if (!call) calls.push((call = { index: piece.index, id: id ?? "", name: "", arguments: "" }));
    call.name ||= firstText(name) ?? "";
    call.arguments += isObject(args) ? JSON.stringify(args) : (firstText(args) ?? "");
  }
  const message = {
    role: "assistant",
    reasoning: textUnder(deltas, "reasoning_content", "reasoning"),
    content: textUnder(deltas, "content", "refusal"),
    tool_calls: calls.map(({ index: _, ...call }) => call),
  };
  return {
    messages: [message],
    usage: events.findLast(({ usage }) => usage)?.usage,
    model: events.findLast(({ model }) => model)?.model,
    reason: choices.findLast(({ finish_reason: reason }) => reason)?.finish_reason,
  };
}

function joinedMessages(events: ReadonlyArray<JsonObject>): WholeReply {
  const ofType = (wanted: string): JsonObject[] => events.filter(({ type }) => type === wanted);
  const content = ofType("content_block_start").map(({ index, content_block: start }) => {
    const deltas = ofType("content_block_delta").flatMap((each) =>
      each.index === index ? [objectIn(each.delta)] : [],
    );
    const pieces = [objectIn(start), ...deltas];
    const input = textUnder(pieces, "partial_json");
    const texts = { text: textUnder(pieces, "text"), thinking: textUnder(pieces, "thinking") };
    return { ...objectIn(start), ...texts, ...(input !== "" && { input }) };
  });
  const { model, usage } = objectIn(ofType("message_start")[0]?.message);
  const last = ofType("message_delta").at(-1);
  // The last event repeats only the counts that have changed, and may give the others as null.
  const changed = Object.entries(objectIn(last?.usage)).filter(([, count]) => count !== null);
  return {
    messages: [{ role: "assistant", content }],
    usage: last && ({ ...objectIn(usage), ...Object.fromEntries(changed) } as Json),
    model,
    reason: objectIn(last?.delta).stop_reason,
  };
}

/** Joins the text that each piece has under the first of these keys. */
function textUnder(pieces: ReadonlyArray<JsonObject>, ...keys: string[]): string {
  return pieces.map((piece) => firstText(...keys.map((key) => piece[key])) ?? "").join("");
}
