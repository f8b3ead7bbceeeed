import { Command, Flag } from "effect/cli";
import { handle } from "../root.ts";
import { argument, described, optionalArgument } from "./flags.ts";

export const sql = Command.make(
  "sql",
  {
    query: argument("query", "SQL, or a .sql file"),
    format: described(
      Flag.Literals("format", ["table", "json", "csv"]),
      "FORMAT",
      "How to print the rows",
    ).pipe(Flag.withDefault("table")),
  },
  handle(async () => (await import("../data.ts")).sqlCommand),
).pipe(
  Command.withDescription("Query all runs with DuckDB"),
  Command.withExamples([
    { command: `longhaul sql "SELECT run_id, model, score FROM runs"` },
    { command: `longhaul sql "SHOW TABLES"` },
    { command: `longhaul sql "DESCRIBE turns"` },
  ]),
);

export const exportTables = Command.make(
  "export",
  {
    run: optionalArgument("run", "The run's id (default: all runs)"),
    format: described(Flag.Literals("format", ["arrow", "parquet"]), "FORMAT", "The files' format"),
    out: described(Flag.String("out"), "DIR", "The folder to write to"),
  },
  handle(async () => (await import("../data.ts")).exportCommand),
).pipe(Command.withDescription("Write each table to a file"));
