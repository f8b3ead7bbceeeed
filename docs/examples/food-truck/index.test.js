import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { checkEnvironment } from "longhaul/testkit";

// Longhaul loads the TypeScript, so there is nothing to build.
const plugins = [fileURLToPath(new URL("index.ts", import.meta.url))];

await test("keeps the rules that make runs fair and repeatable", async () => {
  await checkEnvironment("food-truck", { plugins, days: 10 });
});
