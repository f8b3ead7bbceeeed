import { definePlugin, type Plugin } from "@longhaul/core";
import { detectors } from "./detectors.ts";
import { store } from "./store.ts";

export const storePlugin: Plugin = definePlugin({ name: "store", environments: [store], detectors });
