import { type HistoryEntry, visibleText } from "@longhaul/core";

/** Entries as plain text, with each call's arguments, which is where an agent's own decisions are. */
export function transcriptOf(entries: ReadonlyArray<HistoryEntry>): string {
  return entries
    .map(({ message }) => {
      const speaker =
        message.role === "tool" ? `Result of ${message.tool}` : message.role === "user" ? "Message" : "You";
      return `${speaker}:\n${visibleText(message)}`;
    })
    .join("\n");
}
