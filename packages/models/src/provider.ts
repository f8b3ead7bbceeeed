import type { LanguageModelV3, SharedV3Warning } from "@ai-sdk/provider";
import { type Model, type ModelReply, type ModelRequest, type ReplyContext, sum } from "@longhaul/core";
import { listedCost } from "./prices.ts";
import { toPrompt, toTools } from "./prompt.ts";
import type { Protocol } from "./protocols.ts";
import { serviceOf } from "./service.ts";
import { collect } from "./stream.ts";
import { countTokens } from "./tokens.ts";

/** The model `PREFIX/ID`, spoken to in a protocol. Throws `BadInput` when its variables are not set. */
export function connect(name: string, protocol: Protocol): Model {
  const service = serviceOf(name, protocol);
  const { prefix, id } = service;
  const isListed = listedCost(prefix, id, { inputTokens: 1, outputTokens: 1 }) !== undefined;
  let client: LanguageModelV3 | undefined;

  async function attempt(
    request: ModelRequest,
    { warn }: ReplyContext,
    abortSignal: AbortSignal,
  ): Promise<ModelReply> {
    client ??= await protocol.open(id, service.connection);
    const tell = (message: string): void => warn(`${name}: ${message}`);
    const { temperature, maxOutputTokens, toolChoice } = request.options;
    const { prompt, droppedReasoning } = toPrompt(request, protocol.rules?.(id) ?? {});
    const { stream } = await client.doStream({
      prompt,
      temperature,
      maxOutputTokens,
      ...(request.tools.length > 0 && {
        tools: toTools(request),
        toolChoice: toolChoice && { type: toolChoice },
      }),
      ...protocol.settings(id, request.options, tell),
      abortSignal,
    });
    const { metadata, warnings, ...reply } = await collect(stream);
    for (const warning of warnings) if (warning.type !== "other") tell(textOf(warning));
    const costUsd =
      protocol.billed?.(metadata) ??
      (isListed ? listedCost(prefix, id, reply.usage ?? estimatedUsage(request, reply)) : undefined);
    return { ...reply, costUsd, ...(droppedReasoning > 0 && { droppedReasoning }) };
  }

  return {
    name,
    isPriced: isListed || protocol.billed !== undefined,
    reply: (request, context) => service.call((signal) => attempt(request, context, signal), context),
  };
}

/** Such as a temperature that the model does not take. */
function textOf(warning: Exclude<SharedV3Warning, { type: "other" }>): string {
  return warning.details ?? `it does not support ${warning.feature}, which was left out.`;
}

/** So that a reply without counts still goes against a cost limit. */
function estimatedUsage(
  { briefing, tools, messages }: ModelRequest,
  { parts }: ModelReply,
): NonNullable<ModelReply["usage"]> {
  const pinned = countTokens({ role: "user", text: briefing + JSON.stringify(tools) });
  return {
    inputTokens: pinned + sum(messages, countTokens),
    outputTokens: countTokens({ role: "assistant", parts }),
  };
}
