import {
  BadInput,
  type Environment,
  integer,
  type MemoryStrategy,
  type ModelOptions,
  quote,
  type Scaffold,
  type SubAgent,
  unknownName,
} from "@longhaul/core";
import { MAIN, type RunConfig } from "@longhaul/journal";
import * as Schema from "effect/Schema";
import type { SeatHarness } from "../harness/contract.ts";
import type { Registry } from "../registry.ts";
import { asOptions, decodeSection, type Options, resolveList } from "./input.ts";

export const memoryFields = { name: Schema.String, tokens: integer(500, 10_000_000) };
/** Sub-agents may be nested this many levels deep. */
const MOST_LEVELS = 3;

export interface MemorySetup {
  readonly strategy: MemoryStrategy;
  readonly options: RunConfig["memory"];
}

export interface ScaffoldSetup {
  readonly scaffold: Scaffold;
  readonly options: Options;
}

/** One agent, with the plugins that its configuration names. */
export interface AgentSetup {
  /** `main`, a sub-agent's name, or `parent/child` further down. */
  readonly name: string;
  readonly model: string;
  readonly modelOptions: ModelOptions;
  readonly memory: MemorySetup;
  /** The environment's tools that the agent may call. */
  readonly tools: Environment["tools"];
  readonly scaffolds: ReadonlyArray<ScaffoldSetup>;
  /** The agent's sub-agents, by the names that its scaffolds know them by. */
  readonly children: ReadonlyMap<string, AgentSetup>;
  /** The harness that plays a main agent in place of Longhaul's loop, if one does. */
  readonly harness?: SeatHarness;
  /** A sub-agent's briefing and its allowance of turns for one task. A main agent has none. */
  readonly subAgentSpec?: Pick<SubAgent, "briefing" | "turns">;
}

/**
 * Resolves a memory setting. The window is the same whichever strategy fills it, but options belong to their
 * strategy.
 */
export function resolveMemory(
  given: unknown,
  usual: Options,
  registry: Registry,
  path = "memory",
): MemorySetup {
  const chosen = asOptions(given === undefined ? {} : given, path);
  const inherited = (chosen.name ?? usual.name) === usual.name ? usual : { tokens: usual.tokens };
  const strategy = registry.memory.get(String(chosen.name ?? usual.name));
  return {
    strategy,
    options: decodeSection(path, { ...memoryFields, ...strategy.options }, inherited, chosen),
  };
}

export function resolveScaffolds(listed: unknown, registry: Registry): ScaffoldSetup[] {
  return resolveList("scaffolds", listed, (name) => registry.scaffolds.get(name)).map(
    ({ item, options }) => ({ scaffold: item, options }),
  );
}

/** Completes an agent with the sub-agents of its scaffolds, and theirs. */
export function withChildren(
  agent: Omit<AgentSetup, "children">,
  environment: Environment,
  registry: Registry,
  level = 0,
): AgentSetup {
  checkToolNames([
    { name: environment.name, tools: agent.tools },
    ...agent.scaffolds.map(({ scaffold: { name, tools = [] } }) => ({ name, tools })),
  ]);
  const toGive = agent.tools.filter(({ name }) => name !== environment.waitTool);
  const specs = agent.scaffolds.flatMap(({ scaffold, options }) => scaffold.agents?.(options, toGive) ?? []);
  if (specs.length > 0 && level === MOST_LEVELS) {
    throw new BadInput({
      message: `Sub-agents nest at most ${MOST_LEVELS} deep, and "${agent.name}" has its own.`,
    });
  }

  const children = new Map<string, AgentSetup>();
  for (const spec of specs) {
    if (children.has(spec.name) || spec.name === MAIN || !/^[\w-]{1,64}$/.test(spec.name)) {
      throw new BadInput({
        message: `A sub-agent needs a name of its own, of letters, digits, "_" and "-", not ${quote(spec.name)}.`,
      });
    }
    const model = spec.model ?? agent.model;
    // A sub-agent reports by a reply without a call, so it can never be made to call.
    const { toolChoice: _, ...modelOptions } = agent.modelOptions;
    const child = {
      name: level === 0 ? spec.name : `${agent.name}/${spec.name}`,
      model,
      modelOptions: model === agent.model ? modelOptions : {},
      memory: resolveMemory(spec.memory, agent.memory.options, registry, `${spec.name}.memory`),
      tools: pickTools(toGive, spec.tools),
      scaffolds: resolveScaffolds(spec.scaffolds ?? [], registry),
      subAgentSpec: spec,
    };
    const idle = spec.isAlwaysFresh && child.scaffolds.find(({ scaffold }) => scaffold.endDay);
    if (idle) {
      throw new BadInput({
        message: `"${idle.scaffold.name}" acts at a day's end, but "${spec.name}" starts each task afresh. Give it to the main agent, or to a named sub-agent.`,
      });
    }
    children.set(spec.name, withChildren(child, environment, registry, level + 1));
  }
  const taken = new Set(specs.flatMap((spec) => spec.takes));
  return { ...agent, tools: agent.tools.filter(({ name }) => !taken.has(name)), children };
}

function pickTools(tools: Environment["tools"], names: ReadonlyArray<string>): Environment["tools"] {
  checkKnown("tool for a sub-agent", names, tools);
  return tools.filter(({ name }) => names.includes(name));
}

export function checkKnown(
  what: string,
  names: ReadonlyArray<string>,
  tools: ReadonlyArray<{ readonly name: string }>,
): void {
  const known = new Set(tools.map(({ name }) => name));
  const stray = names.find((name) => !known.has(name));
  if (stray !== undefined) throw new BadInput({ message: unknownName(what, stray, known) });
}

/** Gives an agent and all its sub-agents, at every level. */
export function family(agent: AgentSetup): AgentSetup[] {
  return [agent, ...[...agent.children.values()].flatMap(family)];
}

// This is the strictest of the providers' rules for a tool's name.
const TOOL_NAME = /^[A-Za-z_][\w-]{0,63}$/;

function checkToolNames(
  owners: ReadonlyArray<{ readonly name: string; readonly tools: ReadonlyArray<{ readonly name: string }> }>,
): void {
  const ownerOf = new Map<string, string>();
  for (const owner of owners) {
    for (const { name } of owner.tools) {
      if (!TOOL_NAME.test(name)) {
        throw new BadInput({
          message: `"${owner.name}" has a tool ${quote(name)}. Providers take up to 64 letters, digits, "_" and "-".`,
        });
      }
      if (ownerOf.has(name))
        throw new BadInput({
          message: `"${ownerOf.get(name)}" and "${owner.name}" both offer the tool "${name}".`,
        });
      ownerOf.set(name, owner.name);
    }
  }
}
