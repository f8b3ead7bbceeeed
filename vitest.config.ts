import { accessSync, constants, statfsSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig, type TestUserConfig, type ViteUserConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const root = fileURLToPath(new URL(".", import.meta.url));
const MINUTE = 60_000;

/** Matches the files named `*.SUFFIX.ts` in any test folder. */
const named = (suffix: string): string[] => [
  `{packages,environments,agents}/*/test/**/*.${suffix}.ts`,
  `{analysis,scripts}/test/**/*.${suffix}.ts`,
];

function configOf(test: TestUserConfig): ViteUserConfig {
  const alias = [
    { find: /^longhaul$/, replacement: `${root}packages/longhaul/src/index.ts` },
    { find: /^longhaul\/(\w+)$/, replacement: `${root}packages/longhaul/src/$1.ts` },
  ];
  // Nx forces colour on, which would reach the commands that tests spawn.
  const env = { FORCE_COLOR: "0", ...test.env };
  // By default Vitest leaves one core idle, which on two cores is half of the machine.
  return { root, resolve: { alias }, test: { maxWorkers: "100%", ...test, env } };
}

/** Timeouts only catch hangs. */
const timeouts = (minutes: number) => ({ testTimeout: minutes * MINUTE, hookTimeout: minutes * MINUTE });

/** Files share a worker's modules, because loading the source anew would take longer than most files' tests. */
const sharedWorkers: TestUserConfig = {
  isolate: false,
  unstubEnvs: true,
  execArgv: [
    // Runs make much short-lived garbage, and a larger young generation is collected less often.
    "--min-semi-space-size=64",
    "--max-semi-space-size=64",
    // With every core busy, the optimising compiler takes its time from the tests, so it is given less to do.
    "--max-inlined-bytecode-size-cumulative=200",
    // Node refuses a flag that its V8 lacks, and later versions may lack this one.
    ...(process.versions.node.startsWith("20.") ? ["--interrupt-budget=1000000"] : []),
  ],
};

const LONGEST_FILES = [
  "packages/longhaul/test/small-model.integration.ts",
  "packages/longhaul/test/manual.integration.ts",
  "packages/longhaul/test/package.integration.ts",
  "packages/studies/test/queue.integration.ts",
];

/** Starts the longest files first, so that no core idles at the end. Without a cache, Vitest goes by file size. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isLong = ({ moduleId }: TestSpecification) => LONGEST_FILES.includes(relative(root, moduleId));
    const sorted = await super.sort(files);
    return [...sorted.filter(isLong), ...sorted.filter((file) => !isLong(file))];
  }
}

/**
 * Puts temporary folders in memory, where Linux offers enough of it. Every run syncs its journal several
 * times, and the unit tests play thousands. The other suites still use the disk.
 */
function temporaryFoldersInMemory(): Record<string, string> {
  const folder = "/dev/shm";
  try {
    accessSync(folder, constants.W_OK);
    const { bavail, bsize } = statfsSync(folder);
    return bavail * bsize >= 2 ** 30 ? { TMPDIR: folder } : {};
  } catch {
    return {};
  }
}

const unit: TestUserConfig = {
  ...sharedWorkers,
  ...timeouts(5),
  include: named("test"),
  env: temporaryFoldersInMemory(),
};

/** Makes `quickOrFull` choose the full size. */
const atFullSize: TestUserConfig = { ...timeouts(60), env: { LONGHAUL_TEST_SIZE: "full" } };

// A suite is chosen with `--mode`, so that a bare `vitest` runs the unit tests alone.
const suites: Record<string, TestUserConfig> = {
  integration: {
    ...sharedWorkers,
    ...timeouts(15),
    include: named("integration"),
    sequence: { sequencer: LongestFirst },
  },
  data: { ...sharedWorkers, ...timeouts(15), include: named("data") },
  verify: {
    projects: [
      configOf({ ...atFullSize, name: "verify", include: named("verify") }),
      configOf({
        ...sharedWorkers,
        ...atFullSize,
        name: "full-size",
        include: [...named("test"), ...named("integration")],
        sequence: { groupOrder: 1 },
      }),
    ],
  },
};

export default defineConfig(({ mode }) => configOf(suites[mode] ?? unit));
