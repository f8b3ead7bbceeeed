import { createRequire } from "node:module";
import type { Usage } from "@longhaul/core";
import type * as Prices from "@pydantic/genai-prices";

let table: typeof Prices | undefined;

/** In USD, by the genai-prices table as it was shipped. Undefined for what it cannot price. */
export function listedCost(prefix: string, id: string, usage: Usage): number | undefined {
  table ??= createRequire(import.meta.url)("@pydantic/genai-prices") as typeof Prices;
  const tokens = {
    input_tokens: Math.max(usage.inputTokens, (usage.cachedTokens ?? 0) + (usage.cacheWriteTokens ?? 0)),
    cache_read_tokens: usage.cachedTokens,
    cache_write_tokens: usage.cacheWriteTokens,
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
