import type { LanguageModelV3, SharedV3ProviderMetadata, SharedV3ProviderOptions } from "@ai-sdk/provider";
import * as Predicate from "effect/Predicate";
import {
  anthropicSettings,
  compatibleSettings,
  googleSettings,
  openaiSettings,
  openrouterSettings,
  type SettingsOf,
} from "./settings.ts";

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
  readonly settings: SettingsOf;
  rules?(id: string): HistoryRules;
  /** The provider's own bill for a reply, in USD. */
  billed?(metadata: SharedV3ProviderMetadata): number | undefined;
  /** Of the OpenAI-compatible kind. */
  readonly hasNoEmbeddings?: boolean;
}

const CLAUDE: HistoryRules = {
  bindsPrefix: true,
  cacheMarker: { anthropic: { cacheControl: { type: "ephemeral" } } },
};

const anthropic: Protocol = {
  usualUrl: "https://api.anthropic.com/v1",
  hasNoEmbeddings: true,
  open: async (id, connection) =>
    (await import("@ai-sdk/anthropic")).createAnthropic(connection).messages(id),
  rules: () => CLAUDE,
  settings: anthropicSettings,
};

const openai: Protocol = {
  usualUrl: "https://api.openai.com/v1",
  open: async (id, connection) => (await import("@ai-sdk/openai")).createOpenAI(connection).responses(id),
  settings: openaiSettings,
};

const google: Protocol = {
  usualUrl: "https://generativelanguage.googleapis.com/v1beta",
  hasNoEmbeddings: true,
  open: async (id, connection) =>
    (await import("@ai-sdk/google")).createGoogleGenerativeAI(connection).chat(id),
  settings: googleSettings,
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
  settings: openrouterSettings,
  billed({ openrouter: { usage } = {} }) {
    return Predicate.hasProperty(usage, "cost") && Predicate.isNumber(usage.cost) ? usage.cost : undefined;
  },
};

const compatible: Protocol = {
  open: async (id, connection) =>
    (await import("@ai-sdk/openai-compatible"))
      .createOpenAICompatible({ ...connection, name: "compatible", includeUsage: true })
      .chatModel(id),
  settings: compatibleSettings,
};

/** By prefix. */
export const PROTOCOLS: Readonly<Record<string, Protocol>> = {
  anthropic,
  openai,
  google,
  openrouter,
  "*": compatible,
};
