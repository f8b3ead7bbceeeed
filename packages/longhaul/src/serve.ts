import type { GameInput } from "@longhaul/runtime";
import type { EnvironmentServer, OpenEnvOptions } from "@longhaul/server/openenv";
import { hostFor, type Options } from "./host.ts";

export type { EnvironmentServer } from "@longhaul/server/openenv";

export interface ServeOptions extends Pick<Options, "runs" | "plugins" | "warn">, OpenEnvOptions {}

/** Serves episodes of a configuration to OpenEnv's clients, on loopback, until it is closed. */
export async function serve(config: GameInput, options: ServeOptions = {}): Promise<EnvironmentServer> {
  const { startOpenEnv } = await import("@longhaul/server/openenv");
  const { runs, plugins, warn } = options;
  return startOpenEnv(config, options, await hostFor({ runs, plugins, warn }));
}
