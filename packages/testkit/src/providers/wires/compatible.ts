import { callsIn } from "../conversation.ts";
import { type Fields, optionalObject, optionalObjects, optionalString, Rejection, string } from "../json.ts";
import { gpt, isReasoningGpt } from "../profiles/gpt.ts";
import { isOnVllm, local } from "../profiles/local.ts";
import { versionOf } from "../profiles/profile.ts";
import { bearerOf, deltasOf, json, type Wire } from "../wire.ts";
import { chatUsage, onChat, readChat, renderChat } from "./chat.ts";
import { failAsOpenai, OVERFLOW, openaiError, SERVER_ERROR } from "./openai-errors.ts";

/** The model's id picks the server: OpenAI's own Chat endpoint, vLLM, or else llama.cpp. */
export const compatible: Wire = {
  envPrefix: "LOCAL",
  basePath: "/v1",
  defaultModel: "local/mistral-small",
  route: /^\/v1\/chat\/completions$/,
  keyOf: bearerOf,
  profileOf: (model) => onChat(isOnOpenai(model) ? gpt(model, "chat") : local(model)),
  fail: failAsOpenai,

  read({ body }) {
    const effort = optionalString(body, "reasoning_effort");
    const model = string(body, "model");
    if (isOnOpenai(model) && isReasoningGpt(model)) checkReasoningOnChat(body, model, effort);
    return readChat(body, { mode: effort === "none" ? "off" : "on", effort });
  },

  reject({ status, message, code }, model) {
    if (model === undefined || isOnOpenai(model)) return json(status, openaiError(message, code));
    return json(status, localError(status, message));
  },

  overflow({ model, maxOutputTokens = 0 }, { inputTokens, windowTokens }) {
    if (inputTokens + (isOnVllm(model) ? maxOutputTokens : 0) <= windowTokens) return undefined;
    if (isOnOpenai(model)) return json(400, openaiError(OVERFLOW.message, OVERFLOW.code));
    if (isOnVllm(model)) {
      const message = `This model's maximum context length is ${windowTokens} tokens. However, you requested ${inputTokens + maxOutputTokens} tokens.`;
      return json(400, localError(400, message));
    }
    const details = { type: "exceed_context_size_error", n_prompt_tokens: inputTokens, n_ctx: windowTokens };
    return json(
      400,
      localError(400, "the request exceeds the available context size, try increasing it", details),
    );
  },

  render(answer, { body }) {
    const onVllm = isOnVllm(answer.model);
    const thought = answer.reasoning?.text ?? "";
    const reportsUsage =
      body.stream !== true || optionalObject(body, "stream_options")?.include_usage === true;
    // vLLM can call cut-off arguments a finished tool call.
    const stop = onVllm && callsIn(answer.blocks).length > 0 ? "calls" : answer.stop;
    return renderChat(
      { ...answer, stop },
      {
        reasoningDeltas: deltasOf(thought).map((reasoning_content) => ({ reasoning_content })),
        reasoning: { reasoning_content: thought || undefined },
        usage: reportsUsage
          ? { ...chatUsage(answer), ...(onVllm && { prompt_tokens_details: null }) }
          : undefined,
        failure: localError(500, SERVER_ERROR),
      },
    );
  },
};

function isOnOpenai(model: string): boolean {
  return /^(gpt-\d|o\d)/.test(model);
}

function localError(code: number, message: string, details?: Fields): Fields {
  return {
    error: { code, message, type: code === 500 ? "server_error" : "invalid_request_error", ...details },
  };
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
