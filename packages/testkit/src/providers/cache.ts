import type { Marker } from "./conversation.ts";
import { Memo } from "./memo.ts";
import type { Prefix } from "./prefixes.ts";

export interface CachePolicy {
  /** Whether only `cache_control` breakpoints are cached, rather than every prefix. */
  readonly needsMarkers: boolean;
  readonly tokensMin: number;
  readonly billsWrites: boolean;
}

export interface CacheUse {
  readonly readTokens: number;
  readonly writtenTokens: number;
  /** The part of what was written that lasts an hour. */
  readonly hourTokens: number;
}

const LOOKBACK_BLOCKS = 20;
const LIFETIME_MS = { "5m": 300_000, "1h": 3_600_000, implicit: 1_800_000 };

export class PromptCache {
  readonly #entries = new Memo<{ readonly lifetimeMs: number; usedAt: number }>();

  /** Reads the longest cached prefix and writes the new ones. `marker` is the whole request's. */
  use(prefixes: ReadonlyArray<Prefix>, marker: Marker | undefined, policy: CachePolicy): CacheUse {
    const now = Date.now();
    let readTokens = 0;
    let storedTokens = 0;
    let storedForHourTokens = 0;
    let reach = 0;
    // From the end, so that each breakpoint opens the blocks before it to reading.
    for (const [back, prefix] of prefixes.toReversed().entries()) {
      if (prefix.tokens < policy.tokensMin) break;
      const lifetime = policy.needsMarkers ? (prefix.marker ?? (back === 0 && marker)) : "implicit";
      if (lifetime) reach = back + LOOKBACK_BLOCKS;
      if (back >= reach) continue;
      const entry = this.#entries.get(prefix.hash);
      if (entry && now - entry.usedAt <= entry.lifetimeMs) {
        entry.usedAt = now;
        readTokens ||= prefix.tokens;
      } else if (lifetime) {
        this.#entries.set(prefix.hash, { lifetimeMs: LIFETIME_MS[lifetime], usedAt: now });
        storedTokens ||= prefix.tokens;
        if (lifetime === "1h") storedForHourTokens ||= prefix.tokens;
      }
    }
    const billed = (tokens: number) => (policy.billsWrites ? Math.max(0, tokens - readTokens) : 0);
    return { readTokens, writtenTokens: billed(storedTokens), hourTokens: billed(storedForHourTokens) };
  }
}
