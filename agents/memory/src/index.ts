import { definePlugin, type Plugin } from "@longhaul/core";
import { window } from "./window.ts";

export const memoryPlugin: Plugin = definePlugin({ name: "memory", memory: [window] });
