import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BadInput, decodeFields, type Environment, integer, setting } from "@longhaul/core";
import type { RunInput } from "@longhaul/runtime";
import { Bench, type Check, checksOf, formatPlaythrough } from "@longhaul/testkit";
import * as Result from "effect/Result";
import { hostFor, type Options } from "./host.ts";

export interface CheckOptions extends Pick<Options, "plugins"> {
  readonly settings?: RunInput["settings"];
  /** The length of each run. */
  readonly days?: number | undefined;
  /** How many seeds to play, from 1. */
  readonly seeds?: number | undefined;
}

const sizeFields = { days: setting(integer(2, 36_500), 30, ""), seeds: setting(integer(1, 1000), 2, "") };

async function onBench<A>(
  environment: Environment | string,
  options: CheckOptions,
  use: (bench: Bench) => Promise<A>,
): Promise<A> {
  const given = JSON.parse(JSON.stringify({ days: options.days, seeds: options.seeds })) as unknown;
  const size = Result.getOrThrowWith(
    decodeFields(sizeFields, given, { noun: "option" }),
    (message) => new BadInput({ message }),
  );
  const runs = mkdtempSync(join(tmpdir(), "longhaul-check-"));
  try {
    const host = await hostFor({ plugins: options.plugins, runs, warn: () => {} });
    const subject = typeof environment === "string" ? host.registry.environment(environment) : environment;
    return await use(new Bench(subject, host, { ...size, settings: options.settings }));
  } finally {
    rmSync(runs, { recursive: true, force: true });
  }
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
  const checks = await examineEnvironment(environment, options);
  const problems = checks.flatMap((check) => check.problems.map((problem) => `${check.name}: ${problem}`));
  if (problems.length > 0) throw new Error(`The environment breaks these rules:\n${problems.join("\n")}`);
  return checks;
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
