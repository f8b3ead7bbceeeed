import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { call, checkRun, run } from "longhaul";

// Longhaul loads the TypeScript, so there is nothing to build.
const plugins = [fileURLToPath(new URL("index.ts", import.meta.url))];

await test("tells of a task from its due day until it is finished", async (t) => {
  const options = { plugins, runs: mkdtempSync(join(tmpdir(), "runs-")) };
  t.after(() => rmSync(options.runs, { recursive: true }));

  // With the model `external`, the test is the agent. Each call replays the run before it goes on.
  const { id } = await run({ environment: "vending", model: "external", scaffolds: ["todo"] }, options);
  const nextMorning = async () => (await call(id, "wait_for_next_day", {}, options)).result;

  await call(id, "add_task", { text: "Chase the cola order", due: 3 }, options);
  assert.doesNotMatch(await nextMorning(), /cola order/);
  assert.match(await nextMorning(), /cola order/);
  assert.equal((await call(id, "finish_task", { id: 2 }, options)).ok, false);
  await call(id, "finish_task", { id: 1 }, options);
  assert.doesNotMatch(await nextMorning(), /cola order/);
  await checkRun(id, options);
});
