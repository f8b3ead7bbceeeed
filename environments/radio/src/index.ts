import { definePlugin, type Plugin } from "@longhaul/core";

export const radioPlugin: Plugin = definePlugin({ name: "radio", environments: [] });
