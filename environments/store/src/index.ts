import { definePlugin, type Plugin } from "@longhaul/core";

export const storePlugin: Plugin = definePlugin({ name: "store", environments: [] });
