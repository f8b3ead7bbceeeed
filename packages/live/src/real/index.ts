export { type LiveFile, openingOf, readLiveFile } from "./file.ts";
export { RealWorld } from "./real-world.ts";
export { type LiveRequest, runLive } from "./start.ts";
