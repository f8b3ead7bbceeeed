import { blocksOf, callsIn, type Entry } from "../conversation.ts";
import { parseJson, Rejection } from "../json.ts";
import type { Profile } from "./profile.ts";

/** An open model under no rules but its protocol's. */
export const plain: Profile = {
  cache: { needsMarkers: false, tokensMin: 1, billsWrites: false },
  callId: (hash) => `call_${hash}`,
  reasoning: ({ thinking }) => thinking.mode !== "off" && "shown",
  admit: (conversation) => conversation,
};

/** A model behind a chat template. `status` is the one with which its server reports what that raises. */
export function local(model: string, status: number): Profile {
  const isMistral = /[a-z]stral|mixtral/i.test(model);
  const refuse = (message: string) => new Rejection(message, { status });
  return {
    ...plain,
    callId: (hash) => (isMistral ? hash.slice(0, 9) : plain.callId(hash)),
    admit(conversation) {
      const { entries } = conversation;
      if (entries.some(({ role }, at) => role === "system" && at > 0)) {
        throw refuse("Jinja Exception: System message must be at the beginning.");
      }
      if (!alternates(entries)) {
        throw refuse("Jinja Exception: Conversation roles must alternate user/assistant/user/assistant/...");
      }
      for (const { id, text } of callsIn(blocksOf(entries))) {
        if (parseJson(text) === undefined) throw refuse("Failed to parse tool call arguments as JSON.");
        if (isMistral && !/^[a-zA-Z0-9]{9}$/.test(id)) {
          throw refuse("Jinja Exception: Tool call IDs should be alphanumeric strings with length 9!");
        }
      }
      return conversation;
    },
  };
}

function alternates(entries: ReadonlyArray<Entry>): boolean {
  const roles = entries.map(({ role }) => role).filter((role) => role !== "system");
  return roles[0] === "user" && roles.every((role, at) => role === "tool" || role !== roles[at - 1]);
}
