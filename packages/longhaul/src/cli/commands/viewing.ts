import { Command, Flag } from "effect/cli";
import { handle } from "../root.ts";
import { optional } from "./flags.ts";

export const view = Command.make(
  "view",
  { port: optional(Flag.Finite("port"), "N", "On loopback (default: 4747). 0 takes any that is free") },
  handle(async () => (await import("../view.ts")).viewCommand),
).pipe(Command.withDescription("See, fork and play runs in a browser"));
