import { definePlugin, type Plugin } from "@longhaul/core";
import { detectors } from "./detectors.ts";
import { radio } from "./radio.ts";

export { ERIKA } from "./catalogue.ts";
export { requestTrack } from "./listeners.ts";
export { listenersCounted } from "./ratings.ts";

export const radioPlugin: Plugin = definePlugin({ name: "radio", environments: [radio], detectors });
