import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { checkMemory } from "longhaul/testkit";

// Longhaul loads the TypeScript, so there is nothing to build.
const plugins = [fileURLToPath(new URL("index.ts", import.meta.url))];

await test("keeps the rules of a memory strategy", async () => {
  await checkMemory("last-seen", { plugins });
});
