import type { Json, ModelReply, Part, ToolSpec } from "@longhaul/core";
import type { PlannedCall } from "./contract.ts";

export function call(tool: string, args: Readonly<Record<string, Json>> = {}): PlannedCall {
  return { tool, args };
}

export function offers(tools: ReadonlyArray<ToolSpec>, tool: string): boolean {
  return tools.some(({ name }) => name === tool);
}

/** Makes a scripted reply, which costs nothing. Its calls have no ids, because the run gives each call one. */
export function replyOf(text: string, calls: ReadonlyArray<PlannedCall>): ModelReply {
  const parts: Part[] = calls.map(({ tool, args = {} }) => ({
    type: "call",
    id: "",
    tool,
    arguments: JSON.stringify(args),
  }));
  return { parts: text === "" ? parts : [{ type: "text", text }, ...parts], costUsd: 0 };
}
