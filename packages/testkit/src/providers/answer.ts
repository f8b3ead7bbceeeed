import { type Part, sum, textOf } from "@longhaul/core";
import { blocksOf, type Conversation } from "./conversation.ts";
import { type FaultName, MALFORMED_ARGUMENTS } from "./faults.ts";
import { withFiller } from "./filler.ts";
import { CHARACTERS_PER_TOKEN, digest, tokensIn } from "./prefixes.ts";
import type { Profile } from "./profiles/profile.ts";
import { fingerprint, type Signer } from "./signer.ts";
import type { Answer, Stop } from "./wire.ts";

type Said = Answer["blocks"][number];

export interface Occasion {
  readonly conversation: Conversation;
  readonly profile: Profile;
  readonly tag: string;
  readonly fault: FaultName | undefined;
  /** What the input leaves of the context window. */
  readonly roomTokens: number;
  /** Absent when the mock is told not to reason. */
  readonly signer: Signer | undefined;
}

export interface Draft extends Omit<Answer, "usage" | "hourWriteTokens"> {
  readonly outputTokens: number;
  readonly reasoningTokens: number;
}

/** Makes a model's parts into what the service would send: with ids and reasoning, and within its limits. */
export function draftAnswer(parts: ReadonlyArray<Part>, occasion: Occasion): Draft {
  const { conversation, profile, tag, fault, roomTokens } = occasion;
  const whole = blocksFor(parts, occasion);
  const thinks = occasion.signer !== undefined && whole.length > 0 && profile.reasoning(conversation);
  // Different on every turn, because OpenRouter's client drops reasoning that it has seen before.
  const thought = thinks ? textOf(parts, "reasoning") || `Thinking it over (${tag.slice(0, 8)}).` : "";
  const capTokens = conversation.maxOutputTokens ?? Infinity;
  const limitTokens = Math.min(capTokens, roomTokens);
  const reasoningTokens = Math.min(tokensIn(thought), limitTokens);
  const fitting = within(whole, limitTokens - reasoningTokens);
  const blocks = fault === "truncated-arguments" ? withLastCallCut(fitting) : fitting;

  let stop: Stop = whole.some((block) => block.type === "call") ? "calls" : "end";
  if (fitting !== whole) stop = capTokens <= roomTokens ? "output-cap" : "window";
  if (fault === "truncated-arguments") stop = "output-cap";
  if (fault === "refusal") stop = "refusal";
  return {
    tag,
    model: conversation.model,
    reasoning: thinks ? signed(thinks === "shown" ? thought : "", occasion) : undefined,
    blocks,
    stop,
    reasoningTokens,
    outputTokens: reasoningTokens + sum(blocks, (block) => tokensIn(block.text)),
  };
}

function blocksFor(parts: ReadonlyArray<Part>, { conversation, profile, tag, fault }: Occasion): Said[] {
  const needsCall = fault === "cut-stream" || fault === "truncated-arguments" || fault === "malformed-call";
  const tool = conversation.tools[0]?.name ?? "tool";
  const all: ReadonlyArray<Part> =
    needsCall && !parts.some((part) => part.type === "call")
      ? [
          ...parts,
          { type: "call", id: "", tool, arguments: fault === "malformed-call" ? MALFORMED_ARGUMENTS : "{}" },
        ]
      : parts;
  return all.flatMap((part, at): Said[] => {
    if (part.type !== "call")
      return part.type === "text" && part.text ? [{ type: "text", text: part.text }] : [];
    const spec = conversation.tools.find(({ name }) => name === part.tool);
    const text = spec?.requiresAll ? withFiller(part.arguments, spec.parameters) : part.arguments;
    return [{ type: "call", id: part.id || profile.callId(digest(tag, at)), tool: part.tool, text }];
  });
}

function signed(text: string, { conversation, profile, tag, signer }: Occasion): Answer["reasoning"] {
  const last = blocksOf(conversation.entries).findLast((block) => block.type === "reasoning");
  const claims = { model: conversation.model, prefix: tag, previous: fingerprint(last?.signature) };
  return signer && { text, signature: signer.sign(claims, profile.signsText ? text : "") };
}

/** The same array when all of it fits. */
function within(blocks: Said[], tokens: number): Said[] {
  let left = tokens;
  for (const [at, block] of blocks.entries()) {
    if (tokensIn(block.text) > left) {
      const text = block.text.slice(0, left * CHARACTERS_PER_TOKEN);
      return [...blocks.slice(0, at), ...(text === "" ? [] : [{ ...block, text }])];
    }
    left -= tokensIn(block.text);
  }
  return blocks;
}

function withLastCallCut(blocks: Said[]): Said[] {
  const at = blocks.findLastIndex((block) => block.type === "call");
  const call = blocks[at];
  if (!call) return blocks;
  return [...blocks.slice(0, at), { ...call, text: call.text.slice(0, Math.ceil(call.text.length / 2)) }];
}
