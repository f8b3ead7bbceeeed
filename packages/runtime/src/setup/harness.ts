/* Works out which harness plays a seat, and refuses what could have no effect on it. */
import { createHash } from "node:crypto";
import { basename, isAbsolute } from "node:path";
import { BadInput, type MemoryStrategy, quote } from "@longhaul/core";
import {
  commandFields,
  hasWorld,
  isLive,
  isOutside,
  isScripted,
  modelsOf,
  type RunConfig,
} from "@longhaul/journal";
import * as Schema from "effect/Schema";
import type { HarnessSetup } from "../harness/contract.ts";
import type { Registry } from "../registry.ts";
import type { AgentSetup } from "./agent-setup.ts";
import { asOptions, decodeSection } from "./input.ts";

/** The harness chooses what its model sees, so the run's own context is the whole history. */
const LEFT_TO_HARNESS: MemoryStrategy = {
  name: "harness",
  description: "Leaves the context to the harness.",
  isUnbounded: true,
  choose: () => undefined,
};

/** Resolves a harness that is given by its name, as `{ name, ...options }`, or as `{ command }`. */
export function resolveHarness(given: unknown, path: string, { harnesses }: Registry): HarnessSetup {
  const entry = asOptions(given, path);
  if (entry.command === undefined) {
    if (entry.name === undefined)
      throw new BadInput({
        message: `Bad setting "${path}": expected a name, or { command: [PROGRAM, ARG…] }.`,
      });
    const harness = harnesses.get(decodeSection(path, { name: Schema.String }, { name: entry.name }).name);
    const config = decodeSection(path, { name: Schema.String, ...harness.options }, entry);
    return { config, harness, read: [], env: {}, models: [] };
  }
  const options = decodeSection(path, { name: Schema.optionalKey(Schema.String), ...commandFields }, entry);
  const { command, read = [], env = {}, models = [] } = options;
  if (options.name !== undefined && harnesses.find(options.name))
    throw new BadInput({
      message: `"${path}" has a command, so it is not the ready harness ${quote(options.name)}. Give it another name.`,
    });
  const name = options.name ?? labelOfCommand(command);
  return { config: { ...options, name }, harness: { name, description: "", command }, read, env, models };
}

/** A word of a command that names a script. */
export const SCRIPT = /^[^\s-]\S*\.(?:py|[cm]?[jt]s|sh|rb)$/;
const LONGEST_LABEL = 30;

/** Names a command by its words from its script on, or else from its program on. A hash tells long ones apart. */
export function labelOfCommand(command: ReadonlyArray<string>): string {
  const script = command.findIndex((word) => SCRIPT.test(word));
  const [first = "", ...rest] = command.slice(Math.max(0, script));
  const label = [isAbsolute(first) ? basename(first) : first, ...rest].join(" ");
  if (label.length <= LONGEST_LABEL && !label.includes("\n")) return label;
  return `${basename(first)}~${createHash("sha256").update(label).digest("hex").slice(0, 8)}`;
}

/** Whether a strategy does more than set a window, and so has no effect on a player that keeps its own context. */
export function needsOwnLoop({ name, isUnbounded }: MemoryStrategy): boolean {
  return name !== "window" && !isUnbounded;
}

/** Puts a harness in the place of a main agent's loop. Its sub-agents and hooks stay Longhaul's. */
export function playedByHarness(agent: AgentSetup, setup: HarnessSetup, config: RunConfig): AgentSetup {
  const { strategy, options } = agent.memory;
  const bad = (why: string): BadInput =>
    new BadInput({ message: `The harness ${quote(setup.config.name)} ${why}` });
  if (isScripted(agent.model) || isOutside(agent.model))
    throw bad(`needs a served model, such as openai/gpt-5, and not ${quote(agent.model)}.`);
  if (isLive(config) || !hasWorld(config)) throw bad("plays only a simulated business.");
  if (modelsOf(config).some(isOutside))
    throw bad(
      "cannot share a run with an outside player, since it is stopped whenever the run waits for one.",
    );
  if (needsOwnLoop(strategy))
    throw bad(
      `keeps its own context, so the memory strategy "${strategy.name}" would do nothing. Set "memory" to window, whose tokens the harness is told, or to full.`,
    );
  const ignored = Object.keys(agent.modelOptions).find(
    (key) => !setup.harness.modelOptions?.some((name) => name === key),
  );
  if (ignored !== undefined)
    throw bad(`makes its own requests, so "modelOptions.${ignored}" would do nothing. Leave it out.`);
  if (config.tools?.callsPerReply === "one")
    throw bad('makes its own requests, so "tools.callsPerReply" cannot be kept. Leave it out.');
  const harness = { ...setup, tokens: strategy.isUnbounded ? undefined : options.tokens };
  return { ...agent, harness, memory: { strategy: LEFT_TO_HARNESS, options } };
}
