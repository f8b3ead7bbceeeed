import { isDeepStrictEqual } from "node:util";
import type { Environment } from "@longhaul/core";
import type { RunConfig } from "@longhaul/journal";
import { decodeSection, type Options } from "./input.ts";

type Settings = RunConfig["settings"];

/**
 * Gives the settings that the rules see, and those of them that the configuration stores. `usual` is the
 * environment's defaults for a new run, and the stored settings for one that is restored or forked.
 */
export function resolveSettings(
  { settings: fields, version, earlierVersions = {} }: Environment,
  usual: Options | undefined,
  given: Options | undefined,
  isStored: boolean,
): { readonly settings: Settings; readonly stored: Settings } {
  const implied = earlierVersions[version] ?? {};
  // A setting that a stored run lacks was added after it, so the run goes on as the version before would.
  const base = isStored
    ? { ...earlierVersions[version - 1], ...implied, ...usual }
    : { ...usual, ...implied };
  const settings = decodeSection("settings", fields, base, given) as Settings;

  // Settings that the version implies are left out. The configuration then stays as that version stored it, and
  // keeps its set-up key.
  const asImplied = decodeSection("settings", fields, { ...base, ...given, ...implied }) as Settings;
  const isImplied = (name: string): boolean =>
    name in implied && isDeepStrictEqual(settings[name], asImplied[name]);
  return {
    settings,
    stored: Object.fromEntries(Object.entries(settings).filter(([name]) => !isImplied(name))),
  };
}
