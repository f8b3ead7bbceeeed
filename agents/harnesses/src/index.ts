import { definePlugin, type Plugin } from "@longhaul/core";
import { codex } from "./codex.ts";

export const harnessesPlugin: Plugin = definePlugin({ name: "harnesses", harnesses: [codex] });
