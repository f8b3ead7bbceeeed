import { definePlugin, type Plugin } from "@longhaul/core";
import { checkpoint } from "./checkpoint.ts";
import { pause, remind, reset, stop } from "./findings.ts";
import { remindDue } from "./remind-due.ts";
import { approval, caps } from "./spending.ts";

export const guardsPlugin: Plugin = definePlugin({
  name: "guards",
  guards: [remind, remindDue, reset, pause, stop, caps, approval, checkpoint],
});
