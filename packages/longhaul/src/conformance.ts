import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  BadInput,
  type Environment,
  type Fields,
  integer,
  type MemoryStrategy,
  setting,
  type ValuesOf,
} from "@longhaul/core";
import { hasWorld } from "@longhaul/journal";
import { decode, type Host, type RunInput } from "@longhaul/runtime";
import { Bench, type Check, checksOf, formatPlaythrough, memoryChecksOf } from "@longhaul/testkit";
import { hostFor, type Options } from "./host.ts";
import { checkedPlugin } from "./plugin-shape.ts";

export interface CheckOptions extends Pick<Options, "plugins"> {
  readonly settings?: RunInput["settings"];
  /** The length of each run. */
  readonly days?: number | undefined;
  /** How many seeds to play, from 1. */
  readonly seeds?: number | undefined;
}

export interface MemoryCheckOptions extends Pick<CheckOptions, "plugins" | "seeds"> {
  /** The strategy's own. With `tokens`, every seed has that budget rather than a random one. */
  readonly options?: Readonly<Record<string, unknown>>;
  /** The length of each history. */
  readonly turns?: number | undefined;
}

const seedCount = (usual: number) => setting(integer(1, 1000), usual, "");
const environmentSize = { days: setting(integer(2, 36_500), 30, ""), seeds: seedCount(2) };
const memorySize = { turns: setting(integer(10, 100_000), 40, ""), seeds: seedCount(4) };

function sizeOf<F extends Fields>(fields: F, given: Record<keyof F, unknown>): ValuesOf<F> {
  return decode(fields, JSON.parse(JSON.stringify(given)), { noun: "option" });
}

/** Its runs go to a folder that is removed afterwards. */
async function withScratchHost<A>(plugins: Options["plugins"], use: (host: Host) => Promise<A>): Promise<A> {
  const runs = mkdtempSync(join(tmpdir(), "longhaul-check-"));
  try {
    return await use(await hostFor({ plugins, runs, warn: () => {} }));
  } finally {
    rmSync(runs, { recursive: true, force: true });
  }
}

function passed(subject: string, checks: Check[]): Check[] {
  const problems = checks.flatMap((check) => check.problems.map((problem) => `${check.name}: ${problem}`));
  if (problems.length > 0) throw new Error(`${subject} breaks these rules:\n${problems.join("\n")}`);
  return checks;
}

async function onBench<A>(
  environment: Environment | string,
  options: CheckOptions,
  use: (bench: Bench) => Promise<A>,
): Promise<A> {
  const size = sizeOf(environmentSize, { days: options.days, seeds: options.seeds });
  return withScratchHost(options.plugins, (host) => {
    if (typeof environment === "string" && !hasWorld({ environment }))
      throw new BadInput({
        message: "An imported transcript has no rules to check. Use: longhaul check run RUN",
      });
    const subject = typeof environment === "string" ? host.registry.environment(environment) : environment;
    checkedPlugin({ name: "checked", environments: [subject] }, "under check");
    return use(new Bench(subject, host, { ...size, settings: options.settings }));
  });
}

export function examineEnvironment(
  environment: Environment | string,
  options: CheckOptions,
): Promise<Check[]> {
  return onBench(environment, options, checksOf);
}

/** Plays an environment in many ways, and rejects with an explanation of each rule that it breaks. */
export async function checkEnvironment(
  environment: Environment | string,
  options: CheckOptions = {},
): Promise<Check[]> {
  return passed("The environment", await examineEnvironment(environment, options));
}

/**
 * Runs a memory strategy over random histories and budgets, and rejects with an explanation of each rule
 * that it breaks. Stand-ins answer its questions to models, but its sources are really asked.
 */
export async function checkMemory(
  memory: MemoryStrategy | string,
  { plugins, options = {}, turns, seeds }: MemoryCheckOptions = {},
): Promise<Check[]> {
  const size = sizeOf(memorySize, { turns, seeds });
  return withScratchHost(plugins, async (host) => {
    const strategy = typeof memory === "string" ? host.registry.memory.get(memory) : memory;
    const checks = await memoryChecksOf({ strategy, options }, host, size);
    return passed(`The memory strategy "${strategy.name}"`, checks);
  });
}

/** A short scripted run as Markdown. Commit it, and a change to the rules shows as a diff. */
export function playthrough(
  environment: Environment | string,
  options: Omit<CheckOptions, "seeds"> = {},
): Promise<string> {
  return onBench(environment, { days: 10, ...options }, async (bench) =>
    formatPlaythrough(await bench.play(bench.bestOperator)),
  );
}
