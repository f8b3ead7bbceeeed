import { fileURLToPath } from "node:url";
import { defineConfig, type TestUserConfig } from "vitest/config";

const root = fileURLToPath(new URL(".", import.meta.url));

/** Files named `*.SUFFIX.ts` in any test folder. */
const named = (suffix: string): string[] => [
  `{packages,environments,agents}/*/test/**/*.${suffix}.ts`,
  `{analysis,scripts}/test/**/*.${suffix}.ts`,
];

const MINUTE = 60_000;

// Chosen with `--mode`, so that a bare `vitest` runs the unit tests alone. Timeouts only catch hangs.
// Vitest would leave one core idle, which on two is half.
const unit: TestUserConfig = {
  include: named("test"),
  maxWorkers: "100%",
  // Loading the source anew for each file would take longer than the tests do.
  isolate: false,
  unstubEnvs: true,
  testTimeout: 2 * MINUTE,
  hookTimeout: 2 * MINUTE,
};
const suites: Record<string, TestUserConfig> = {
  integration: {
    include: named("integration"),
    testTimeout: 10 * MINUTE,
    hookTimeout: 15 * MINUTE,
    // The model server takes every core.
    fileParallelism: false,
  },
  verify: {
    include: named("verify"),
    maxWorkers: "100%",
    testTimeout: 60 * MINUTE,
    hookTimeout: 60 * MINUTE,
  },
};

export default defineConfig(({ mode }) => ({
  root,
  resolve: {
    alias: [
      { find: /^longhaul$/, replacement: `${root}packages/longhaul/src/index.ts` },
      { find: /^longhaul\/(\w+)$/, replacement: `${root}packages/longhaul/src/$1.ts` },
    ],
  },
  test: {
    ...(suites[mode] ?? unit),
    // Nx forces colour on, which would reach the commands that tests spawn.
    env: { FORCE_COLOR: "0" },
  },
}));
