import { MALFORMED_ARGUMENTS } from "../faults.ts";
import { type Fields, optionalObjects, Rejection } from "../json.ts";
import { checkGptEffort } from "../profiles/efforts.ts";
import { gpt, isReasoningGpt } from "../profiles/gpt.ts";
import { versionOf } from "../profiles/profile.ts";
import { json, type Wire } from "../wire.ts";
import { chatUsage } from "./chat.ts";
import { onChat } from "./chat-input.ts";
import { chatServer } from "./chat-server.ts";
import { OVERFLOW, openaiError } from "./openai-errors.ts";

// The wordings in this file are those of error bodies quoted in public bug reports of 2026.

const SHORTEN = "Please reduce the length of the messages or completion.";

const openaiServer = chatServer({
  profileOf: (model) => onChat(gpt(model, "chat")),
  overflowOf: () => openaiError(OVERFLOW.message, OVERFLOW.code),
});

export const openaiChat: Wire = {
  ...openaiServer,
  read(incoming) {
    const conversation = openaiServer.read(incoming);
    const { model, thinking } = conversation;
    checkGptEffort(model, thinking.effort);
    if (isReasoningGpt(model)) checkReasoningOnChat(incoming.body, model, thinking.effort);
    return conversation;
  },
};

export const deepseek = chatServer({
  reservesOutput: true,
  checkMessage(message, _at, thinks) {
    if (!thinks || !message.tool_calls || typeof message.reasoning_content === "string") return;
    throw new Rejection("The `reasoning_content` in the thinking mode must be passed back to the API.");
  },
  errorOf: ({ message }) => deepseekError(message),
  overflowOf: ({ inputTokens, outputTokens, windowTokens }) =>
    deepseekError(
      `This model's maximum context length is ${windowTokens} tokens. However, you requested ` +
        `${inputTokens + outputTokens} tokens (${inputTokens} in the messages, ${outputTokens} in the completion). ${SHORTEN}`,
    ),
  usageOf: (answer) => ({
    ...chatUsage(answer),
    prompt_tokens_details: undefined,
    prompt_cache_hit_tokens: answer.usage.cachedTokens,
    prompt_cache_miss_tokens: answer.usage.inputTokens - answer.usage.cachedTokens,
  }),
});

export const kimi = chatServer({
  reservesOutput: true,
  checkMessage(message, at, thinks) {
    if (!thinks || !message.tool_calls || message.reasoning_content) return;
    throw new Rejection(
      `thinking is enabled but reasoning_content is missing in assistant tool call message at index ${at}`,
    );
  },
  overflowOf: ({ inputTokens, outputTokens, windowTokens }) =>
    openaiError(
      `Invalid request: Your request exceeded model token limit: ${windowTokens} (requested: ${inputTokens + outputTokens})`,
    ),
  usageOf: (answer) => ({
    ...chatUsage(answer),
    prompt_tokens_details: undefined,
    cached_tokens: answer.usage.cachedTokens,
  }),
});

export const groq: Wire = {
  ...chatServer({
    reasoningField: "reasoning",
    checkMessage(message, at) {
      if (!("reasoning_content" in message)) return;
      throw new Rejection(
        `'messages.${at}' : for 'role:assistant' the following must be satisfied` +
          `[('messages.${at}' : property 'reasoning_content' is unsupported)]`,
      );
    },
    overflowOf: () => openaiError(SHORTEN, OVERFLOW.code),
    spendCap: json(
      400,
      openaiError(
        "Organization has blocked API access because a spend alert threshold was met. Please visit " +
          "https://console.groq.com/settings/billing to manage your spend alerts.",
        "spend_limit_reached",
      ),
    ),
  }),
  malformedCall: json(400, {
    error: {
      message:
        "Failed to call a function. Please adjust your prompt. See 'failed_generation' for more details.",
      type: "invalid_request_error",
      code: "tool_use_failed",
      failed_generation: `<function=write_note${MALFORMED_ARGUMENTS}</function>`,
    },
  }),
};

export const cerebras = chatServer({
  reasoningField: "reasoning",
  checkMessage(message, at) {
    if (!("reasoning_content" in message)) return;
    const field = `messages.${at}.assistant.reasoning_content`;
    throw new Rejection(`${field}: property '${field}' is unsupported`);
  },
  errorOf: ({ message }) => cerebrasError(message, "validation_error", "wrong_api_format"),
  overflowOf: ({ inputTokens, windowTokens }) =>
    cerebrasError(
      `${SHORTEN} Current length is ${inputTokens} while limit is ${windowTokens}`,
      "messages",
      OVERFLOW.code,
    ),
});

export const xai = chatServer({
  errorOf: ({ message }) => ({ code: "invalid-argument", error: message }),
  overflowOf: ({ inputTokens, windowTokens }) => ({
    code: "invalid-argument",
    error: `This model's maximum prompt length is ${windowTokens} but the request contains ${inputTokens} tokens.`,
  }),
  usageOf: (answer) => ({
    ...chatUsage(answer),
    completion_tokens: answer.usage.outputTokens - answer.usage.reasoningTokens,
  }),
  spendCap: json(403, {
    code: "permission-denied",
    error:
      "Your team has either used all available credits or reached its monthly spending limit. To continue " +
      "making API requests, please purchase more credits or raise your spending limit.",
  }),
});

function deepseekError(message: string): Fields {
  return openaiError(message, "invalid_request_error");
}

function cerebrasError(message: string, param: string, code: string): Fields {
  return { message, type: "invalid_request_error", param, code };
}

function checkReasoningOnChat(body: Fields, model: string, effort: string | undefined): void {
  if ("max_tokens" in body) {
    const message =
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens'.";
    throw new Rejection(message, { code: "unsupported_parameter" });
  }
  if (versionOf(model) >= 5.6 && effort !== "none" && optionalObjects(body, "tools")?.length) {
    throw new Rejection(
      `Function tools with reasoning_effort are not supported for ${model}. Use /v1/responses.`,
    );
  }
}
