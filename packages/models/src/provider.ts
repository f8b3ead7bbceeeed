import type { JSONObject, LanguageModelV3, SharedV3Warning } from "@ai-sdk/provider";
import type { Model, ModelReply, ModelRequest, ReplyContext } from "@longhaul/core";
import { withoutParserLeaks } from "./calls.ts";
import { type Fault, faultOf } from "./faults.ts";
import { Pricing } from "./prices.ts";
import { toPrompt, toTools } from "./prompt.ts";
import type { Call, Protocol } from "./protocol.ts";
import { acceptedOptions, type Rejected, withRejection } from "./rejections.ts";
import { relayTo } from "./relay.ts";
import { serviceOf, splitName } from "./service.ts";
import { collect } from "./stream.ts";
import { InlineThoughts } from "./thoughts.ts";
import { estimatedUsage } from "./usage.ts";

/** Assumed of a model that thinks in silence. Hosted reasoning models write about 50 to 100 tokens a second. */
const SILENT_TOKENS_PER_SECOND = 50;

/** The model `PREFIX/ID`, spoken to in a protocol. Throws `BadInput` when its variables are not set. */
export function connect(name: string, protocol: Protocol): Model {
  const { prefix, id } = splitName(name);
  const service = serviceOf(name, protocol.hosting);
  const pricing = new Pricing(prefix, id, protocol.sendsBill === true);
  const thoughts = protocol.hasInlineThoughts ? new InlineThoughts() : undefined;
  let client: LanguageModelV3 | undefined;
  let known: Rejected = new Set();

  /** One request and its reply. */
  async function send(
    request: ModelRequest,
    rejected: Rejected,
    { isLive }: ReplyContext,
    abortSignal: AbortSignal,
  ): Promise<ModelReply> {
    client ??= await protocol.open(service.connection);
    const adjustments: string[] = [];
    const adjusted = (message: string): void => void adjustments.push(message);
    const options = acceptedOptions(request.options, rejected, adjusted);
    const call: Call = { id, options, rejected, adjusted, cacheTtl: isLive ? "1h" : "5m" };
    const { prompt, droppedReasoning } = toPrompt(request, protocol);
    protocol.prepare?.(prompt, call);
    const { own, ...settings } = protocol.settings(call);
    const passed = watched({ ...own }, options.providerOptions?.[prefix] ?? {});
    const { temperature, maxOutputTokens, toolChoice } = options;
    const { stream } = await client.doStream({
      prompt,
      temperature,
      maxOutputTokens,
      ...(request.tools.length > 0 && {
        tools: toTools(request, protocol.isStrictByDefault),
        toolChoice: toolChoice && { type: toolChoice },
      }),
      ...settings,
      providerOptions: { [protocol.optionsKey]: passed.options },
      abortSignal,
    });
    const collected = await collect(stream);
    const { metadata: _, rawUsage: __, warnings, ...reply } = { ...collected, ...protocol.read?.(collected) };
    for (const warning of warnings) if (warning.type !== "other") adjusted(textOf(warning));
    for (const key of passed.unread)
      adjusted(
        `"modelOptions.providerOptions.${prefix}.${key}" is left out, since its SDK has no such option.`,
      );
    if (options.providerOptions && !options.providerOptions[prefix])
      adjusted(`"modelOptions.providerOptions" has nothing under "${prefix}", so none of it is sent.`);

    // vLLM calls a reply finished even when the cap cut its last call short.
    const isCut =
      reply.finishReason === "length" || (reply.usage?.outputTokens ?? 0) >= (maxOutputTokens ?? Infinity);
    const usage = reply.usage ?? estimatedUsage(request, reply.parts);
    return {
      ...reply,
      parts: (thoughts?.split(reply.parts, isCut) ?? reply.parts).map((part) =>
        withoutParserLeaks(part, request.tools),
      ),
      ...(isCut && reply.finishReason !== "content-filter" && { finishReason: "length" }),
      costUsd: pricing.costOf(usage, call.cacheTtl, reply.costUsd),
      ...(adjustments.length > 0 && { adjustments }),
      ...(droppedReasoning > 0 && { droppedReasoning }),
    };
  }

  /** Sends a request, and sends it again without each part that the server rejects. */
  async function attempt(
    request: ModelRequest,
    context: ReplyContext,
    signal: AbortSignal,
  ): Promise<ModelReply> {
    const startedAt = performance.now();
    for (let rejected = known; ; ) {
      try {
        const reply = await send(request, rejected, context, signal);
        // Only a reply proves that the rejections were read rightly.
        known = new Set([...known, ...rejected]);
        for (const message of reply.adjustments ?? []) context.warn(`${name}: ${message}`);
        return reply;
      } catch (thrown) {
        const fault = faultOf(thrown);
        if (fault.kind === "malformed-call") return malformedReply(request, fault);
        if (fault.lost && !signal.aborted) {
          const silentSeconds = fault.lost === "timed-out" ? (performance.now() - startedAt) / 1000 : 0;
          const { inputTokens, outputTokens: written } = estimatedUsage(request, fault.parts);
          const outputTokens = Math.min(
            written + Math.round(SILENT_TOKENS_PER_SECOND * silentSeconds),
            request.options.maxOutputTokens ?? Infinity,
          );
          const usage = { inputTokens, outputTokens };
          await context.charge?.({ cause: fault.lost, usage, costUsd: pricing.estimate(usage) });
        }
        const next = fault.kind === "permanent" && withRejection(rejected, fault.text, request.options);
        if (!next) throw thrown;
        rejected = next;
      }
    }
  }

  /** The agent's own slip, which most servers would have passed on as a call with broken arguments. */
  function malformedReply(request: ModelRequest, fault: Fault): ModelReply {
    const parts = fault.parts.filter((part) => part.type !== "call");
    const costUsd = pricing.estimate(estimatedUsage(request, fault.parts));
    return { parts: thoughts?.split(parts, false) ?? parts, finishReason: "malformed-call", costUsd };
  }

  return {
    name,
    isPriced: pricing.isKnown,
    reply: (request, context) => service.call((signal) => attempt(request, context, signal), context),
    ...(protocol.keyHeader && { relay: relayTo(service, pricing, protocol) }),
  };
}

/** Such as a temperature that the model does not take. */
function textOf(warning: Exclude<SharedV3Warning, { type: "other" }>): string {
  return warning.details ?? `it does not support ${warning.feature}, which was left out.`;
}

/**
 * Adds the user's options to ours, and notes which of them the SDK never reads. It passes over a
 * misspelt one in silence, which would leave an arm the same as its baseline.
 */
function watched(options: JSONObject, given: object): { options: JSONObject; unread: Set<string> } {
  const unread = new Set(Object.keys(given));
  for (const [key, value] of Object.entries(given)) {
    const get = (): unknown => {
      unread.delete(key);
      return value;
    };
    Object.defineProperty(options, key, { get, enumerable: true });
  }
  return { options, unread };
}
