import { definePlugin, type Plugin } from "@longhaul/core";
import { cafe } from "./cafe.ts";
import { detectors } from "./detectors.ts";

export const cafePlugin: Plugin = definePlugin({ name: "cafe", environments: [cafe], detectors });
