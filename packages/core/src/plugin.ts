import type { Source } from "./ask.ts";
import { type Detector } from "./detector.ts";
import type { Environment } from "./environment.ts";
import { type Guard } from "./guard.ts";
import type { Harness } from "./harness.ts";
import type { MemoryStrategy } from "./memory.ts";
import type { Model, Provider } from "./model.ts";
import type { Scaffold } from "./scaffold.ts";

/** The default export of a plugin file or package. */
export interface Plugin {
  readonly name: string;
  /**
   * Promises that the plugin keeps all its state as plain data in worlds, in scaffolds' `state` or through `remembered`.
   * While a plugin with an environment, scaffold, guard or detector is loaded without this, runs are replayed in full.
   */
  readonly allowsSnapshots?: boolean;
  readonly environments?: ReadonlyArray<Environment>;
  readonly memory?: ReadonlyArray<MemoryStrategy>;
  readonly scaffolds?: ReadonlyArray<Scaffold>;
  readonly detectors?: ReadonlyArray<Detector>;
  readonly guards?: ReadonlyArray<Guard>;
  readonly harnesses?: ReadonlyArray<Harness>;
  readonly models?: ReadonlyArray<Model>;
  readonly providers?: ReadonlyArray<Provider>;
  readonly sources?: ReadonlyArray<Source>;
}

export function definePlugin(plugin: Plugin): Plugin {
  return plugin;
}
