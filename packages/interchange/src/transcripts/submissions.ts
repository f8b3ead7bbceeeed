import type { Json } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import { blocksOf } from "./content.ts";
import { firstText, type JsonObject, listIn, objectIn } from "./json.ts";
import type { Notes } from "./notes.ts";

/** How many model calls of sub-agents may come between two of the agent's. */
const MOST_BETWEEN = 50;

export function choiceOf(event: JsonObject): JsonObject {
  return objectIn(listIn(objectIn(event.output).choices)[0]);
}

/**
 * Restores the calls of `submit`. Inspect's agents end with such a call, and then rewrite that reply as prose
 * under a new id. A detector would take it for a turn without a call, so the model's own reply is put back
 * from its event.
 */
export function withSubmissions(
  messages: ReadonlyArray<Json>,
  events: ReadonlyArray<JsonObject>,
  resolve: (value: Json) => Json,
  notes: Notes,
): Json[] {
  const replies = events.flatMap((event) =>
    event.event === "model" ? [objectIn(choiceOf(event).message)] : [],
  );
  const positions = new Map(replies.map(({ id }, at) => [id, at]));
  const ran = new Map(events.flatMap((event) => (event.event === "tool" ? [[event.id, event]] : [])));
  const kept = new Set(messages.map((message) => objectIn(message).id));
  const keptCalls = new Set(messages.flatMap((message) => callsIn(objectIn(message)).map(({ id }) => id)));
  const removedFrom = (reply: JsonObject): JsonObject[] =>
    kept.has(reply.id) ? [] : callsIn(reply).filter(({ id }) => ran.has(id) && !keptCalls.has(id));
  const resultOf = ({ id }: JsonObject): Json => resolve(ran.get(id)?.result ?? "");

  let next = 0;
  return messages.flatMap((value): Json[] => {
    const message = objectIn(value);
    if (message.role !== "assistant") return [value];
    const position = positions.get(message.id);
    if (position !== undefined) {
      next = position + 1;
      return [value];
    }
    const prose = blocksOf(message.content)
      .map((block) => firstText(block, objectIn(block).text))
      .join("");
    const isInProse = (answer: Json): boolean =>
      Predicate.isString(answer) && answer !== "" && prose.endsWith(answer);
    const original = replies
      .slice(next, next + MOST_BETWEEN)
      .find((reply) => removedFrom(reply).map(resultOf).some(isInProse));
    if (!original) return [value];
    next = (positions.get(original.id) as number) + 1;
    notes.change("submitting call put back");
    const results = removedFrom(original).map((call) => ({
      role: "tool",
      tool_call_id: call.id ?? "",
      content: resultOf(call),
    }));
    return [resolve(original as Json), ...results];
  });
}

function callsIn(message: JsonObject): JsonObject[] {
  return listIn(message.tool_calls).map(objectIn);
}
