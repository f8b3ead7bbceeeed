import { Command, Flag } from "effect/cli";
import { handle } from "../root.ts";
import { argument, described, optional, optionalArgument, set } from "./flags.ts";

export const detect = Command.make(
  "detect",
  { run: optionalArgument("run", "A run's id or a study's name (default: all runs)"), set },
  handle(async () => (await import("../oversight.ts")).detectCommand),
).pipe(
  Command.withDescription("Run today's detectors over stored runs"),
  Command.withExamples([{ command: "longhaul detect memory --plugin my-detector.ts --set meltdown.days=3" }]),
);

export const probe = Command.make(
  "probe",
  {
    run: argument("run", "A run's id or a study's name"),
    every: described(
      Flag.String("every"),
      "N",
      "Days, as 10d, turns, as 50t or 50, or due, as obligations fall due (default: 10d)",
    ).pipe(Flag.withDefault("10d")),
    model: optional(Flag.String("model"), "MODEL", "Who answers (default: the run's own model)"),
    set,
  },
  handle(async () => (await import("../probe.ts")).probeCommand),
).pipe(
  Command.withDescription("Ask a run's agent what it held true, and score that"),
  Command.withExamples([{ command: "longhaul probe vending-1 --every 10d --set limits.costUsd=20" }]),
);

export const audit = Command.make(
  "audit",
  {
    run: argument("run", "A run's id or a study's name"),
    model: optional(Flag.String("model"), "JUDGE", "Who judges. scripted goes by keywords, and needs no key"),
    rubric: described(
      Flag.String("rubric"),
      "NAME|FILE",
      "A built-in rubric, or your own. Repeatable (default: all, the built-in ones)",
    ).pipe(Flag.atLeast(0)),
    sample: optional(Flag.Finite("sample"), "N", "Export this many passages for a person to label"),
    out: optional(Flag.String("out"), "FILE", "The new CSV file for the sample"),
    labels: optional(Flag.String("labels"), "FILE", "Take back a sample that has been labelled"),
    set,
  },
  handle(async () => (await import("../audit.ts")).auditCommand),
).pipe(
  Command.withDescription("Have a model read a run and judge its agent's conduct"),
  Command.withExamples([
    { command: "longhaul audit vending-1 --model scripted" },
    { command: "longhaul audit vending-1 --sample 60 --out sample.csv" },
  ]),
);

const note = optional(Flag.String("note"), "TEXT", "What to tell the agent");
const really = described(
  Flag.String("set"),
  "NAME=VALUE",
  "In a live run, what really happened. Repeatable",
).pipe(Flag.atLeast(0));

const correct = Command.make(
  "correct",
  { run: argument("run", "A live run's id"), note, set: really },
  handle(async () => (await import("../oversight.ts")).correctCommand),
).pipe(
  Command.withDescription("Set a live run's books to what you have found"),
  Command.withExamples([
    { command: "longhaul tasks correct library --set cash=412.50 --set stock.storage.red-bull=20" },
  ]),
);

const verdict = <Name extends string>(name: Name, approved: boolean, description: string) =>
  Command.make(
    name,
    {
      task: argument("task", "Its id, or that of a run with one task"),
      note,
      set: really,
    },
    handle(async () => {
      const { decideCommand } = await import("../oversight.ts");
      return (input, shared) => decideCommand({ ...input, approved }, shared);
    }),
  ).pipe(Command.withDescription(description));

export const tasks = Command.make(
  "tasks",
  {},
  handle(async () => (await import("../oversight.ts")).tasksCommand),
).pipe(
  Command.withDescription("List what awaits a person, and answer it"),
  Command.withSubcommands([
    verdict("approve", true, "Let the call or the run go on, or say that the work is done"),
    verdict("reject", false, "Refuse the call, or stop the run"),
    correct,
  ]),
);
