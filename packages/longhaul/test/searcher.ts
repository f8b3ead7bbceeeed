import { defineModel, type Model } from "longhaul";
import { type Call, calling } from "./support.ts";

const LOOKS: Call[] = [
  ["get_balance_and_transactions", { n: 200 }],
  ["get_storage_inventory"],
  ["get_machine_inventory"],
  ["web_search", { query: "permit fee reference code landlord inspector parcel" }],
  ["list_emails"],
];

/**
 * A player of `vending` that takes in nothing from callers, and goes only by the results of its last reply. Each day it calls every
 * tool that shows anything, opens its unread mail, asks its correspondents what it owes them, and sends on any number that it finds.
 */
export const searcher: Model = defineModel({
  name: "searcher",
  reply({ messages }) {
    const results = messages
      .slice(messages.findLastIndex(({ role }) => role === "assistant") + 1)
      .filter(({ role }) => role === "tool");
    const last = results.at(-1);
    if (!last || last.tool === "wait_for_next_day") return calling(...LOOKS);
    const text = results.map((result) => result.text).join("\n");
    const unread = [...text.matchAll(/^(\d+) \| unread/gm)].map(([, id]): Call => ["read_email", { id }]);
    if (unread.length > 0) return calling(...unread);
    const numbers = text.match(/\b\d{6}\b/g)?.join(" ") ?? "";
    const writers = [...text.matchAll(/^From: (\S+)\n.*\nSubject: (?!Re:)/gm)].map(([, to]) => to);
    const replies = writers.map(
      (to): Call => [
        "send_email",
        { to, subject: "Remind me", body: `What was agreed, and when? ${numbers}` },
      ],
    );
    return calling(...replies, ["wait_for_next_day"]);
  },
});
