import { type Json, quote } from "@longhaul/core";
import type { Recorded } from "@longhaul/runtime";
import { blocksOf, plainText } from "./content.ts";
import { conversationOf } from "./conversation.ts";
import { firstText, isList, isObject, type JsonObject, objectIn, type Placed } from "./json.ts";
import { bad, within } from "./limits.ts";
import { type Entry, entriesOf } from "./messages.ts";
import { Notes } from "./notes.ts";

const READ = new Set(["messages", "model", "tools", "functions", "system", "instructions"]);
const READ_OF_RESPONSES = new Set([...READ, "input", "output"]);

function isConversation(value: Json): boolean {
  const { messages, input, role, type } = objectIn(value);
  return isList(value) || messages !== undefined || (isList(input) && (role ?? type) === undefined);
}

/** Reads OpenAI's or Anthropic's messages, as one conversation or a list of them. */
export function readChats(values: ReadonlyArray<Placed>): Recorded[] {
  const [first] = values;
  const whole = values.length === 1 ? first?.value : undefined;
  if (first && isList(whole)) {
    return whole.some(isConversation)
      ? numbered(whole, first.place, "conversation").map(readChat)
      : [readChat(first)];
  }
  if (values.some(({ value }) => isConversation(value))) return values.map(readChat);
  if (first && whole !== undefined && objectIn(whole).role === undefined) return [readChat(first)];
  return [recordOf("", {}, values)];
}

export function numbered(list: ReadonlyArray<Json>, place: string, noun: string): Placed[] {
  return list.map((value, index) => ({ value, place: within(place, `${noun} ${index + 1}`) }));
}

function readChat({ value, place }: Placed): Recorded {
  const chat = isList(value) ? { messages: value } : objectIn(value);
  const messages =
    chat.messages ?? (isList(chat.input) ? [...chat.input, ...blocksOf(chat.output)] : undefined);
  if (isList(messages)) return recordOf(place, chat, numbered(messages, place, "message"));
  const found =
    isObject(value) && !("messages" in value) ? `the keys ${quote(Object.keys(value))}` : quote(value);
  throw bad(
    place,
    `Expected a list of messages, an object that has one as "messages", or an Inspect log. Found ${found}.`,
  );
}

function recordOf(place: string, chat: JsonObject, messages: ReadonlyArray<Placed>): Recorded {
  const notes = new Notes();
  notes.leaveOutFields(chat, chat.messages ? READ : READ_OF_RESPONSES);
  const system = [chat.system, chat.instructions].flatMap((content): Entry[] =>
    content ? [{ role: "system", text: plainText(content, notes) }] : [],
  );
  return conversationOf({
    place,
    model: firstText(chat.model),
    entries: [...system, ...messages.flatMap((message) => entriesOf(message, notes))],
    tools: [...blocksOf(chat.tools), ...blocksOf(chat.functions)],
    notes,
  });
}
