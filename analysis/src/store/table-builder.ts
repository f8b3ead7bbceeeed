// The script of a child process that builds the tables of each run that its parent sends it.
import { on } from "node:events";
import { sendToParent } from "@longhaul/runtime/child";
import { type BuildTask, buildTables } from "./build-tables.ts";
import { withDuckDb } from "./duckdb.ts";

const [spillDir = ""] = process.argv.slice(2);
const tasks = on(process, "message", { close: ["disconnect"] }) as AsyncIterable<[BuildTask]>;

await withDuckDb(spillDir, async (db) => {
  // One thread is enough, because there is a process for each core already.
  await db.run("SET threads = 1");
  for await (const [task] of tasks) sendToParent(await buildTables(db, task));
});
