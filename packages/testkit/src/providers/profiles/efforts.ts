import { Rejection } from "../json.ts";
import { isReasoningGpt } from "./gpt.ts";
import { versionOf } from "./profile.ts";

// The levels are those in the docs of the AI SDK's providers. These rules are not part of the profiles,
// because OpenRouter maps an effort to the nearest one that the model takes.

export function checkClaudeEffort(model: string, effort: string | undefined): void {
  if (effort !== "xhigh" || versionOf(model) !== 4.6) return;
  throw new Rejection(
    "This model does not support effort level 'xhigh'. Supported levels: high, low, max, medium.",
  );
}

export function checkGeminiEffort(model: string, effort: string | undefined): void {
  const lacksMinimal = model.includes("-pro") && versionOf(model) >= 3;
  const lacksXhigh = !/hydrogen|neon/.test(model);
  if ((effort === "minimal" && lacksMinimal) || (effort === "xhigh" && lacksXhigh)) {
    throw new Rejection(
      `Thinking level ${effort.toUpperCase()} is not supported for this model. Please retry with other thinking level.`,
    );
  }
}

export function checkGptEffort(model: string, effort: string | undefined): void {
  if (effort !== "minimal" || !isReasoningGpt(model) || versionOf(model) < 5.6) return;
  throw new Rejection(
    `Unsupported value: 'minimal' is not supported with the '${model}' model. ` +
      "Supported values are: 'none', 'low', 'medium', 'high', 'xhigh', and 'max'.",
    { code: "unsupported_value", param: "reasoning.effort" },
  );
}
