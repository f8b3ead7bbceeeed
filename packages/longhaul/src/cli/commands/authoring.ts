import { Command, Flag } from "effect/cli";
import { handle } from "../root.ts";
import type { StarterKind } from "../starter.ts";
import { argument, described, id, optional, optionalArgument, set } from "./flags.ts";

const checkRun = Command.make(
  "run",
  { id },
  handle(async () => (await import("../check.ts")).checkRunCommand),
).pipe(
  Command.withDescription("Replay a run, and name the first line of its journal that comes out differently"),
);

const checkEnvironment = Command.make(
  "environment",
  {
    environment: argument("environment", "Its name"),
    days: optional(Flag.Finite("days"), "N", "The length of each run (default: 30)"),
    seeds: optional(Flag.Finite("seeds"), "N", "How many seeds to play (default: 2)"),
    set,
  },
  handle(async () => (await import("../check.ts")).checkEnvironmentCommand),
).pipe(
  Command.withDescription("Play an environment in many ways, and explain each rule that it breaks"),
  Command.withExamples([{ command: "longhaul check environment vending --set settings.creditLimit=1000" }]),
);

const checkReader = Command.make(
  "reader",
  {
    cases: argument("cases", "A JSON Lines file of {id, subject, body, acts}"),
    catalogue: described(Flag.String("catalogue"), "FILE", "A JSON list of {id, name, unitsPerCase}"),
    model: optional(Flag.String("model"), "MODEL", "A model to score in place of the rules"),
  },
  handle(async () => (await import("../check.ts")).checkReaderCommand),
).pipe(Command.withDescription("Score a reader of suppliers' mail against labelled cases"));

const checkModel = Command.make(
  "model",
  { model: argument("model", "Its name, such as local/qwen3"), set },
  handle(async () => (await import("../check.ts")).checkModelCommand),
).pipe(
  Command.withDescription("Try a model's tools, reasoning, usage, caching, window and price in a few calls"),
  Command.withExamples([{ command: "longhaul check model local/qwen3 --set memory.tokens=30000" }]),
);

export const check = Command.make("check").pipe(
  Command.withDescription("Check a run, an environment, a model or a mail reader"),
  Command.withSubcommands([checkRun, checkEnvironment, checkModel, checkReader]),
);

const starter = <Kind extends StarterKind>(kind: Kind, description: string) =>
  Command.make(
    kind,
    { name: argument("name", "Its name, which is also the new folder's") },
    handle(async () => {
      const { newCommand } = await import("../new.ts");
      return ({ name }, shared) => newCommand({ kind, name }, shared);
    }),
  ).pipe(Command.withDescription(description));

export const create = Command.make("new").pipe(
  Command.withDescription("Write a working plugin and its test into a new folder"),
  Command.withSubcommands([
    starter("environment", "Start an environment: the rules of a business"),
    starter("memory", "Start a memory strategy, which decides what of its history an agent sees"),
    starter("scaffold", "Start a scaffold: tools and state that an agent carries"),
  ]),
);

export const list = Command.make(
  "list",
  { name: optionalArgument("name", "An environment, memory strategy or scaffold, to show its settings") },
  handle(async () => (await import("../list.ts")).listCommand),
).pipe(Command.withDescription("Show what the plugins offer, and the runs"));
