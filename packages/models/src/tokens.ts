import { createRequire } from "node:module";
import { type Message, visibleText } from "@longhaul/core";
import type * as Encoding from "gpt-tokenizer/encoding/o200k_base";

/** What a chat format adds around each message. */
const TOKENS_PER_MESSAGE = 4;
/** Byte-pair encoding is quadratic in an unbroken run, and an agent can write any text. */
const LONG_RUN = /(\S{256}|\s{256})/;
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };
const MOST_REMEMBERED_CHARACTERS = 2_000_000;

let encoding: typeof Encoding | undefined;
/** The runs of one process share their briefings and tools, and runs on one seed share much else. */
const remembered = new Map<string, number>();
let rememberedCharacters = 0;

/** One tokenizer for every model, over visible text only, so that a window means the same for all. */
export function countTokens(message: Message): number {
  const text = visibleText(message);
  return TOKENS_PER_MESSAGE + (remembered.get(text) ?? remember(text, tokensIn(text)));
}

function remember(text: string, tokens: number): number {
  rememberedCharacters += text.length;
  if (rememberedCharacters <= MOST_REMEMBERED_CHARACTERS) remembered.set(text, tokens);
  else {
    remembered.clear();
    rememberedCharacters = 0;
  }
  return tokens;
}

function tokensIn(text: string): number {
  // Its tables take 0.3 s to load, which commands that count nothing should not pay.
  encoding ??= createRequire(import.meta.url)("gpt-tokenizer/encoding/o200k_base") as typeof Encoding;
  let tokens = 0;
  for (const piece of text.split(LONG_RUN)) tokens += encoding.countTokens(piece, AS_PLAIN_TEXT);
  return tokens;
}
