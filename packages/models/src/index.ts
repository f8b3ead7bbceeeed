import { definePlugin, type Plugin } from "@longhaul/core";
import { connectEmbedder } from "./embedder.ts";
import { PROTOCOLS } from "./protocols.ts";
import { connect } from "./provider.ts";

export { countTokens } from "./tokens.ts";

export const modelsPlugin: Plugin = definePlugin({
  name: "models",
  providers: Object.entries(PROTOCOLS).map(([prefix, protocol]) => ({
    prefix,
    connect: (name) => connect(name, protocol),
    ...(!protocol.hasNoEmbeddings && { connectEmbedder: (name: string) => connectEmbedder(name, protocol) }),
  })),
});
export { listedCost } from "./prices.ts";
