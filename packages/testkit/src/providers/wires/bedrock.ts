import { Rejection } from "../json.ts";
import { claude } from "../profiles/claude.ts";
import { bearerOf, modelIn, type RequestHeaders, type Wire } from "../wire.ts";
import { renderMessages } from "./anthropic.ts";
import { bedrockErrors, STREAM_FAILURE } from "./bedrock-errors.ts";
import { readCloudClaude } from "./cloud-claude.ts";
import { EVENT_STREAM, eventFrame } from "./event-stream.ts";

const ROUTE = /^\/model\/([^/]+)\/invoke(?:-with-response-stream)?$/;

/** The access key id of a SigV4 header passes for the key. The signature itself is not verified. */
export function bedrockKeyOf(headers: RequestHeaders): string {
  return (
    /^AWS4-HMAC-SHA256 Credential=([^/]+)\//.exec(String(headers.authorization))?.[1] ?? bearerOf(headers)
  );
}

/** InvokeModel, which wraps each of Anthropic's events in a binary frame. */
export const bedrockClaude: Wire = {
  ...bedrockErrors,
  route: ROUTE,
  profileOf: claude,

  read(incoming) {
    const { path, body } = incoming;
    if ("stream" in body) throw new Rejection("stream: Extra inputs are not permitted");
    const hosting = {
      version: "bedrock-2023-05-31",
      model: modelIn(path, ROUTE),
      streams: path.endsWith("-stream"),
    };
    // Bedrock reads betas from the body only.
    return readCloudClaude({ ...incoming, headers: {} }, hosting);
  },

  render: (answer) => ({
    ...renderMessages(answer, (type, fields) =>
      eventFrame("chunk", { bytes: Buffer.from(JSON.stringify({ type, ...fields })).toString("base64") }),
    ),
    failure: STREAM_FAILURE,
    contentType: EVENT_STREAM,
  }),
};
