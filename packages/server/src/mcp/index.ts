export { serveHttp } from "./http.ts";
export { serverFor, serveStdio } from "./server.ts";
export { SharedGame } from "./shared-game.ts";
