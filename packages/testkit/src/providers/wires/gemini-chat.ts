import { type Block, callsIn } from "../conversation.ts";
import { type Fields, optionalObject, optionalObjects, optionalString, Rejection } from "../json.ts";
import { checkGeminiEffort } from "../profiles/efforts.ts";
import { gemini } from "../profiles/gemini.ts";
import type { Outgoing, Wire } from "../wire.ts";
import { chatUsage } from "./chat.ts";
import { readChat } from "./chat-input.ts";
import { chatServer } from "./chat-server.ts";
import { google, hasMalformedCall } from "./google.ts";

const server = chatServer({
  profileOf: gemini,
  // Thinking is billed, but it shows only as the part of the total that the other two counts leave over.
  usageOf: (answer) => ({
    ...chatUsage(answer),
    completion_tokens: answer.usage.outputTokens - answer.usage.reasoningTokens,
    completion_tokens_details: undefined,
  }),
  dialectOf(answer, { body }) {
    if (hasMalformedCall(answer)) {
      return { finishReason: "function_call_filter: MALFORMED_FUNCTION_CALL", callsOf: () => [] };
    }
    const extra_content = answer.reasoning && { google: { thought_signature: answer.reasoning.signature } };
    return {
      finishReason: body.stream === true && answer.stop === "calls" ? "stop" : undefined,
      callsOf: (calls) => calls.map((call, at) => (at === 0 ? { ...call, extra_content } : call)),
      streamsWholeCalls: true,
    };
  },
});

/** Gemini's own Chat endpoint, which keeps the rules and the errors of generateContent. */
export const geminiChat: Wire = {
  ...server,
  truncates: false,
  reject: (rejection) => inList(google.reject(rejection)),
  fail: (fault, details) => inList(google.fail(fault, details)),

  read(incoming) {
    const effort = optionalString(incoming.body, "reasoning_effort");
    if (effort === "xhigh") {
      throw new Rejection(
        "Invalid reasoning_effort: xhigh. Valid values are: high, low, medium, minimal, none",
      );
    }
    const thinking = { mode: effort === "none" ? "off" : "on", effort } as const;
    const conversation = readChat(incoming, { thinking, withReasoning: withSignatures });
    checkGeminiEffort(conversation.model, effort);
    return conversation;
  },

  overflow(conversation, sizes) {
    const refusal = google.overflow(conversation, sizes);
    return refusal && inList(refusal);
  },
};

/** This endpoint wraps each error body in a list of one. */
function inList(outgoing: Outgoing): Outgoing {
  return { ...outgoing, chunks: ["[", ...outgoing.chunks, "]"] };
}

function withSignatures(blocks: Block[], message: Fields): Block[] {
  const sent = optionalObjects(message, "tool_calls") ?? [];
  const calls = callsIn(blocks).map((call, at) => {
    const extra = optionalObject(optionalObject(sent[at] ?? {}, "extra_content") ?? {}, "google") ?? {};
    return { ...call, signature: optionalString(extra, "thought_signature") };
  });
  return [...blocks.filter((block) => block.type !== "call"), ...calls];
}
