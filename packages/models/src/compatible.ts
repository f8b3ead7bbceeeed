import { APICallError } from "@ai-sdk/provider";
import {
  BadInput,
  headOf,
  type Model,
  type ModelReply,
  type ModelRequest,
  type Provider,
  quote,
} from "@longhaul/core";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { toCallOptions } from "./prompt.ts";
import { collect } from "./stream.ts";

const RETRIES = 4;

/** `local/NAME` is the model NAME at `LOCAL_BASE_URL`, with the key `LOCAL_API_KEY` if there is one. */
export const openAiCompatible: Provider = {
  prefix: "*",
  connect(name: string): Model {
    const [prefix = "", ...rest] = name.split("/");
    const variable = prefix.toUpperCase().replace(/\W/g, "_");
    const baseURL = process.env[`${variable}_BASE_URL`]?.trim();
    const apiKey = process.env[`${variable}_API_KEY`]?.trim() || undefined;
    if (!baseURL || !/^https?:\/\//.test(baseURL)) {
      throw new BadInput({
        message: `The model ${quote(name)} needs ${variable}_BASE_URL, an OpenAI-compatible endpoint such as http://127.0.0.1:8080/v1.`,
      });
    }

    async function send(request: ModelRequest, abortSignal: AbortSignal): Promise<ModelReply> {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      const model = createOpenAICompatible({
        name: prefix,
        baseURL: baseURL as string,
        apiKey,
        includeUsage: true,
      }).chatModel(rest.join("/"));
      return collect((await model.doStream({ ...toCallOptions(request), abortSignal })).stream);
    }

    const describe = (fault: unknown): Error => {
      const text = fault instanceof Error ? fault.message : JSON.stringify(fault);
      return new Error(headOf(apiKey ? text.replaceAll(apiKey, "[key]") : text, 500));
    };
    return {
      name,
      reply: (request) =>
        Effect.tryPromise({ try: (signal) => send(request, signal), catch: (fault) => fault }).pipe(
          Effect.retry({
            schedule: Schedule.jittered(Schedule.exponential("500 millis")),
            times: RETRIES,
            while: (fault) => !APICallError.isInstance(fault) || fault.isRetryable,
          }),
          Effect.mapError(describe),
        ),
    };
  },
};
