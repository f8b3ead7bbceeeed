import { createRequire } from "node:module";
import type { Usage } from "@longhaul/core";
import type * as Prices from "@pydantic/genai-prices";

let table: typeof Prices | undefined;

/** In USD, by the genai-prices table as it was shipped. Undefined for a model that is not in it. */
export function listedCost(prefix: string, id: string, usage: Usage): number | undefined {
  table ??= createRequire(import.meta.url)("@pydantic/genai-prices") as typeof Prices;
  const tokens = {
    input_tokens: Math.max(usage.inputTokens, (usage.cachedTokens ?? 0) + (usage.cacheWriteTokens ?? 0)),
    cache_read_tokens: usage.cachedTokens,
    cache_write_tokens: usage.cacheWriteTokens,
    output_tokens: usage.outputTokens,
  };
  return table.calcPrice(tokens, id, { providerId: prefix })?.total_price;
}
