import { bearerOf, type RequestHeaders, type Wire } from "./wire.ts";
import { anthropic } from "./wires/anthropic.ts";
import { azure } from "./wires/azure.ts";
import { bedrockClaude, bedrockKeyOf } from "./wires/bedrock.ts";
import { chatServerOf } from "./wires/compatible.ts";
import { converse } from "./wires/converse.ts";
import { google } from "./wires/google.ts";
import { openai } from "./wires/openai.ts";
import { openrouter } from "./wires/openrouter.ts";
import { vertexClaude, vertexGemini } from "./wires/vertex.ts";

/** `openai` speaks Responses, and `compatible` speaks Chat as the server that the model's id names. */
export type Protocol =
  "anthropic" | "openai" | "google" | "openrouter" | "compatible" | "bedrock" | "vertex" | "azure";

/** Where a provider listens, and which of its wires takes a request. */
export interface Endpoint {
  readonly envPrefix: string;
  readonly basePath: string;
  readonly defaultModel: string;
  keyOf(headers: RequestHeaders): string;
  /** `model` is the one in the body, and is empty when the body names none. */
  wireOf(request: { readonly path: string; readonly model: string }): Wire;
}

export const ENDPOINTS: Readonly<Record<Protocol, Endpoint>> = {
  anthropic: {
    envPrefix: "ANTHROPIC",
    basePath: "/v1",
    defaultModel: "anthropic/claude-sonnet-5-5",
    keyOf: (headers) => String(headers["x-api-key"] ?? ""),
    wireOf: () => anthropic,
  },
  openai: {
    envPrefix: "OPENAI",
    basePath: "/v1",
    defaultModel: "openai/gpt-5.6-terra",
    keyOf: bearerOf,
    wireOf: () => openai,
  },
  google: {
    envPrefix: "GOOGLE",
    basePath: "/v1beta",
    defaultModel: "google/gemini-3.1-pro-preview",
    keyOf: (headers) => String(headers["x-goog-api-key"] ?? ""),
    wireOf: () => google,
  },
  openrouter: {
    envPrefix: "OPENROUTER",
    basePath: "/api/v1",
    defaultModel: "openrouter/anthropic/claude-sonnet-5.5",
    keyOf: bearerOf,
    wireOf: () => openrouter,
  },
  compatible: {
    envPrefix: "LOCAL",
    basePath: "/v1",
    defaultModel: "local/mistral-small",
    keyOf: bearerOf,
    wireOf: ({ model }) => chatServerOf(model),
  },
  bedrock: {
    envPrefix: "BEDROCK",
    basePath: "",
    defaultModel: "bedrock/global.anthropic.claude-sonnet-5-5",
    keyOf: bedrockKeyOf,
    wireOf: ({ path }) => (converse.route.test(path) ? converse : bedrockClaude),
  },
  vertex: {
    envPrefix: "VERTEX",
    basePath: "/v1/projects/mock/locations/global",
    defaultModel: "vertex/gemini-3.1-pro-preview",
    keyOf: (headers) => String(headers["x-goog-api-key"] ?? bearerOf(headers)),
    wireOf: ({ path }) => (vertexClaude.route.test(path) ? vertexClaude : vertexGemini),
  },
  azure: {
    envPrefix: "AZURE",
    basePath: "/openai/v1",
    defaultModel: "azure/gpt-5.6-terra",
    keyOf: (headers) => String(headers["api-key"] ?? ""),
    wireOf: () => azure,
  },
};
