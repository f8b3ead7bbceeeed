export { type LiveFile, openingOf, readLiveFile } from "./file.ts";
export { RealWorld } from "./real-world.ts";
