export { serveHttp } from "./http.ts";
export { serverFor, serveStdio } from "./server.ts";
export { Table } from "./table.ts";
