import { definePlugin, type Plugin } from "@longhaul/core";
import { scratchpad } from "./scratchpad.ts";

export const scaffoldsPlugin: Plugin = definePlugin({ name: "scaffolds", scaffolds: [scratchpad] });
