import { definePlugin, type Plugin } from "@longhaul/core";

export const cafePlugin: Plugin = definePlugin({ name: "cafe", environments: [] });
