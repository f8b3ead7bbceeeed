import { decimal, integer } from "@longhaul/core";
import type { GameOptions } from "@longhaul/runtime";
import * as Schema from "effect/Schema";

export interface OpenEnvOptions extends Pick<GameOptions, "seat" | "player" | "reward"> {
  /** The port on loopback, where 0 is any that is free. The default is 8000, as in OpenEnv. */
  readonly port?: number | undefined;
  /** How many episodes are stored as runs, from the first on. The default is none. */
  readonly journals?: number | undefined;
  /** How many episodes may be open at once. The default is 512. */
  readonly maxEpisodes?: number | undefined;
  /** What all episodes together may spend on other models, such as rivals. Without it, none may cost anything. */
  readonly budgetUsd?: number | undefined;
  /** Lets clients play the seeds of the standard studies, which is for evaluation and never for training. */
  readonly allowSuiteSeeds?: boolean | undefined;
}

export interface EnvironmentServer {
  /** The base URL to give a client. */
  readonly url: string;
  /** Stops the server, and drops its episodes. Those that have a journal can be opened again. */
  close(): Promise<void>;
}

export const optionFields = {
  journals: integer(0, 1e9),
  maxEpisodes: integer(1, 100_000),
  budgetUsd: Schema.UndefinedOr(decimal(0.01, 1e9)),
  allowSuiteSeeds: Schema.Boolean,
};
