import { definePlugin, type Plugin } from "@longhaul/core";
import { connectEmbedder } from "./embedder.ts";
import { PROTOCOLS, WITH_EMBEDDINGS } from "./protocols/index.ts";
import { connect } from "./provider.ts";
import { splitName } from "./service.ts";

export { listedCost } from "./prices.ts";
export { countTokens } from "./tokens.ts";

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
