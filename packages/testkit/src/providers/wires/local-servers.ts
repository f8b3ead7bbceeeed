import { callsIn } from "../conversation.ts";
import { MALFORMED_ARGUMENTS } from "../faults.ts";
import type { Fields } from "../json.ts";
import { local } from "../profiles/local.ts";
import { json, type Wire } from "../wire.ts";
import { chatUsage } from "./chat.ts";
import { onChat } from "./chat-input.ts";
import { chatServer } from "./chat-server.ts";
import { openaiError } from "./openai-errors.ts";

export const llamaCpp = chatServer({
  // llama.cpp reports what a template raises as its own failure, though no retry can help.
  profileOf: (model) => onChat(local(model, 500)),
  errorOf: ({ status, message }) => localError(status, message),
  overflowOf: ({ inputTokens, windowTokens }) =>
    localError(400, "the request exceeds the available context size, try increasing it", {
      type: "exceed_context_size_error",
      n_prompt_tokens: inputTokens,
      n_ctx: windowTokens,
    }),
});

export const vllm = chatServer({
  profileOf: (model) => onChat(local(model, 400)),
  reservesOutput: true,
  errorOf: ({ status, message }) => localError(status, message),
  overflowOf: ({ inputTokens, outputTokens, windowTokens }) =>
    localError(
      400,
      `This model's maximum context length is ${windowTokens} tokens. However, you requested ${inputTokens + outputTokens} tokens.`,
    ),
  usageOf: (answer) => ({ ...chatUsage(answer), prompt_tokens_details: null }),
  // vLLM can call cut-off arguments a finished tool call.
  dialectOf: ({ blocks }, { options }) =>
    callsIn(blocks).length > 0 && options.toolParser !== false ? { finishReason: "tool_calls" } : {},
});

export const sglang = chatServer({
  profileOf: (model) => onChat(local(model, 400)),
  errorOf: ({ status, message }) => sglangError(status, message),
  overflowOf: ({ inputTokens, windowTokens }) =>
    sglangError(
      400,
      `The input (${inputTokens} tokens) is longer than the model's context length (${windowTokens} tokens).`,
    ),
});

export const lmStudio = chatServer({
  profileOf: (model) => onChat(local(model, 400)),
  errorOf: ({ message }) => ({ error: message }),
  // The garbled order of the words is LM Studio's own.
  overflowOf: ({ inputTokens, windowTokens }) => ({
    error:
      `Trying to keep the first ${inputTokens} tokens when context the overflows. However, the model is ` +
      `loaded with context length of only ${windowTokens} tokens, which is not enough. Try to load the ` +
      "model with a larger context length, or provide a shorter input",
  }),
});

const PARSE_ERROR = `error parsing tool call: raw='${MALFORMED_ARGUMENTS}', err=invalid character ']' after top-level value`;

export const ollama: Wire = {
  ...chatServer({ reasoningField: "reasoning" }),
  malformedCall: json(500, openaiError(PARSE_ERROR, null, "api_error")),
};

function localError(code: number, message: string, details?: Fields): Fields {
  return {
    error: { code, message, type: code === 500 ? "server_error" : "invalid_request_error", ...details },
  };
}

function sglangError(code: number, message: string): Fields {
  return { object: "error", message, type: "BadRequestError", param: null, code };
}
