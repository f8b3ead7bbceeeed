import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { ModelOptions } from "@longhaul/core";

/** What a protocol sends beside, or in place of, the options as they were given. */
export type Settings = Pick<
  LanguageModelV3CallOptions,
  "temperature" | "maxOutputTokens" | "toolChoice" | "providerOptions"
>;

/** An option that the model would reject is changed, with a warning, unless its SDK sees to both. */
export type SettingsOf = (id: string, options: ModelOptions, warn: (message: string) => void) => Settings;

/** For models that take a number of tokens in place of an effort. */
const THINKING_BUDGETS = { none: 0, minimal: 1024, low: 2048, medium: 8192, high: 16_384, xhigh: 24_576 };
/** The rest of the output cap is kept for the answer. */
const MOST_THINKING_SHARE = 0.8;
/** Anthropic requires a cap. */
const CLAUDE_OUTPUT_CAP = 32_000;

// OpenRouter's ids open with a vendor, and have a dot in the version.
const CLAUDE_BEFORE_4_6 = /(?:^|\/)claude-(?:3|[a-z]+-4(?:[-.][0-5])?(?:-\d{8})?(?:$|:))/;
const CLAUDE_AFTER_4_6 = /(?:^|\/)claude-[a-z]+-(?:4[-.][7-9]|[5-9])/;
const CLAUDE_THINKS_UNASKED = /^claude-[a-z]+-[5-9]/;
const CLAUDE_CHOOSES_TOOLS = /\/claude-(?:(?:opus|sonnet)-5\.[5-9]|fable-5\.[1-9])/;
const REASONING_GPT = /^(?:openai\/)?(?:o\d|gpt-[5-9](?!-chat))/;
const THINKING_GEMINI = /^gemini-(?!1\.|2\.0)/;

function leftOut(option: keyof ModelOptions, warn: (message: string) => void): undefined {
  warn(`"modelOptions.${option}" is left out, since the model would not take it.`);
}

export const anthropicSettings: SettingsOf = (id, options, warn): Settings => {
  const { reasoningEffort: effort, maxOutputTokens = CLAUDE_OUTPUT_CAP } = options;
  const adaptive = { type: "adaptive", display: "summarized" };
  const sending = (anthropic = {}): Settings => ({ maxOutputTokens, providerOptions: { anthropic } });
  if (effort === undefined) return sending(CLAUDE_THINKS_UNASKED.test(id) ? { thinking: adaptive } : {});
  if (effort === "none") return sending({ thinking: { type: "disabled" } });
  if (!CLAUDE_BEFORE_4_6.test(id))
    return sending({ thinking: adaptive, effort: effort === "minimal" ? "low" : effort });

  const budgetTokens = Math.min(THINKING_BUDGETS[effort], Math.floor(MOST_THINKING_SHARE * maxOutputTokens));
  if (budgetTokens < THINKING_BUDGETS.minimal) return sending(leftOut("reasoningEffort", warn));
  // The SDK adds the budget back, and a cap includes reasoning for every other model.
  return {
    ...sending({ thinking: { type: "enabled", budgetTokens } }),
    maxOutputTokens: maxOutputTokens - budgetTokens,
  };
};

export const openaiSettings: SettingsOf = (id, { reasoningEffort }) => ({
  providerOptions: {
    openai: {
      // Nothing is stored at the provider, so the journal alone can rebuild any request.
      store: false,
      reasoningEffort,
      ...(REASONING_GPT.test(id) && reasoningEffort !== "none" && { reasoningSummary: "auto" }),
    },
  },
});

export const googleSettings: SettingsOf = (id, { reasoningEffort: asked }, warn): Settings => {
  if (!THINKING_GEMINI.test(id)) {
    if (asked !== undefined && asked !== "none") leftOut("reasoningEffort", warn);
    return {};
  }
  const takesBudget = id.startsWith("gemini-2");
  const mustThink = !takesBudget || id.includes("-pro");
  const effort = asked === "none" && mustThink ? "minimal" : asked;
  if (effort !== asked) warn('"modelOptions.reasoningEffort" is "minimal", since the model always reasons.');
  const amount =
    effort && (takesBudget ? { thinkingBudget: THINKING_BUDGETS[effort] } : { thinkingLevel: effort });
  return {
    providerOptions: { google: { thinkingConfig: { includeThoughts: effort !== "none", ...amount } } },
  };
};

/** The SDKs for Chat know nothing of the model behind it, whose own rules still hold. */
const upstreamSettings: SettingsOf = (id, { temperature, toolChoice, reasoningEffort }, warn) => {
  const claudeThinks = id.startsWith("anthropic/") && (reasoningEffort ?? "none") !== "none";
  const fixesTemperature =
    claudeThinks || CLAUDE_AFTER_4_6.test(id) || (REASONING_GPT.test(id) && reasoningEffort !== "none");
  const choosesTools = CLAUDE_CHOOSES_TOOLS.test(id) || (claudeThinks && CLAUDE_BEFORE_4_6.test(id));
  return {
    ...(temperature !== undefined && fixesTemperature && { temperature: leftOut("temperature", warn) }),
    ...(toolChoice === "required" && choosesTools && { toolChoice: leftOut("toolChoice", warn) }),
  };
};

export const openrouterSettings: SettingsOf = (id, options, warn) => ({
  ...upstreamSettings(id, options, warn),
  providerOptions: {
    openrouter: {
      usage: { include: true },
      // Otherwise it may cut the middle out of a long context, and say nothing.
      transforms: [],
      ...(options.reasoningEffort && { reasoning: { effort: options.reasoningEffort } }),
      // Gemini's signatures do not carry over between its two upstreams.
      ...(id.startsWith("google/gemini") && {
        provider: { order: ["google-ai-studio"], allow_fallbacks: false },
      }),
    },
  },
});

export const compatibleSettings: SettingsOf = (id, options, warn) => {
  const { reasoningEffort, maxOutputTokens } = options;
  // These models reject the usual name of the cap.
  const renamesCap = REASONING_GPT.test(id);
  return {
    ...upstreamSettings(id, options, warn),
    ...(renamesCap && { maxOutputTokens: undefined }),
    providerOptions: {
      compatible: { reasoningEffort, ...(renamesCap && { max_completion_tokens: maxOutputTokens }) },
    },
  };
};
