import { type Hosting, variable } from "../endpoint.ts";
import { cachePoints } from "../prompt.ts";
import type { Protocol } from "../protocol.ts";
import { isClaude, messages } from "./claude.ts";
import { geminiSettings } from "./gemini.ts";
import { responses } from "./responses.ts";

/** Claude in Anthropic's own format, which keeps its rules in one place, and other models through Converse. */
export function bedrock(id: string): Protocol {
  const region = variable("AWS_REGION") ?? variable("AWS_DEFAULT_REGION");
  const token = variable("AWS_BEARER_TOKEN_BEDROCK");
  const canSign = [region, variable("AWS_ACCESS_KEY_ID"), variable("AWS_SECRET_ACCESS_KEY")].every(Boolean);
  const hosting: Hosting = {
    usualUrl: region && `https://bedrock-runtime.${region}.amazonaws.com`,
    addressFrom: "AWS_REGION",
    credentials: {
      description: "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_REGION",
      areSet: canSign || token !== undefined,
    },
  };
  if (isClaude(id)) {
    return {
      ...messages,
      hosting,
      open: async ({ apiKey, ...connection }) =>
        (await import("@ai-sdk/amazon-bedrock/anthropic"))
          .createBedrockAnthropic({ ...connection, region, apiKey: apiKey || token })
          .languageModel(id),
    };
  }
  return {
    hosting,
    open: async ({ apiKey, ...connection }) =>
      (await import("@ai-sdk/amazon-bedrock"))
        .createAmazonBedrock({ ...connection, region, apiKey: apiKey || token })
        .languageModel(id),
    optionsKey: "bedrock",
    hasInlineThoughts: true,
    settings: ({ options: { reasoningEffort: effort } }) =>
      effort === undefined || effort === "none"
        ? {}
        : {
            own: {
              reasoningConfig: { maxReasoningEffort: effort, ...(/nova/.test(id) && { type: "enabled" }) },
            },
          },
    prepare(prompt, call) {
      for (const message of cachePoints(prompt, call))
        message.providerOptions = { bedrock: { cachePoint: { type: "default" } } };
    },
  };
}

/** Gemini and Claude. Without a key, the SDK signs in with Google's application default credentials. */
export function vertex(id: string): Protocol {
  const project = variable("GOOGLE_VERTEX_PROJECT");
  const location = variable("GOOGLE_VERTEX_LOCATION") ?? "global";
  const hosting: Hosting = {
    usualUrl: project && `https://${vertexHost(location)}/v1/projects/${project}/locations/${location}`,
    addressFrom: "GOOGLE_VERTEX_PROJECT",
    credentials: {
      description: "GOOGLE_VERTEX_PROJECT and Google's default credentials",
      areSet: Boolean(project),
    },
  };
  if (isClaude(id)) {
    return {
      ...messages,
      hosting,
      open: async ({ apiKey, baseURL, fetch }) =>
        (await import("@ai-sdk/google-vertex/anthropic"))
          .createVertexAnthropic({
            baseURL: `${baseURL}/publishers/anthropic/models`,
            fetch,
            // Vertex takes no API key for Claude, so the key is an access token.
            ...(apiKey !== "" && { generateAuthToken: () => Promise.resolve(apiKey) }),
          })
          .languageModel(id),
    };
  }
  return {
    hosting,
    open: async ({ baseURL, ...connection }) =>
      (await import("@ai-sdk/google-vertex"))
        .createVertex({ ...connection, baseURL: `${baseURL}/publishers/google`, project, location })
        .languageModel(id),
    optionsKey: "vertex",
    settings: geminiSettings,
  };
}

function vertexHost(location: string): string {
  if (location === "global") return "aiplatform.googleapis.com";
  return /^(?:eu|us)$/.test(location)
    ? `aiplatform.${location}.rep.googleapis.com`
    : `${location}-aiplatform.googleapis.com`;
}

/** The id is the name of a deployment. */
export function azure(id: string): Protocol {
  const resource = variable("AZURE_RESOURCE_NAME");
  return {
    ...responses,
    hosting: {
      usualUrl: resource && `https://${resource}.openai.azure.com/openai/v1`,
      addressFrom: "AZURE_RESOURCE_NAME",
    },
    open: async (connection) => (await import("@ai-sdk/azure")).createAzure(connection).responses(id),
    optionsKey: "azure",
    keyHeader: "api-key",
  };
}
