import { cafePlugin } from "@longhaul/cafe";
import type { Plugin } from "@longhaul/core";
import { detectorsPlugin } from "@longhaul/detectors";
import { guardsPlugin } from "@longhaul/guards";
import { harnessesPlugin } from "@longhaul/harnesses";
import { type JournalRecord, type RunSummary } from "@longhaul/journal";
import { liveOverlay } from "@longhaul/live/overlay";
import { memoryPlugin } from "@longhaul/memory";
import { countTokens, listedCostOf, modelsPlugin } from "@longhaul/models";
import { radioPlugin } from "@longhaul/radio";
import { type Host, type LoadedPlugin, Registry } from "@longhaul/runtime";
import { scaffoldsPlugin } from "@longhaul/scaffolds";
import { harnessRunner } from "@longhaul/server/harness";
import { storePlugin } from "@longhaul/store";
import { incidentOverlay } from "@longhaul/studies/overlay";
import { vendingPlugin } from "@longhaul/vending";
import { PLUGIN_IMPORTS } from "./entry-points.ts";
import { DEFAULT_RUNS, type RunsOptions, warnOf } from "./options.ts";
import { VERSION } from "./version.ts";

export interface Options extends RunsOptions {
  /** Each entry is a plugin, a file's path or an installed package's name. */
  readonly plugins?: ReadonlyArray<Plugin | string>;
  /** Lets a harness be started that only a stored run or a queue names. */
  readonly allowHarness?: boolean;
  /** Runs harnesses without a sandbox, and so with all the user's rights. */
  readonly unconfined?: boolean;
  /** Pauses the run when it aborts. */
  readonly signal?: AbortSignal;
  /** Called with each record once it is in the journal. */
  readonly onRecord?: (record: JournalRecord, summary: RunSummary) => void;
}

const BUILT_IN = [
  vendingPlugin,
  cafePlugin,
  radioPlugin,
  storePlugin,
  memoryPlugin,
  scaffoldsPlugin,
  detectorsPlugin,
  guardsPlugin,
  harnessesPlugin,
  modelsPlugin,
];

/** The loader brings a TypeScript compiler with it, so it is imported only when a plugin needs it. */
async function loadPluginFile(specifier: string): Promise<Plugin> {
  const { loadPlugin } = await import("@longhaul/runtime/load-plugin");
  return loadPlugin(specifier, PLUGIN_IMPORTS);
}

/** Assembles what the other packages need to work on runs: the plugins, the runs folder and the callbacks. */
export async function hostFor(options: Options): Promise<Host> {
  const plugins: LoadedPlugin[] = BUILT_IN.map((plugin) => ({ ...plugin, isBuiltIn: true }));
  for (const plugin of new Set(options.plugins))
    plugins.push(typeof plugin === "string" ? await loadPluginFile(plugin) : plugin);
  const registry = new Registry(plugins, [liveOverlay, incidentOverlay], harnessRunner);
  const { allowHarness: allowsAny = false, unconfined: isUnconfined = false } = options;
  registry.harnessPermission = { allowsAny, isUnconfined, named: [] };
  return {
    runsDir: options.runs ?? DEFAULT_RUNS,
    registry,
    countTokens,
    version: VERSION,
    listedCost: listedCostOf,
    signal: options.signal,
    onRecord: options.onRecord,
    warn: warnOf(options),
  };
}
