import { definePlugin, type Plugin, type Usage } from "@longhaul/core";
import { connectEmbedder } from "./embedder.ts";
import { listedCost } from "./prices.ts";
import { PROTOCOLS, WITH_EMBEDDINGS } from "./protocols/index.ts";
import { connect } from "./provider.ts";
import { splitName } from "./service.ts";

export { countTokens } from "./tokens.ts";

/** In USD, by the published price of the model `PREFIX/ID`. Undefined if it has none. */
export function listedCostOf(name: string, usage: Usage): number | undefined {
  const { prefix, id } = splitName(name);
  return prefix === "" ? undefined : listedCost(prefix, id, usage);
}

export const modelsPlugin: Plugin = definePlugin({
  name: "models",
  providers: Object.entries(PROTOCOLS).map(([prefix, protocolOf]) => ({
    prefix,
    connect: (name) => connect(name, protocolOf(splitName(name).id)),
    ...(WITH_EMBEDDINGS.includes(prefix) && {
      connectEmbedder: (name: string) => connectEmbedder(name, protocolOf(splitName(name).id).hosting),
    }),
  })),
});
