import { type Block, blocksOf, type Conversation, type Entry, merged, toolOf } from "../conversation.ts";
import {
  contentParts,
  contentText,
  type Fields,
  objects,
  oneOf,
  optionalNumber,
  optionalObject,
  optionalObjects,
  optionalString,
  Rejection,
  string,
} from "../json.ts";
import { checkGptEffort } from "../profiles/efforts.ts";
import { reasoningIdOf } from "../profiles/gpt.ts";
import type { Answer, Incoming } from "../wire.ts";

const UNVERIFIED =
  "Your organization must be verified to generate reasoning summaries. Please go to: " +
  "https://platform.openai.com/settings/organization/general and click on Verify Organization.";

/** An item's id says which reasoning item it came with, so that the mock need not remember. */
export function itemIdOf(kind: "msg" | "fc", { tag, reasoning }: Answer, at: number): string {
  return `${kind}_${tag}${reasoning ? "r" : "n"}${at}`;
}
const REASONED_ITEM_ID = /^(?:msg|fc)_([0-9a-f]+)r\d+$/;

export function readResponses({ body, options }: Incoming): Conversation {
  const foreign = ["max_tokens", "max_completion_tokens", "messages"].find((key) => key in body);
  if (foreign) throw new Rejection(`Unsupported parameter: '${foreign}'.`, { code: "unsupported_parameter" });
  const previous = optionalString(body, "previous_response_id");
  if (previous !== undefined) throw notStored(previous);
  const items =
    typeof body.input === "string" ? [{ role: "user", content: body.input }] : objects(body, "input");
  const instructions = body.instructions ? [{ role: "system", content: body.instructions }] : [];
  const entries = [...instructions, ...items]
    .filter(({ type }: Fields) => type !== "additional_tools")
    .map(readItem);
  checkReasoningPairs(items);
  checkCallPairs(blocksOf(entries));
  const reasoning = optionalObject(body, "reasoning") ?? {};
  const effort = optionalString(reasoning, "effort");
  const model = string(body, "model");
  checkGptEffort(model, effort);
  if (reasoning.summary && options.verifiedOrganization === false) {
    throw new Rejection(UNVERIFIED, { code: "unsupported_value", param: "reasoning.summary" });
  }
  return {
    model,
    streams: body.stream === true,
    tools: toolsIn(body).map(({ tool }) => ({
      ...toolOf(string(tool, "name"), tool, optionalObject(tool, "parameters")),
      // OpenAI's guide to function calling says that Responses makes a schema strict unless told not to.
      requiresAll: tool.strict !== false,
    })),
    entries: merged(entries, ["assistant"]),
    thinking: { mode: effort === "none" ? "off" : "on", effort, shown: Boolean(reasoning.summary) },
    maxOutputTokens: optionalNumber(body, "max_output_tokens"),
    temperature: optionalNumber(body, "temperature"),
    requiresCall: body.tool_choice === "required",
  };
}

/** Gives a request's tools. Codex groups its own in namespaces, and offers them to newer models as an item of the input. */
export function toolsIn(body: Fields): Array<{ tool: Fields; namespace?: string }> {
  const holders = [body, ...(typeof body.input === "string" ? [] : objects(body, "input"))];
  return holders
    .flatMap((holder) => optionalObjects(holder, "tools") ?? [])
    .flatMap((each) =>
      each.type === "namespace"
        ? objects(each, "tools").map((tool) => ({ tool, namespace: string(each, "name") }))
        : [{ tool: each }],
    );
}

/** The mock stores nothing whatever `store` says, as for an organisation with zero data retention. */
function notStored(id: string): Rejection {
  const message = `Item with id '${id}' not found. Items are not persisted when \`store\` is set to false.`;
  return new Rejection(message, { status: 404 });
}

function readItem(item: Fields): Entry {
  const types = ["message", "reasoning", "function_call", "function_call_output", "item_reference"] as const;
  switch (item.type === undefined ? "message" : oneOf(item, "type", types)) {
    case "message": {
      const role = oneOf(item, "role", ["system", "developer", "user", "assistant"]);
      const blocks = contentParts(item, "content").map(
        (part): Block => ({ type: "text", text: string(part, "text") }),
      );
      return { role: role === "developer" ? "system" : role, blocks };
    }
    case "reasoning": {
      const id = optionalString(item, "id");
      const signature = optionalString(item, "encrypted_content");
      if (signature === undefined) throw notStored(id ?? "");
      return {
        role: "assistant",
        blocks: [{ type: "reasoning", id, signature, text: contentText(item, "summary") }],
      };
    }
    case "function_call": {
      const call = {
        id: string(item, "call_id"),
        tool: string(item, "name"),
        text: string(item, "arguments"),
      };
      return { role: "assistant", blocks: [{ type: "call", ...call }] };
    }
    case "function_call_output":
      return {
        role: "tool",
        blocks: [{ type: "result", id: string(item, "call_id"), text: contentText(item, "output") }],
      };
    case "item_reference":
      throw notStored(string(item, "id"));
  }
}

function checkReasoningPairs(items: ReadonlyArray<Fields>): void {
  let reasoningId: string | undefined;
  for (const [at, item] of items.entries()) {
    const id = optionalString(item, "id") ?? "";
    if (item.type === "reasoning") {
      reasoningId = id;
      const next = items[at + 1];
      if (next?.type === "function_call" || next?.role === "assistant") continue;
      throw new Rejection(
        `Item '${id}' of type 'reasoning' was provided without its required following item.`,
      );
    }
    const tag = REASONED_ITEM_ID.exec(id)?.[1];
    if (tag !== undefined && reasoningIdOf(tag) !== reasoningId) {
      throw new Rejection(
        `Item '${id}' was provided without its required 'reasoning' item: '${reasoningIdOf(tag)}'.`,
      );
    }
  }
}

/** Unlike Chat, Responses lets other items come between a call and its output. */
function checkCallPairs(blocks: ReadonlyArray<Block>): void {
  const waiting = new Set<string>();
  for (const block of blocks) {
    if (block.type === "call") waiting.add(block.id);
    if (block.type === "result" && !waiting.delete(block.id)) {
      throw new Rejection(`No tool call found for function call output with call_id ${block.id}.`);
    }
  }
  const [unanswered] = waiting;
  if (unanswered !== undefined) throw new Rejection(`No tool output found for function call ${unanswered}.`);
}
