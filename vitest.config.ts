import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const entry = (name: string): string =>
  fileURLToPath(new URL(`packages/longhaul/src/${name}.ts`, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^longhaul$/, replacement: entry("index") },
      { find: /^longhaul\/commerce$/, replacement: entry("commerce") },
    ],
  },
  test: {
    include: ["{packages,environments,agents}/*/test/**/*.test.ts", "analysis/test/**/*.test.ts"],
    testTimeout: 120_000,
  },
});
