import type { StatusFault } from "../faults.ts";
import { type Fields, objects, optionalObject, optionalObjects, Rejection } from "../json.ts";
import { json, modelIn, type Wire } from "../wire.ts";
import { anthropic } from "./anthropic.ts";
import { readCloudClaude } from "./cloud-claude.ts";
import { google, googleError } from "./google.ts";

const PUBLISHERS = "^/v1/projects/[^/]+/locations/[^/]+/publishers";
const CLAUDE_ROUTE = new RegExp(`${PUBLISHERS}/anthropic/models/([^/:]+):(?:streamRawPredict|rawPredict)$`);
const GEMINI_ROUTE = new RegExp(
  `${PUBLISHERS}/google/models/[^/:]+:(?:streamGenerateContent|generateContent)$`,
);

/** Google Cloud gives these itself, whichever model was asked for. */
const FAULTS: Partial<Record<StatusFault, readonly [status: number, message: string]>> = {
  "rate-limit": [
    429,
    "Resource exhausted. Please try again later. Please refer to https://cloud.google.com/vertex-ai/generative-ai/docs/error-code-429 for more details.",
  ],
  "no-credit": [
    403,
    "This API method requires billing to be enabled. Please enable billing on project #mock.",
  ],
  "spend-cap": [403, "Spend cap breached for project: projects/mock for service: aiplatform.googleapis.com"],
};

function failOnVertex(publisher: Wire): Wire["fail"] {
  return (fault, details) => {
    const own = FAULTS[fault];
    if (own) return json(own[0], googleError(...own), details.retryAfterSeconds);
    return (fault === "bad-key" || fault === "quota" ? google : publisher).fail(fault, details);
  };
}

export const vertexClaude: Wire = {
  ...anthropic,
  route: CLAUDE_ROUTE,
  fail: failOnVertex(anthropic),
  read: (incoming) =>
    readCloudClaude(incoming, {
      version: "vertex-2023-10-16",
      model: modelIn(incoming.path, CLAUDE_ROUTE),
      streams: incoming.body.stream === true,
    }),
};

export const vertexGemini: Wire = {
  ...google,
  route: GEMINI_ROUTE,
  fail: failOnVertex(google),
  read(incoming) {
    objects(incoming.body, "contents").forEach(checkNoIds);
    return google.read(incoming);
  },
};

/** Vertex's v1 gives its calls ids, but refuses them when they come back. */
function checkNoIds(content: Fields, at: number): void {
  for (const [index, part] of (optionalObjects(content, "parts") ?? []).entries()) {
    const call = optionalObject(part, "functionCall");
    if ((call ?? optionalObject(part, "functionResponse"))?.id === undefined) continue;
    const place = `contents[${at}].parts[${index}].${call ? "function_call" : "function_response"}`;
    throw new Rejection(`Invalid JSON payload received. Unknown name "id" at '${place}': Cannot find field.`);
  }
}
