import { definePlugin, type Plugin } from "@longhaul/core";
import { keyValue } from "./key-value.ts";
import { reminders } from "./reminders.ts";
import { scratchpad } from "./scratchpad.ts";
import { subAgents } from "./sub-agents.ts";
import { vector } from "./vector.ts";

export const scaffoldsPlugin: Plugin = definePlugin({
  name: "scaffolds",
  scaffolds: [scratchpad, keyValue, vector, reminders, subAgents],
});
