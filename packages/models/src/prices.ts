import { createRequire } from "node:module";
import type { Usage } from "@longhaul/core";
import type * as Prices from "@pydantic/genai-prices";
import type { CacheTtl } from "./protocol.ts";

let table: typeof Prices | undefined;

/** In USD, by the genai-prices table as it was shipped. Undefined for what it cannot price. */
export function listedCost(
  prefix: string,
  id: string,
  usage: Usage,
  cacheTtl: CacheTtl = "5m",
): number | undefined {
  table ??= createRequire(import.meta.url)("@pydantic/genai-prices") as typeof Prices;
  const tokens = {
    input_tokens: Math.max(usage.inputTokens, (usage.cachedTokens ?? 0) + (usage.cacheWriteTokens ?? 0)),
    cache_read_tokens: usage.cachedTokens,
    cache_write_tokens: usage.cacheWriteTokens,
    ...(cacheTtl === "1h" && { cache_write_1h_tokens: usage.cacheWriteTokens }),
    output_tokens: usage.outputTokens,
  };
  try {
    const cost = table.calcPrice(tokens, id, { providerId: prefix })?.total_price;
    return Number.isFinite(cost) ? cost : undefined;
  } catch {
    // The reply is paid for by now, and worth more than its price tag.
    return undefined;
  }
}

/** What one model's calls cost: by the provider's own bill where it sends one, and otherwise by the table. */
export class Pricing {
  readonly isKnown: boolean;
  readonly #prefix: string;
  readonly #id: string;
  readonly #isListed: boolean;
  /** Of the latest bill. It starts at 0, so that one early fault does not leave a whole run's cost unknown. */
  #usdPerToken: number | undefined;

  constructor(prefix: string, id: string, sendsBill: boolean) {
    this.#prefix = prefix;
    this.#id = id;
    this.#isListed = listedCost(prefix, id, { inputTokens: 1, outputTokens: 1 }) !== undefined;
    this.#usdPerToken = sendsBill ? 0 : undefined;
    this.isKnown = this.#isListed || sendsBill;
  }

  costOf(usage: Usage, cacheTtl: CacheTtl, billedUsd: number | undefined): number | undefined {
    if (billedUsd === undefined) return this.#listed(usage, cacheTtl);
    this.#usdPerToken = billedUsd / (usage.inputTokens + usage.outputTokens);
    return billedUsd;
  }

  /** For an attempt that ended without a bill. A model that the table lacks goes by its latest one. */
  estimate(usage: Usage): number | undefined {
    const tokens = usage.inputTokens + usage.outputTokens;
    return this.#listed(usage) ?? (this.#usdPerToken === undefined ? undefined : this.#usdPerToken * tokens);
  }

  #listed(usage: Usage, cacheTtl?: CacheTtl): number | undefined {
    return this.#isListed ? listedCost(this.#prefix, this.#id, usage, cacheTtl) : undefined;
  }
}
