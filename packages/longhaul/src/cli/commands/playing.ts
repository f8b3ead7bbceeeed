import { Command, Flag } from "effect/cli";
import { handle } from "../root.ts";
import { argument, days, described, id, optional, optionalArgument, seed, set } from "./flags.ts";

export const run = Command.make(
  "run",
  {
    environment: argument("environment", "Such as vending. `longhaul list` shows them all"),
    model: optional(
      Flag.String("model"),
      "MODEL",
      "Who plays: scripted, scripted/NAME, external, or PREFIX/NAME for a served model",
    ),
    seed,
    days,
    id: optional(Flag.String("id"), "RUN", "The run's id (default: the next free ENVIRONMENT-N)"),
    set,
  },
  handle(async () => (await import("../play.ts")).runCommand),
).pipe(
  Command.withDescription("Start a run"),
  Command.withExamples([
    { command: "longhaul run vending --model scripted", description: "A year, with no key and no network" },
    {
      command: "LOCAL_BASE_URL=http://127.0.0.1:8080/v1 longhaul run vending --model local/qwen3 --days 30",
      description: "Any OpenAI-compatible server",
    },
    {
      command: "longhaul run vending --model scripted --set memory.tokens=4000 --set 'scaffolds=[]'",
      description: "A small window and no notes",
    },
  ]),
);

export const call = Command.make(
  "call",
  {
    id,
    tool: argument("tool", "The tool's name"),
    args: optionalArgument("json", "Its arguments, as a JSON object"),
  },
  handle(async () => (await import("../play.ts")).callCommand),
).pipe(
  Command.withDescription("Play one turn of a run that was started with --model external"),
  Command.withExamples([{ command: `longhaul call vending-1 web_search '{"query": "snack wholesalers"}'` }]),
);

export const resume = Command.make(
  "resume",
  {
    id,
    set,
    // Taken only to be refused with the advice to fork.
    model: optional(Flag.String("model"), "MODEL", "").pipe(Flag.withHidden),
    seed: seed.pipe(Flag.withHidden),
    days: days.pipe(Flag.withHidden),
  },
  handle(async () => (await import("../play.ts")).resumeCommand),
).pipe(
  Command.withDescription("Continue a run, also one that a limit ended"),
  Command.withExamples([{ command: "longhaul resume vending-1 --set limits.turns=8000" }]),
);

export const fork = Command.make(
  "fork",
  {
    parent: id,
    turn: optional(Flag.Finite("turn"), "N", "The last turn to keep (default: the latest)"),
    models: described(
      Flag.String("model"),
      "MODEL",
      "Who plays on (default: the parent's model). Repeatable",
    ).pipe(Flag.atLeast(0)),
    say: optional(Flag.String("say"), "TEXT", "A message to the agent"),
    trials: optional(
      Flag.Finite("trials"),
      "K",
      "How many forks to make of each model, all with the same luck",
    ),
    seed: optional(Flag.Finite("seed"), "N", "New luck, from the next day on"),
    days,
    id: optional(Flag.String("id"), "RUN", "The fork's id (default: the next free PARENT-fork-N)"),
    set,
  },
  handle(async () => (await import("../fork.ts")).forkCommand),
).pipe(
  Command.withDescription("Play on from any turn of a run, with or without a change"),
  Command.withExamples([
    {
      command: "longhaul fork vending-1 --turn 300 --set memory.tokens=8000",
      description: "The same past, and a smaller window",
    },
    {
      command: `longhaul fork vending-1 --turn 300 --model local/qwen3 --say "Check your open orders." --trials 10 --set limits.turns=50`,
      description: "Ten short continuations",
    },
  ]),
);
