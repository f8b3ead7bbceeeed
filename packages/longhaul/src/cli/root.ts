import { Command, Flag } from "effect/cli";
import * as Effect from "effect/Effect";
import { DEFAULT_RUNS } from "../options.ts";
import { warn } from "./output.ts";

export const root = Command.make("longhaul").pipe(
  Command.withDescription(
    "Runs LLM agents in businesses for months of simulated time, and shows why they lose coherence.",
  ),
  Command.withSharedFlags({
    runs: Flag.String("runs").pipe(
      Flag.withMetavar("DIR"),
      Flag.withDescription("The folder that holds the runs"),
      Flag.withDefault(DEFAULT_RUNS),
    ),
    plugins: Flag.String("plugin").pipe(
      Flag.withMetavar("FILE"),
      Flag.withDescription("A plugin file or installed package. Repeatable"),
      Flag.atLeast(0),
    ),
    allowHarness: Flag.Boolean("allow-harness").pipe(
      Flag.withDescription("Start a harness that only a stored run or a queue names"),
      Flag.withDefault(false),
    ),
    unconfined: Flag.Boolean("unconfined").pipe(
      Flag.withDescription("Run harnesses without a sandbox, with all your rights"),
      Flag.withDefault(false),
    ),
    json: Flag.Boolean("json").pipe(
      Flag.withDescription("Print one JSON document on stdout"),
      Flag.withDefault(false),
    ),
  }),
);

/** What every command is given. It serves as the options of the library's functions too. */
export interface Shared {
  readonly runs: string;
  readonly plugins: ReadonlyArray<string>;
  readonly allowHarness?: boolean;
  readonly unconfined?: boolean;
  readonly json: boolean;
  readonly warn: (message: string) => void;
}

/** Commands are plain async functions, imported when called so that `--help` loads none of them. */
export function handle<Input>(
  load: () => Promise<(input: Input, shared: Shared) => Promise<void>>,
): (input: Input) => Effect.Effect<void, unknown, Command.CommandContext<"longhaul">> {
  return Effect.fnUntraced(function* (input) {
    const shared = { ...(yield* root), warn };
    yield* Effect.tryPromise({ try: async () => (await load())(input, shared), catch: (cause) => cause });
  });
}
