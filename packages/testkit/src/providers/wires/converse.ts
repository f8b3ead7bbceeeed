import { type Fields, parseJson } from "../json.ts";
import { plain } from "../profiles/local.ts";
import type { Profile } from "../profiles/profile.ts";
import { type Answer, deltasOf, type Rendering, type Wire } from "../wire.ts";
import { bedrockErrors, STREAM_FAILURE } from "./bedrock-errors.ts";
import { CONVERSE_ROUTE, readConverse } from "./converse-input.ts";
import { EVENT_STREAM, eventFrame } from "./event-stream.ts";

const STOPS = {
  end: "end_turn",
  calls: "tool_use",
  "output-cap": "max_tokens",
  window: "max_tokens",
  refusal: "content_filtered",
};

/** Every model caches like Amazon's Nova, which needs a cache point after at least 1,000 tokens. */
const PROFILE: Profile = {
  ...plain,
  cache: { needsMarkers: true, tokensMin: 1000, billsWrites: true },
  callId: (hash) => `tooluse_${hash}`,
};

/** Bedrock's Converse API, for models other than Claude. */
export const converse: Wire = {
  ...bedrockErrors,
  route: CONVERSE_ROUTE,
  read: readConverse,
  profileOf: () => PROFILE,
  render,
};

interface Piece {
  /** Only a call has an event that starts its block. */
  readonly start?: Fields;
  readonly deltas: ReadonlyArray<Fields>;
  readonly whole: Fields;
}

function piecesOf({ reasoning, blocks }: Answer): Piece[] {
  const pieces = blocks.map((block): Piece => {
    const deltas = deltasOf(block.text);
    if (block.type === "text")
      return { deltas: deltas.map((text) => ({ text })), whole: { text: block.text } };
    const toolUse = { toolUseId: block.id, name: block.tool };
    return {
      start: { toolUse },
      deltas: deltas.map((input) => ({ toolUse: { input } })),
      whole: { toolUse: { ...toolUse, input: parseJson(block.text) ?? {} } },
    };
  });
  if (!reasoning) return pieces;
  const deltas = deltasOf(reasoning.text).map((text) => ({ reasoningContent: { text } }));
  return [{ deltas, whole: { reasoningContent: { reasoningText: { text: reasoning.text } } } }, ...pieces];
}

function render(answer: Answer): Rendering {
  const { inputTokens, cachedTokens, cacheWriteTokens, outputTokens } = answer.usage;
  const usage = {
    inputTokens: inputTokens - cachedTokens - cacheWriteTokens,
    cacheReadInputTokens: cachedTokens,
    cacheWriteInputTokens: cacheWriteTokens,
    outputTokens,
    totalTokens: inputTokens + outputTokens,
  };
  const stopReason = STOPS[answer.stop];
  const pieces = piecesOf(answer);
  return {
    contentType: EVENT_STREAM,
    opening: eventFrame("messageStart", { role: "assistant" }),
    content: pieces.flatMap(({ start, deltas }, contentBlockIndex) => [
      ...(start ? [eventFrame("contentBlockStart", { contentBlockIndex, start })] : []),
      ...deltas.map((delta) => eventFrame("contentBlockDelta", { contentBlockIndex, delta })),
      eventFrame("contentBlockStop", { contentBlockIndex }),
    ]),
    closing: [eventFrame("messageStop", { stopReason }), eventFrame("metadata", { usage })],
    failure: STREAM_FAILURE,
    whole: {
      output: { message: { role: "assistant", content: pieces.map((piece) => piece.whole) } },
      stopReason,
      usage,
    },
  };
}
