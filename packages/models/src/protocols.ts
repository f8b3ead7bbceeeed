import type { LanguageModelV3, SharedV3ProviderMetadata, SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { ModelOptions } from "@longhaul/core";
import * as Predicate from "effect/Predicate";

export interface Connection {
  readonly baseURL: string;
  readonly apiKey: string;
  readonly fetch: typeof fetch;
}

/** What a model's history must look like. */
export interface HistoryRules {
  /** Its reasoning is signed over all that came before, so a trim spoils what is kept. */
  readonly bindsPrefix?: boolean;
  /** It checks every call since the last user message for its own signature. */
  readonly checksOpenTurn?: boolean;
  /** It caches only up to messages that carry this. */
  readonly cacheMarker?: SharedV3ProviderOptions;
}

/** All that differs between providers. Each SDK package is loaded on first use. */
export interface Protocol {
  readonly usualUrl?: string;
  open(id: string, connection: Connection): Promise<LanguageModelV3>;
  options(id: string, options: ModelOptions): SharedV3ProviderOptions;
  rules?(id: string): HistoryRules;
  /** The provider's own bill for a reply, in USD. */
  billed?(metadata: SharedV3ProviderMetadata): number | undefined;
  /** For a provider that requires a cap. */
  readonly usualOutputCap?: number;
  /** Of the OpenAI-compatible kind. */
  readonly hasNoEmbeddings?: boolean;
}

/** For models that take a number of tokens in place of an effort. */
const THINKING_BUDGETS = { none: 0, minimal: 1024, low: 2048, medium: 8192, high: 16_384, xhigh: 24_576 };

const CLAUDE: HistoryRules = {
  bindsPrefix: true,
  cacheMarker: { anthropic: { cacheControl: { type: "ephemeral" } } },
};
const CLAUDE_BEFORE_4_6 = /^claude-(?:3|[a-z]+-4(?:-[0-5])?(?:-\d{8})?$)/;
const CLAUDE_THINKS_UNASKED = /^claude-[a-z]+-[5-9]/;

const anthropic: Protocol = {
  usualUrl: "https://api.anthropic.com/v1",
  usualOutputCap: 32_000,
  hasNoEmbeddings: true,
  open: async (id, connection) =>
    (await import("@ai-sdk/anthropic")).createAnthropic(connection).messages(id),
  rules: () => CLAUDE,
  options(id, { reasoningEffort: effort }): SharedV3ProviderOptions {
    const adaptive = { type: "adaptive", display: "summarized" };
    if (effort === undefined)
      return CLAUDE_THINKS_UNASKED.test(id) ? { anthropic: { thinking: adaptive } } : {};
    if (effort === "none") return { anthropic: { thinking: { type: "disabled" } } };
    return CLAUDE_BEFORE_4_6.test(id)
      ? { anthropic: { thinking: { type: "enabled", budgetTokens: THINKING_BUDGETS[effort] } } }
      : { anthropic: { thinking: adaptive, effort: effort === "minimal" ? "low" : effort } };
  },
};

const openai: Protocol = {
  usualUrl: "https://api.openai.com/v1",
  open: async (id, connection) => (await import("@ai-sdk/openai")).createOpenAI(connection).responses(id),
  // Nothing is stored at the provider, so the journal alone can rebuild any request.
  options: (_, { reasoningEffort }) => ({
    openai: { store: false, ...(reasoningEffort && { reasoningEffort, reasoningSummary: "auto" }) },
  }),
};

const google: Protocol = {
  usualUrl: "https://generativelanguage.googleapis.com/v1beta",
  hasNoEmbeddings: true,
  open: async (id, connection) =>
    (await import("@ai-sdk/google")).createGoogleGenerativeAI(connection).chat(id),
  options(id, { reasoningEffort: effort }): SharedV3ProviderOptions {
    if (!/^gemini-(?!1\.|2\.0)/.test(id)) return {};
    const level = effort === "none" ? "minimal" : effort;
    const amount =
      effort &&
      (id.startsWith("gemini-2") ? { thinkingBudget: THINKING_BUDGETS[effort] } : { thinkingLevel: level });
    return { google: { thinkingConfig: { includeThoughts: effort !== "none", ...amount } } };
  },
};

const openrouter: Protocol = {
  usualUrl: "https://openrouter.ai/api/v1",
  async open(id, connection) {
    // Or it prints a line for each of Gemini's unsigned thoughts, on every turn.
    (globalThis as { AI_SDK_LOG_WARNINGS?: unknown }).AI_SDK_LOG_WARNINGS ??= false;
    const { createOpenRouter } = await import("@openrouter/ai-sdk-provider");
    return createOpenRouter({ ...connection, compatibility: "strict" }).chat(id);
  },
  rules: (id) => (id.startsWith("anthropic/") ? CLAUDE : { checksOpenTurn: id.startsWith("google/") }),
  options: (id, { reasoningEffort: effort }) => ({
    openrouter: {
      usage: { include: true },
      // Otherwise it may cut the middle out of a long context, and say nothing.
      transforms: [],
      ...(effort && { reasoning: { effort } }),
      // Gemini's signatures do not carry over between its two upstreams.
      ...(id.startsWith("google/gemini") && {
        provider: { order: ["google-ai-studio"], allow_fallbacks: false },
      }),
    },
  }),
  billed({ openrouter: { usage } = {} }) {
    return Predicate.hasProperty(usage, "cost") && Predicate.isNumber(usage.cost) ? usage.cost : undefined;
  },
};

const compatible: Protocol = {
  open: async (id, connection) =>
    (await import("@ai-sdk/openai-compatible"))
      .createOpenAICompatible({ ...connection, name: "compatible", includeUsage: true })
      .chatModel(id),
  options: (_, { reasoningEffort }) => ({ compatible: { reasoningEffort } }),
};

/** By prefix. */
export const PROTOCOLS: Readonly<Record<string, Protocol>> = {
  anthropic,
  openai,
  google,
  openrouter,
  "*": compatible,
};
