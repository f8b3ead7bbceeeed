import type { ModelRequest, Part } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";

/** What the parsers for gpt-oss and Kimi leave on a tool's name. */
const LEFT_ON_NAME = /^functions\.|<\|.*$|:\d+$/gs;

/** Takes off a call what its server's parser left on it, since another server would have read the same reply well. */
export function withoutParserLeaks(part: Part, tools: ModelRequest["tools"]): Part {
  if (part.type !== "call") return part;
  const bare = part.tool.replace(LEFT_ON_NAME, "");
  return {
    ...part,
    tool: tools.some(({ name }) => name === bare) ? bare : part.tool,
    arguments: encodedOnce(part.arguments),
  };
}

function encodedOnce(text: string): string {
  if (!text.startsWith('"')) return text;
  const inner = Result.getOrUndefined(Result.try((): unknown => JSON.parse(text)));
  return Predicate.isString(inner) && inner.trimStart().startsWith("{") ? inner : text;
}
