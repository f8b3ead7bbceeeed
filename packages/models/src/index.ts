import { definePlugin, type Plugin } from "@longhaul/core";
import { openAiCompatible } from "./compatible.ts";

export { countTokens } from "./tokens.ts";

export const modelsPlugin: Plugin = definePlugin({ name: "models", providers: [openAiCompatible] });
