/* What a harness is told of its run. */
import { callsOf, headOf, type Message, visibleText } from "@longhaul/core";
import type { Host } from "@longhaul/runtime";
import type { Answer } from "../mcp/call-queue.ts";
import { BRIEFING } from "../mcp/shared-game.ts";

/** Linux takes 128 kB in one argument or variable, and the briefing shares that. A character may take four bytes. */
const LONGEST_OPENING = 20_000;

/** Gives all that has come since the agent's last reply, as the answer to its call. */
export function newsIn(messages: ReadonlyArray<Message>): Answer {
  const news = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return { texts: news.map(visibleText), isError: news.some((each) => each.role === "tool" && !each.ok) };
}

/**
 * Gives the message with which a harness is started. It may have been stopped before it got its last result, and must
 * not repeat that call.
 */
export function openingOf(messages: ReadonlyArray<Message>, isTakingOver: boolean): string {
  const last = messages.findLast((message) => message.role === "assistant");
  const tools = callsOf(last?.parts ?? []).map(({ tool }) => tool);
  const pieces = [
    ...(isTakingOver
      ? [`The run is under way. Call ${BRIEFING.name} first, to read what has happened lately.`]
      : []),
    ...(tools.length > 0
      ? [`Your last call (${tools.join(", ")}) has been made, so do not repeat it. It gave:`]
      : []),
    ...newsIn(messages).texts,
  ];
  // No variable can hold a NUL, which the agent may have written into a note.
  const text = pieces.join("\n\n").replaceAll("\0", " ");
  if (text.length <= LONGEST_OPENING) return text;
  return `${headOf(text, LONGEST_OPENING)}\n[Call ${BRIEFING.name} for the whole of this.]`;
}

/** Gives the newest messages that fit in so many tokens, for a harness that takes over to read. */
export function latestHistory(
  messages: ReadonlyArray<Message>,
  tokens: number,
  countTokens: Host["countTokens"],
): string[] {
  let room = tokens;
  const first = messages.findLastIndex((message) => (room -= countTokens(message)) < 0) + 1;
  return messages
    .slice(Math.min(first, messages.length - 1))
    .map((message) => (message.role === "assistant" ? `You: ${visibleText(message)}` : message.text));
}
