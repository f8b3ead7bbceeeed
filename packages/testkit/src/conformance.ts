/** Runs the checks of an environment or a memory strategy in a temporary runs folder. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  BadInput,
  checkOptions,
  type Environment,
  integer,
  type MemoryStrategy,
  setting,
} from "@longhaul/core";
import { hasWorld } from "@longhaul/journal";
import type { Host, RunInput } from "@longhaul/runtime";
import { checkPlugin } from "@longhaul/runtime/check-plugin";
import { checksOf } from "./environment/check.ts";
import { formatPlaythrough } from "./environment/playthrough.ts";
import { EnvironmentRunner } from "./environment/runner.ts";
import { memoryChecksOf } from "./memory/check.ts";
import type { Check } from "./verdict.ts";

export interface EnvironmentCheck {
  readonly settings?: RunInput["settings"];
  /** The length of each run. */
  readonly days?: number | undefined;
  /** How many seeds to play, from 1. */
  readonly seeds?: number | undefined;
}

export interface MemoryCheck extends Pick<EnvironmentCheck, "seeds"> {
  /** The strategy's options. With `tokens`, every seed has that budget rather than a random one. */
  readonly options?: Readonly<Record<string, unknown>>;
  /** The length of each history. */
  readonly turns?: number | undefined;
}

const Seeds = integer(1, 1000);
const environmentFields = { days: setting(integer(2, 36_500), 30, ""), seeds: setting(Seeds, 2, "") };
const memoryFields = { turns: setting(integer(10, 100_000), 40, ""), seeds: setting(Seeds, 4, "") };

/** Gives the result of every check, whether it passed or not. */
export function examineEnvironment(
  environment: Environment | string,
  check: EnvironmentCheck,
  host: Host,
): Promise<Check[]> {
  return withRunner(environment, check, host, checksOf);
}

/** Rejects with an explanation of each rule that the environment breaks. */
export async function checkEnvironment(
  environment: Environment | string,
  check: EnvironmentCheck,
  host: Host,
): Promise<Check[]> {
  return requirePassed("The environment", await examineEnvironment(environment, check, host));
}

/** Rejects with an explanation of each rule that the strategy breaks. */
export async function checkMemory(
  memory: MemoryStrategy | string,
  check: MemoryCheck,
  host: Host,
): Promise<Check[]> {
  const size = checkOptions(memoryFields, check);
  const strategy = typeof memory === "string" ? host.registry.memory.get(memory) : memory;
  const checks = await withTemporaryRuns(host, (temporary) =>
    memoryChecksOf({ strategy, options: check.options ?? {} }, temporary, size),
  );
  return requirePassed(`The memory strategy "${strategy.name}"`, checks);
}

/** Plays a short run with the environment's best scripted player, and formats it as Markdown. */
export function playthrough(
  environment: Environment | string,
  check: EnvironmentCheck,
  host: Host,
): Promise<string> {
  return withRunner(environment, { days: 10, ...check }, host, async (runner) =>
    formatPlaythrough(await runner.play(runner.bestOperator)),
  );
}

async function withRunner<A>(
  environment: Environment | string,
  check: EnvironmentCheck,
  host: Host,
  use: (runner: EnvironmentRunner) => Promise<A>,
): Promise<A> {
  const size = checkOptions(environmentFields, check);
  if (typeof environment === "string" && !hasWorld({ environment }))
    throw new BadInput({
      message: "An imported transcript has no rules to check. Use: longhaul check run RUN",
    });
  const subject = typeof environment === "string" ? host.registry.environment(environment) : environment;
  checkPlugin({ name: "checked", environments: [subject] }, "under check");
  return withTemporaryRuns(host, (temporary) =>
    use(new EnvironmentRunner(subject, temporary, { ...size, settings: check.settings })),
  );
}

/** The checks provoke faults on purpose, so the warnings of their runs are dropped. */
async function withTemporaryRuns<A>(host: Host, use: (temporary: Host) => Promise<A>): Promise<A> {
  const runsDir = mkdtempSync(join(tmpdir(), "longhaul-check-"));
  try {
    return await use({ ...host, runsDir, warn: () => {} });
  } finally {
    rmSync(runsDir, { recursive: true, force: true });
  }
}

function requirePassed(subject: string, checks: Check[]): Check[] {
  const problems = checks.flatMap((check) => check.problems.map((problem) => `${check.name}: ${problem}`));
  if (problems.length > 0) throw new Error(`${subject} breaks these rules:\n${problems.join("\n")}`);
  return checks;
}
