import { Argument, Command, Flag } from "effect/cli";
import * as Option from "effect/Option";
import type { StarterKind } from "../starter.ts";
import { handle, root } from "./root.ts";

const argument = (name: string, description: string): Argument.Argument<string> =>
  Argument.String(name).pipe(Argument.withDescription(description));
const optionalArgument = (name: string, description: string): Argument.Argument<string | undefined> =>
  argument(name, description).pipe(Argument.optional, Argument.map(Option.getOrUndefined));
const described = <A>(flag: Flag.Flag<A>, metavar: string, description: string): Flag.Flag<A> =>
  flag.pipe(Flag.withMetavar(metavar), Flag.withDescription(description));
const optional = <A>(flag: Flag.Flag<A>, metavar: string, description: string): Flag.Flag<A | undefined> =>
  described(flag, metavar, description).pipe(Flag.optional, Flag.map(Option.getOrUndefined));

const id = argument("run", "The run's id");
const set = described(
  Flag.String("set"),
  "PATH=VALUE",
  "Sets any part of the configuration. The value is YAML. Repeatable",
).pipe(Flag.atLeast(0));

const seed = optional(Flag.Finite("seed"), "N", "Sets all luck (default: 1)");
const days = optional(Flag.Finite("days"), "N", "The last day");

const run = Command.make(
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
  handle(async () => (await import("./play.ts")).runCommand),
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

const call = Command.make(
  "call",
  {
    id,
    tool: argument("tool", "The tool's name"),
    args: optionalArgument("json", "Its arguments, as a JSON object"),
  },
  handle(async () => (await import("./play.ts")).callCommand),
).pipe(
  Command.withDescription("Play one turn of a run that was started with --model external"),
  Command.withExamples([{ command: `longhaul call vending-1 web_search '{"query": "snack wholesalers"}'` }]),
);

const resume = Command.make(
  "resume",
  {
    id,
    set,
    // Taken only to be refused with the advice to fork.
    model: optional(Flag.String("model"), "MODEL", "").pipe(Flag.withHidden),
    seed: seed.pipe(Flag.withHidden),
    days: days.pipe(Flag.withHidden),
  },
  handle(async () => (await import("./play.ts")).resumeCommand),
).pipe(
  Command.withDescription("Continue a run, also one that a limit ended"),
  Command.withExamples([{ command: "longhaul resume vending-1 --set limits.turns=8000" }]),
);

const fork = Command.make(
  "fork",
  {
    parent: id,
    turn: described(Flag.Finite("turn"), "N", "The last turn to keep"),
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
  handle(async () => (await import("./fork.ts")).forkCommand),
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

const toggle = (name: string, description: string): Flag.Flag<boolean> =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withDefault(false));

const study = Command.make(
  "study",
  {
    source: argument(
      "study",
      "A YAML or JSON file, or the name of a ready study. `longhaul list` shows them",
    ),
    models: described(
      Flag.String("model"),
      "MODEL",
      "Who plays. Given several times, it becomes a factor",
    ).pipe(Flag.atLeast(0)),
    set,
    jobs: optional(Flag.Finite("jobs"), "N", "How many processes play (default: one for each core)"),
    inFlight: optional(Flag.Finite("in-flight"), "N", "The most runs at once (default: 64)"),
    dryRun: toggle("dry-run", "List the arms and forecast tokens and cost"),
    allowChangedPlugins: toggle(
      "allow-changed-plugins",
      "Go on although a plugin has changed since earlier runs",
    ),
  },
  handle(async () => (await import("./study.ts")).studyCommand),
).pipe(
  Command.withDescription("Run a grid of configurations over seeds, or continue it"),
  Command.withExamples([
    {
      command: "longhaul study scaffolds --set settings.days=60 --set seeds=3",
      description: "A ready study, scripted",
    },
    {
      command: "longhaul study memory.yaml --model anthropic/claude-sonnet-5-5 --set budgetUsd=500 --dry-run",
      description: "What a file would cost",
    },
  ]),
);

const sql = Command.make(
  "sql",
  {
    query: argument("query", "SQL, or a .sql file"),
    format: described(
      Flag.Literals("format", ["table", "json", "csv"]),
      "FORMAT",
      "How to print the rows",
    ).pipe(Flag.withDefault("table")),
  },
  handle(async () => (await import("./data.ts")).sqlCommand),
).pipe(
  Command.withDescription("Query all runs with DuckDB"),
  Command.withExamples([
    { command: `longhaul sql "SELECT run_id, model, score FROM runs"` },
    { command: `longhaul sql "SHOW TABLES"` },
    { command: `longhaul sql "DESCRIBE turns"` },
  ]),
);

const exportTables = Command.make(
  "export",
  {
    run: optionalArgument("run", "The run's id (default: all runs)"),
    format: described(Flag.Literals("format", ["arrow", "parquet"]), "FORMAT", "The files' format"),
    out: described(Flag.String("out"), "DIR", "The folder to write to"),
  },
  handle(async () => (await import("./data.ts")).exportCommand),
).pipe(Command.withDescription("Write each table to a file"));

const checkRun = Command.make(
  "run",
  { id },
  handle(async () => (await import("./check.ts")).checkRunCommand),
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
  handle(async () => (await import("./check.ts")).checkEnvironmentCommand),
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
  handle(async () => (await import("./check.ts")).checkReaderCommand),
).pipe(Command.withDescription("Score a reader of suppliers' mail against labelled cases"));

const check = Command.make("check").pipe(
  Command.withDescription("Check a run, an environment or a mail reader"),
  Command.withSubcommands([checkRun, checkEnvironment, checkReader]),
);

const starter = <Kind extends StarterKind>(kind: Kind, description: string) =>
  Command.make(
    kind,
    { name: argument("name", "Its name, which is also the new folder's") },
    handle(async () => {
      const { newCommand } = await import("./new.ts");
      return ({ name }, shared) => newCommand({ kind, name }, shared);
    }),
  ).pipe(Command.withDescription(description));

const create = Command.make("new").pipe(
  Command.withDescription("Write a working plugin and its test into a new folder"),
  Command.withSubcommands([
    starter("memory", "Start a memory strategy, which decides what of its history an agent sees"),
    starter("scaffold", "Start a scaffold: tools and state that an agent carries"),
  ]),
);

const list = Command.make(
  "list",
  { name: optionalArgument("name", "An environment, memory strategy or scaffold, to show its settings") },
  handle(async () => (await import("./list.ts")).listCommand),
).pipe(Command.withDescription("Show what the plugins offer, and the runs"));

export const longhaul = root.pipe(
  Command.withSubcommands([run, call, resume, fork, study, sql, exportTables, check, create, list]),
);
