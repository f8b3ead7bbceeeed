import {
  decodeFields,
  environmentId,
  type Fields,
  isForkable,
  type Json,
  jsonSchemaOf,
  membersOf,
  messageOf,
} from "@longhaul/core";
import { listRuns, type RunSummary, summarize } from "@longhaul/journal";
import { happeningsOf, readyDefinitions } from "@longhaul/studies";
import * as Result from "effect/Result";
import { hostFor, type Options } from "../host.ts";

export interface Described {
  readonly name: string;
  readonly description: string;
  readonly settings: ReadonlyArray<{
    readonly name: string;
    readonly default: Json;
    readonly description: string;
    readonly forkable: boolean;
  }>;
}

export interface Listing {
  readonly environments: ReadonlyArray<
    Described & Record<"operators" | "happenings", ReadonlyArray<Described>>
  >;
  readonly memory: ReadonlyArray<Described>;
  readonly scaffolds: ReadonlyArray<Described>;
  readonly detectors: ReadonlyArray<Described>;
  readonly guards: ReadonlyArray<Described>;
  readonly harnesses: ReadonlyArray<Described>;
  readonly models: ReadonlyArray<Described>;
  /** The studies that can be run by name. */
  readonly studies: ReadonlyArray<Described>;
  readonly incidents: ReadonlyArray<Described>;
  readonly runs: ReadonlyArray<RunSummary>;
}

/** Lists what the plugins offer, and the runs that there are. */
export async function list(options: Options): Promise<Listing> {
  const { registry, runsDir, warn } = await hostFor(options);
  const runs: RunSummary[] = [];
  for (const folder of listRuns(runsDir)) {
    await summarize(folder).then(
      (summary) => runs.push(summary),
      (cause: unknown) => warn?.(`Run "${folder.id}" is damaged. ${messageOf(cause)}`),
    );
  }
  const environments = registry.environments.all.map((environment) => ({
    ...describe(
      { ...environment, name: environmentId(environment), options: environment.settings },
      environment.defaults?.settings,
    ),
    operators: registry.operators(environment).map((operator) => describe(operator)),
    happenings: happeningsOf(environment).map((each) => describe({ ...each, options: each.parameters })),
  }));
  const offered = (catalogue: { readonly all: ReadonlyArray<Parameters<typeof describe>[0]> }): Described[] =>
    catalogue.all.map((item) => describe(item));
  const ready = readyDefinitions();
  return {
    environments,
    memory: offered(registry.memory),
    scaffolds: offered(registry.scaffolds),
    detectors: offered(registry.detectors),
    guards: offered(registry.guards),
    harnesses: offered(registry.harnesses),
    models: offered(registry.models),
    studies: ready.studies.map((each) => describe(each)),
    incidents: ready.incidents.map((each) => describe(each)),
    runs,
  };
}

function describe(
  item: { name: string; description?: string; options?: Fields },
  overrides: Json = {},
): Described {
  const { name, description = "", options = {} } = item;
  return { name, description, settings: settingsIn(options, overrides) };
}

/** A group of settings is listed as its members, each under the name that `--set` takes. */
function settingsIn(fields: Fields, overrides: Json): Described["settings"] {
  const defaults = Result.getOrElse(
    decodeFields(fields, overrides, { noun: "setting" }),
    () => ({}),
  ) as Record<string, Json>;
  const shapes = jsonSchemaOf(fields).properties as Record<string, { description?: string }>;
  return Object.entries(fields).flatMap(([name, field]) => {
    const forkable = name === "days" || isForkable(field);
    const members = membersOf(field);
    if (members)
      return settingsIn(members, defaults[name] ?? {}).map((member) => ({
        ...member,
        name: `${name}.${member.name}`,
        forkable,
      }));
    return { name, default: defaults[name] ?? null, description: shapes[name]?.description ?? "", forkable };
  });
}
