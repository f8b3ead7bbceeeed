import { type Json, quote } from "@longhaul/core";
import type { Recorded, RecordedReply } from "@longhaul/runtime";
import * as Predicate from "effect/Predicate";
import { numbered } from "./chat.ts";
import { conversationOf } from "./conversation.ts";
import { firstText, isList, isObject, type JsonObject, listIn, objectIn, type Placed } from "./json.ts";
import { bad, MOST_CHARACTERS, TOO_LONG } from "./limits.ts";
import { entriesOf, factsOf } from "./messages.ts";
import { Notes } from "./notes.ts";
import { choiceOf, withSubmissions } from "./submissions.ts";

const ATTACHMENT = "attachment://";
/** These kinds of event only repeat the messages, or say how Inspect went about its work. */
const BOOKKEEPING = new Set<unknown>([
  "model",
  "tool",
  "span_begin",
  "span_end",
  "step",
  "state",
  "sample_init",
  "score",
]);

export function isInspectLog(value: unknown): value is JsonObject {
  return isObject(objectIn(value).eval) && !("messages" in objectIn(value));
}

/** Reads a sample's final messages, with the tools, usage and times that its model events give. */
export function readSample({ value, place: where }: Placed, log: JsonObject): Recorded {
  const sample = objectIn(value);
  const { id, epoch = 1, messages = [] } = sample;
  if (id === undefined || !isList(messages))
    throw bad(where, `A sample needs an "id" and a list of "messages".`);
  const place = `sample ${quote(id)}, epoch ${quote(epoch)}`;
  const notes = new Notes();
  const resolve = resolver(objectIn(sample.attachments), place, notes);
  const events = listIn(sample.events).map(objectIn);
  const modelEvents = events.filter(({ event }) => event === "model");
  const byMessage = new Map(modelEvents.map((event) => [objectIn(choiceOf(event).message).id, event]));
  byMessage.delete(undefined);

  const used = new Set<JsonObject>();
  const whole = withSubmissions(messages.map(resolve), events, resolve, notes);
  const entries = numbered(whole, place, "message").flatMap((message) => {
    const event = byMessage.get(objectIn(message.value).id);
    return entriesOf(message, notes).map((entry) => {
      if (entry.role !== "assistant" || !event) return entry;
      used.add(event);
      return { ...entry, reply: { ...entry.reply, ...factsOfEvent(event) } };
    });
  });
  notes.leaveOut("model call that is not among the messages", modelEvents.length - used.size);
  notes.leaveOut("score", Object.keys(objectIn(sample.scores)).length);
  for (const { event } of events) if (!BOOKKEEPING.has(event)) notes.leaveOut(`event ${quote(event)}`);

  // Early logs give messages no ids. Elsewhere the other calls are a grader's or a sub-agent's.
  const offered = (used.size > 0 ? [...used] : modelEvents).flatMap(({ tools }) => listIn(tools));
  const latest = new Map(offered.map((tool) => [objectIn(tool).name, tool]));
  const model = firstText(objectIn(log.eval).model);
  const recorded = conversationOf({ place, model, entries, tools: [...latest.values()].map(resolve), notes });
  const { message: error } = objectIn(sample.error);
  const ending = error ? [`The sample ended with an error: ${quote(error)}`] : [];
  return { ...recorded, warnings: [...recorded.warnings, ...ending] };
}

function factsOfEvent(event: JsonObject): Omit<RecordedReply, "parts"> {
  const [start, end] = [event.timestamp, event.completed].map((time) =>
    Date.parse(firstText(time) ?? ""),
  ) as [number, number];
  return {
    ...factsOf({ ...objectIn(event.output), stop_reason: choiceOf(event).stop_reason }),
    ...(start >= 0 &&
      end >= start &&
      end < Date.UTC(9999) && { wall: { at: new Date(start).toISOString(), ms: end - start } }),
  };
}

/**
 * Makes a function that resolves attachments. Inspect keeps long texts and images once, and refers to them by
 * hash.
 */
function resolver(attachments: JsonObject, place: string, notes: Notes): (value: Json) => Json {
  let length = 0;
  return function resolve(value: Json): Json {
    if (isList(value)) return value.map(resolve);
    if (isObject(value))
      return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, resolve(inner)]));
    if (!Predicate.isString(value) || !value.startsWith(ATTACHMENT)) return value;
    const text = attachments[value.slice(ATTACHMENT.length)];
    if (!Predicate.isString(text)) {
      notes.leaveOut("attachment that the log lacks");
      return value;
    }
    // Media are not resolved, because they are left out anyway and would soon pass the size limit.
    if (/^data:(image|audio|video|application)\/[\w.+-]+;base64,/.test(text)) return value;
    length += text.length;
    if (length > MOST_CHARACTERS) throw bad(place, TOO_LONG);
    return text;
  };
}
