import { createRequire } from "node:module";
import { type Message, visibleText } from "@longhaul/core";
import type * as Encoding from "gpt-tokenizer/encoding/o200k_base";

/** What a chat format adds around each message. */
const TOKENS_PER_MESSAGE = 4;
/** Byte-pair encoding is quadratic in an unbroken run, and an agent can write any text. */
const LONG_RUN = /(\S{256}|\s{256})/;
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

let encoding: typeof Encoding | undefined;

/** One tokenizer for every model, over visible text only, so that a window means the same for all. */
export function countTokens(message: Message): number {
  // Its tables take 0.3 s to load, which commands that count nothing should not pay.
  encoding ??= createRequire(import.meta.url)("gpt-tokenizer/encoding/o200k_base") as typeof Encoding;
  let tokens = TOKENS_PER_MESSAGE;
  for (const piece of visibleText(message).split(LONG_RUN))
    tokens += encoding.countTokens(piece, AS_PLAIN_TEXT);
  return tokens;
}
