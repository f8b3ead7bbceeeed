import { dayOf, textOf } from "@longhaul/core";
import type { AnsweredCall, Call, ContextChoice, RecordOf, Turn } from "@longhaul/journal";
import { argumentsAsObject } from "../python-json.ts";
import { WRITTEN_ARGUMENTS } from "./names.ts";

type Fields = Record<string, unknown>;

export interface Metrics {
  readonly prompt_tokens: number;
  readonly completion_tokens: number;
  readonly cached_tokens: number | undefined;
  readonly cost_usd: number | undefined;
  readonly extra: Fields;
}

export interface Step extends Fields {
  readonly source: "system" | "user" | "agent";
  readonly message: string;
  observation?: { readonly results: Fields[] };
  metrics?: Metrics | undefined;
  is_copied_context?: true;
}

/** One agent's history as the steps of an ATIF trajectory. */
export class Steps {
  readonly all: Step[] = [];
  /** The agent's latest model, briefing and tools. */
  profile: RecordOf<"agent">;
  #latestTurn: Step | undefined;
  readonly #innerCalls: Fields[] = [];

  constructor(profile: RecordOf<"agent">) {
    this.profile = profile;
    this.#add({ source: "system", message: profile.briefing });
  }

  /** A fork may give the agent another briefing. */
  continueWith(profile: RecordOf<"agent">): void {
    if (profile.briefing !== this.profile.briefing)
      this.#add({ source: "system", message: profile.briefing });
    this.profile = profile;
  }

  /** A fork's inherited steps were paid for by its parent, and must not be trained on twice. */
  markInherited(): void {
    for (const step of this.all) Object.assign(step, { is_copied_context: true, metrics: undefined });
  }

  addUserMessage(text: string): void {
    this.#add({ source: "user", message: text });
  }

  addTurn({ record, request, reply, model, calls, context, trimmedByHarnessFrom }: Turn): void {
    if (trimmedByHarnessFrom !== undefined)
      this.addContextChoice({ parts: context.parts, tokens: request.contextTokens });
    const { parts, usage, costUsd, usageEstimated, wall } = reply;
    const thoughts = parts.flatMap((part) => (part.type === "reasoning" ? part.text : []));
    this.#latestTurn = this.#add({
      source: "agent",
      timestamp: wall.at,
      model_name: model,
      message: textOf(parts),
      ...(thoughts.length > 0 && { reasoning_content: thoughts.join("\n") }),
      ...(calls.length > 0 && { tool_calls: calls.map(callOf) }),
      metrics: {
        prompt_tokens: usage.inputTokens,
        completion_tokens: usage.outputTokens,
        cached_tokens: usage.cachedTokens,
        cost_usd: costUsd,
        extra: {
          cache_creation_input_tokens: usage.cacheWriteTokens,
          reasoning_tokens: usage.reasoningTokens,
          is_estimated: usageEstimated,
        },
      },
      extra: { turn: record.turn, day: dayOf(record.time) },
    });
  }

  /** ATIF has no place for a call that a tool made, so it goes into the `extra` of that tool's result. */
  addInnerCall({ arguments: args, message: { tool, ok, text } }: RecordOf<"call">): void {
    this.#innerCalls.push({ function_name: tool, [WRITTEN_ARGUMENTS]: args, content: text, is_error: !ok });
  }

  /** `subAgents` are the ids of the trajectories of those that the call started. */
  addResult(call: AnsweredCall, text: string, subAgents: ReadonlyArray<string>): void {
    const { results } = ((this.#latestTurn as Step).observation ??= { results: [] });
    const extra = {
      ...(!call.result.ok && { is_error: true }),
      ...(this.#innerCalls.length > 0 && { inner_calls: this.#innerCalls.splice(0) }),
    };
    results.push({
      source_call_id: idOf(call),
      content: text,
      ...(subAgents.length > 0 && {
        subagent_trajectory_ref: subAgents.map((id) => ({ trajectory_id: id })),
      }),
      ...(Object.keys(extra).length > 0 && { extra }),
    });
  }

  /** Records a memory strategy's choice in the words of ATIF's convention on context management. */
  addContextChoice({
    parts,
    pinned,
    extends: isAddition,
    tokens,
  }: ContextChoice & { readonly tokens: number }): void {
    const written = parts.flatMap((part) => ("role" in part && part.role === "user" ? part.text : []));
    const texts = pinned ? [pinned.text, ...written] : written;
    const keepsHistory = parts.some((part) => "to" in part);
    const context_management = isAddition
      ? { type: "injection", boundary: "append" }
      : {
          type: written.length > 0 ? "compaction" : "pruning",
          boundary: keepsHistory ? "truncate" : "replace",
        };
    if (isAddition && texts.length === 0) return;
    this.#add({
      source: "system",
      message: `The context now has ${tokens} tokens.`,
      ...(texts.length > 0 && { observation: { results: texts.map((content) => ({ content })) } }),
      extra: { context_management, context_tokens: tokens },
    });
  }

  #add(step: Step): Step {
    const numbered = { step_id: this.all.length + 1, ...step };
    this.all.push(numbered);
    return numbered;
  }
}

/** A reply's own ids may be empty or repeated. */
function idOf({ turn, index }: Call): string {
  return `call-${turn}-${index + 1}`;
}

function callOf(call: Call): Fields {
  const parsed = argumentsAsObject(call.arguments) ?? {};
  return {
    tool_call_id: idOf(call),
    function_name: call.tool,
    arguments: parsed,
    ...(JSON.stringify(parsed) !== call.arguments && { extra: { [WRITTEN_ARGUMENTS]: call.arguments } }),
  };
}
