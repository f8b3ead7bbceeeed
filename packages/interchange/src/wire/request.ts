/** Reads a request of Chat Completions, Responses or Anthropic's Messages, as a harness sends it. */
import { callsOf, type Json, type Part } from "@longhaul/core";
import type { RecordOf, SentItem } from "@longhaul/journal";
import { blocksOf, plainText } from "../transcripts/content.ts";
import { firstText, type JsonObject, listIn, objectIn } from "../transcripts/json.ts";
import { entriesOf } from "../transcripts/messages.ts";
import { Notes } from "../transcripts/notes.ts";
import { toolsOf } from "../transcripts/tools.ts";

export interface WireRequest {
  readonly items: SentItem[];
  readonly hidden: RecordOf<"proxied">["hidden"];
  /** The types of all the tools that it offers, where they have one. */
  readonly toolTypes: string[];
}

const HIDDEN_SUMMARY = "[A summary that only the provider can read.]";

/** Throws `BadInput` for a message that is of no known form. */
export function wireRequestOf(body: JsonObject): WireRequest {
  const notes = new Notes();
  const values = blocksOf(body.messages ?? body.input).map((value) =>
    typeof value === "string" ? { role: "user", content: value } : value,
  );
  // Codex offers its tools to newer models as an item of the input.
  const tools = [body, ...values].flatMap((holder) => withoutNamespaces(objectIn(holder).tools));
  const system = plainText(body.system ?? body.instructions, notes);
  const items: SentItem[] = [
    ...(system === "" ? [] : [{ role: "system", text: system } as const]),
    ...(tools.length === 0 ? [] : [{ role: "tools", tools: toolsOf(tools, notes) } as const]),
  ];
  let hidden: WireRequest["hidden"] = body.previous_response_id || body.conversation ? "history" : undefined;
  const toolOfCall = new Map<string, string>();
  let openReply: Part[] | undefined;

  for (const value of values) {
    const { type } = objectIn(value);
    if (type === "item_reference") hidden = "history";
    if (type === "compaction") {
      hidden ??= "summary";
      items.push({ role: "user", text: HIDDEN_SUMMARY });
    }
    for (const entry of entriesOf({ value, place: "" }, notes)) {
      if (entry.role !== "assistant") {
        openReply = undefined;
        items.push(entry.role === "tool" ? { ...entry, tool: toolOfCall.get(entry.callId) ?? "" } : entry);
        continue;
      }
      // The Responses API has one reply as several items in a row.
      if (!openReply) items.push({ role: "assistant", parts: (openReply = []) });
      openReply.push(...entry.reply.parts);
      for (const { id, tool } of callsOf(entry.reply.parts)) toolOfCall.set(id, tool);
    }
  }
  return { items, hidden, toolTypes: tools.flatMap((tool) => firstText(objectIn(tool).type) ?? []) };
}

/** Lists a namespace's tools in its place, under the names that their calls are read by. */
function withoutNamespaces(tools: Json | undefined, prefix = ""): Json[] {
  return listIn(tools).flatMap((each): Json[] => {
    const { type, name, tools: inner } = objectIn(each);
    const fullName = prefix + (firstText(name) ?? "");
    if (type === "namespace") return withoutNamespaces(inner, `${fullName}__`);
    return [prefix === "" ? each : { ...objectIn(each), name: fullName }];
  });
}
