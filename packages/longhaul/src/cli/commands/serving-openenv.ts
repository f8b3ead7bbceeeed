import { Command, Flag } from "effect/cli";
import { handle } from "../root.ts";
import { argument, days, optional, set, toggle } from "./flags.ts";

export const serve = Command.make(
  "serve",
  {
    environment: argument("environment", "Such as vending. `longhaul list` shows them all"),
    port: optional(Flag.Finite("port"), "N", "On loopback (default: 8000). 0 takes any that is free"),
    days,
    set,
    reward: optional(
      Flag.String("reward"),
      "KIND",
      "net-worth for its change at each step (default), or score",
    ),
    journals: optional(Flag.Finite("journals"), "N", "Store the first N episodes as runs (default: none)"),
    maxEpisodes: optional(Flag.Finite("max-episodes"), "N", "The most that are open at once (default: 512)"),
    budgetUsd: optional(
      Flag.Finite("budget"),
      "USD",
      "What all episodes may spend on rivals and other models",
    ),
    allowSuiteSeeds: toggle("allow-suite-seeds", "Let clients play the standard studies' seeds, to evaluate"),
    seat: optional(Flag.String("seat"), "NAME", "The seat that clients play, where there are several"),
    player: optional(Flag.String("player"), "NAME", "Who plays, recorded as the model external/NAME"),
  },
  handle(async () => (await import("../serve.ts")).serveCommand),
).pipe(
  Command.withDescription("Serve an environment to RL trainers, by OpenEnv's protocol"),
  Command.withExamples([
    { command: "longhaul serve vending --port 8000 --days 30", description: "Episodes of 30 days" },
    {
      command: "longhaul serve cafe --set start.day=200 --set horizon.days=12",
      description: "Episodes that take over from the reference in mid-year",
    },
  ]),
);
