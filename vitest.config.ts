import { fileURLToPath } from "node:url";
import { defineConfig, type TestUserConfig, type ViteUserConfig } from "vitest/config";

const root = fileURLToPath(new URL(".", import.meta.url));

/** Files named `*.SUFFIX.ts` in any test folder. */
const named = (suffix: string): string[] => [
  `{packages,environments,agents}/*/test/**/*.${suffix}.ts`,
  `{analysis,scripts}/test/**/*.${suffix}.ts`,
];

const MINUTE = 60_000;
/** The model server takes every core, and a live run keeps a real clock. */
const ALONE = ["packages/longhaul/test/small-model.integration.ts", "packages/live/test/live.integration.ts"];

// Chosen with `--mode`, so that a bare `vitest` runs the unit tests alone. Timeouts only catch hangs.
// Vitest would leave one core idle, which on two is half.
const unit: TestUserConfig = {
  include: named("test"),
  maxWorkers: "100%",
  // Loading the source anew for each file would take longer than the tests do.
  isolate: false,
  unstubEnvs: true,
  testTimeout: 5 * MINUTE,
  hookTimeout: 5 * MINUTE,
};
const verify = {
  include: named("verify"),
  maxWorkers: "100%",
  testTimeout: 60 * MINUTE,
  hookTimeout: 60 * MINUTE,
};
const patient = { testTimeout: 10 * MINUTE, hookTimeout: 15 * MINUTE };

function configOf(test: TestUserConfig): ViteUserConfig {
  const alias = [
    { find: /^longhaul$/, replacement: `${root}packages/longhaul/src/index.ts` },
    { find: /^longhaul\/(\w+)$/, replacement: `${root}packages/longhaul/src/$1.ts` },
  ];
  // Nx forces colour on, which would reach the commands that tests spawn.
  return { root, resolve: { alias }, test: { ...test, env: { FORCE_COLOR: "0" } } };
}

const integration = {
  projects: [
    configOf({
      ...patient,
      name: "services",
      include: named("integration"),
      exclude: ALONE,
      maxWorkers: "100%",
    }),
    configOf({ ...patient, name: "alone", include: ALONE, maxWorkers: 1, sequence: { groupOrder: 1 } }),
  ],
};
const suites: Record<string, TestUserConfig> = { integration, verify };

export default defineConfig(({ mode }) => configOf(suites[mode] ?? unit));
