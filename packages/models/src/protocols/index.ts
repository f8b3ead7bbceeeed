import type { Protocol } from "../protocol.ts";
import { chat } from "./chat.ts";
import { messages } from "./claude.ts";
import { azure, bedrock, vertex } from "./clouds.ts";
import { geminiSettings } from "./gemini.ts";
import { openrouter } from "./openrouter.ts";
import { responses } from "./responses.ts";

/** By prefix, the protocol for a model's id. */
export const PROTOCOLS: Readonly<Record<string, (id: string) => Protocol>> = {
  anthropic: (id) => ({
    ...messages,
    hosting: { usualUrl: "https://api.anthropic.com/v1" },
    keyHeader: "x-api-key",
    open: async (connection) => (await import("@ai-sdk/anthropic")).createAnthropic(connection).messages(id),
  }),
  openai: (id) => ({
    ...responses,
    hosting: { usualUrl: "https://api.openai.com/v1" },
    keyHeader: "authorization",
    open: async (connection) => (await import("@ai-sdk/openai")).createOpenAI(connection).responses(id),
  }),
  google: (id) => ({
    hosting: { usualUrl: "https://generativelanguage.googleapis.com/v1beta" },
    open: async (connection) =>
      (await import("@ai-sdk/google")).createGoogleGenerativeAI(connection).chat(id),
    optionsKey: "google",
    settings: geminiSettings,
  }),
  openrouter,
  bedrock,
  vertex,
  azure,
  "*": chat,
};

/** The prefixes whose address also serves OpenAI's `/embeddings`. */
export const WITH_EMBEDDINGS: ReadonlyArray<string> = ["openai", "openrouter", "azure", "*"];
