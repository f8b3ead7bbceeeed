import { sum, type Usage } from "@longhaul/core";

/** Some of Claude's and Gemini's models cache nothing shorter. */
export const SHORTEST_CACHED = 4096;
/** This many requests are judged together, because an automatic cache may miss one or two. */
const REQUESTS_JUDGED = 5;
const POOR_BELOW = 0.25;

/**
 * The tokens that a request could have read from the cache, and the tokens that the provider says it did
 * read.
 */
export interface CacheSample {
  readonly allowed: number;
  readonly read: number | undefined;
}

/** Gives a warning for the user about these requests, or undefined if the cache served them. */
export function cacheProblem(samples: ReadonlyArray<CacheSample>): string | undefined {
  if (samples.every(({ read }) => read === undefined))
    return "It reports no cache reads, so all its input is priced as new. vLLM reports them with --enable-prompt-tokens-details.";
  const share = sum(samples, ({ read = 0 }) => read) / sum(samples, ({ allowed }) => allowed);
  if (share >= POOR_BELOW) return undefined;
  return "Its cache reads are far below what its requests allow, so input may cost up to ten times what it should. Its host or gateway may not cache prompts, or may not pass cache markers on.";
}

/** Follows one agent's requests, each of which could read all of the one before from the cache. */
export class CacheUse {
  private lastInput = 0;
  private readonly recent: CacheSample[] = [];

  get problem(): string | undefined {
    return this.recent.length === REQUESTS_JUDGED ? cacheProblem(this.recent) : undefined;
  }

  add({ inputTokens, cachedTokens }: Usage, extendsLast: boolean): void {
    const allowed = extendsLast ? Math.min(this.lastInput, inputTokens) : 0;
    this.lastInput = inputTokens;
    if (allowed < SHORTEST_CACHED) return;
    if (this.recent.push({ allowed, read: cachedTokens }) > REQUESTS_JUDGED) this.recent.shift();
  }
}
