import type { Environment, MemoryStrategy } from "@longhaul/core";
import * as testkit from "@longhaul/testkit";
import { hostFor, type Options } from "./host.ts";

export interface CheckOptions extends Pick<Options, "plugins">, testkit.EnvironmentCheck {}

export interface MemoryCheckOptions extends Pick<Options, "plugins">, testkit.MemoryCheck {}

/** Plays an environment in many ways, and rejects with an explanation of each rule that it breaks. */
export async function checkEnvironment(
  environment: Environment | string,
  options: CheckOptions = {},
): Promise<testkit.Check[]> {
  return testkit.checkEnvironment(environment, options, await hostFor(options));
}

/**
 * Runs a memory strategy over random histories and budgets, and rejects with an explanation of each rule
 * that it breaks. Stand-ins answer its questions to models, but its sources are really asked.
 */
export async function checkMemory(
  memory: MemoryStrategy | string,
  options: MemoryCheckOptions = {},
): Promise<testkit.Check[]> {
  return testkit.checkMemory(memory, options, await hostFor(options));
}

/** A short scripted run as Markdown. Commit it, and a change to the rules shows as a diff. */
export async function playthrough(
  environment: Environment | string,
  options: Omit<CheckOptions, "seeds"> = {},
): Promise<string> {
  return testkit.playthrough(environment, options, await hostFor(options));
}
