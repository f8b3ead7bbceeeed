import { createHash } from "node:crypto";
import type { Block, Conversation, Marker, Tool } from "./conversation.ts";
import { canonicalJson, parseJson } from "./json.ts";
import { Memo } from "./memo.ts";

export const CHARACTERS_PER_TOKEN = 4;

export function tokensIn(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}

/** A block costs one more token for its framing, so that none is free. */
export function framedTokensIn(text: string): number {
  return tokensIn(text) + 1;
}

export function digest(...fields: ReadonlyArray<unknown>): string {
  return createHash("sha256").update(JSON.stringify(fields)).digest("hex").slice(0, 24);
}

/** A request up to and including one tool or block, as a cache sees it. */
export interface Prefix {
  readonly hash: string;
  readonly tokens: number;
  readonly marker?: Marker;
}

/** Hashes of what a conversation says, whatever its reasoning, markers and order of keys and tools. */
export interface Meaning {
  /** Through each block. Reasoning adds nothing, so its hash is that of all that came before it. */
  readonly through: ReadonlyMap<Block, string>;
  readonly whole: string;
}

/** Hashes a sequence link by link. Comparing with the link that came next last time is much cheaper. */
class Chain {
  readonly #next = new Memo<{ readonly label: string; readonly text: string; readonly hash: string }>();

  extend(hash: string, label: string, text: string, normalise?: (text: string) => string): string {
    const known = this.#next.get(hash);
    if (known?.label === label && known.text === text) return known.hash;
    const link = { label, text, hash: digest(hash, label, normalise ? normalise(text) : text) };
    this.#next.set(hash, link, text.length);
    return link.hash;
  }
}

export class Prefixes {
  readonly #exact = new Chain();
  readonly #loose = new Chain();

  /** In the order in which services render a prompt: tools, then system, then messages. */
  exact({ model, thinking, tools, entries }: Conversation): Prefix[] {
    const prefixes: Prefix[] = [];
    let hash = `${model} ${thinking.effort}`;
    let tokens = 0;
    const add = (label: string, text: string, marker: Marker | undefined): void => {
      hash = this.#exact.extend(hash, label, text);
      tokens += framedTokensIn(text);
      prefixes.push({ hash, tokens, marker });
    };
    for (const tool of tools) add("tool", toolText(tool), tool.marker);
    for (const { role, blocks } of entries) {
      for (const block of blocks) add(labelOf(role, block), block.text, block.marker);
    }
    return prefixes;
  }

  meaning({ tools, entries }: Conversation): Meaning {
    const through = new Map<Block, string>();
    let hash = "";
    for (const tool of tools.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
      hash = this.#loose.extend(hash, "tool", toolText(tool), withSortedKeys);
    }
    for (const { role, blocks } of entries) {
      for (const block of blocks) {
        const normalise = block.type === "call" ? withSortedKeys : undefined;
        if (block.type !== "reasoning") {
          hash = this.#loose.extend(hash, labelOf(role, block), block.text, normalise);
        }
        through.set(block, hash);
      }
    }
    return { through, whole: hash };
  }
}

function labelOf(role: string, block: Block): string {
  if (block.type === "text") return role;
  if (block.type === "reasoning") return block.type;
  return block.type === "call" ? `call ${block.id} ${block.tool}` : `result ${block.id}`;
}

function toolText({ name, description, parameters }: Tool): string {
  return JSON.stringify({ name, description, parameters });
}

function withSortedKeys(text: string): string {
  return canonicalJson(parseJson(text) ?? text);
}
