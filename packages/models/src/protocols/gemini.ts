import type { Call, Settings } from "../protocol.ts";
import { leftOut } from "../rejections.ts";
import { THINKING_BUDGETS } from "./budgets.ts";

const THINKING_GEMINI = /^gemini-(?!1\.|2\.0)/;

/** For `generateContent`, on the Gemini API and on Vertex. */
export function geminiSettings({ id, options: { reasoningEffort: effort }, adjusted }: Call): Settings {
  if (!THINKING_GEMINI.test(id)) {
    if (effort !== undefined && effort !== "none") leftOut("reasoningEffort", adjusted);
    return {};
  }
  const takesBudget = id.startsWith("gemini-2");
  const amount =
    effort && (takesBudget ? { thinkingBudget: THINKING_BUDGETS[effort] } : { thinkingLevel: effort });
  return { own: { thinkingConfig: { includeThoughts: effort !== "none", ...amount } } };
}
