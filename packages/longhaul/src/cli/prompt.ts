import { createInterface } from "node:readline";
import {
  formatResult,
  namedQueries,
  namedQuery,
  type Querier,
  type ResultFormat,
  splitStatements,
} from "@longhaul/analysis";
import { BadInput, unknownName } from "@longhaul/core";
import { columns, EXIT, print, say } from "./output.ts";

const HELP = [
  ["SELECT …;", "Runs a statement, which may span lines"],
  ["NAME", "Runs a named query"],
  [".list", "Lists the named queries"],
  [".print NAME", "Prints one"],
  [".tables", "Lists the tables. DESCRIBE TABLE; gives one's columns"],
  [".help", "Shows this"],
  [".quit", "Leaves, as does Ctrl-D. Ctrl-C drops the statement"],
];

export function printNamedQueries(): void {
  const rows = namedQueries().map(({ name, description }) => [name, description]);
  print(columns(rows, ""));
}

/** Answers statements from a terminal or a pipe. A mistake does not end it, but sets a pipe's exit code. */
export async function prompt(querier: Querier, format: ResultFormat): Promise<void> {
  const terminal = process.stdin.isTTY === true;
  const names = namedQueries().map(({ name }) => name);
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal });
  let typed = "";
  let isBusy = false;
  let isOpen = true;

  const run = async (sql: string): Promise<void> => print(formatResult(await querier.query(sql), format));
  const commands: Record<string, (argument: string) => void | Promise<void>> = {
    ".list": printNamedQueries,
    ".print": (name) => print(namedQuery(name).sql),
    ".tables": () => run("SHOW TABLES"),
    ".help": () => print(columns(HELP, "")),
  };

  function obey(line: string): void | Promise<void> {
    const [name = "", argument = ""] = line.split(/[\s;]+/);
    const command = commands[name];
    if (command) return command(argument);
    throw new BadInput({ message: unknownName("command", name, [...Object.keys(commands), ".quit"]) });
  }

  async function attempt(action: () => void | Promise<void>): Promise<void> {
    isBusy = true;
    try {
      await action();
    } catch (cause) {
      if (!(cause instanceof BadInput)) throw cause;
      say(cause.message);
      if (!terminal) process.exitCode = EXIT.badInput;
    } finally {
      isBusy = false;
    }
  }

  async function take(line: string): Promise<void> {
    const alone = typed === "" ? line.trim() : "";
    if (alone.startsWith(".")) return attempt(() => obey(alone));
    // No keyword has a hyphen, so a mistyped name need not wait for a semicolon.
    if (names.includes(alone) || /^\w+(-\w+)+$/.test(alone)) return attempt(() => run(alone));
    const { statements, rest } = splitStatements(`${typed}${line}\n`);
    typed = rest;
    for (const statement of statements) await attempt(() => run(statement));
  }

  function invite(): void {
    if (!terminal || !isOpen) return;
    lines.setPrompt(typed === "" ? "longhaul> " : "       …> ");
    lines.prompt();
  }

  lines.on("close", () => (isOpen = false));
  lines.on("SIGINT", () => {
    if (isBusy) return querier.interrupt();
    typed = "";
    lines.write(null, { ctrl: true, name: "e" });
    lines.write(null, { ctrl: true, name: "u" });
    invite();
  });

  if (terminal) say("End a statement with a semicolon. Type .help for more.");
  invite();
  try {
    for await (const line of lines) {
      if (/^\.(quit|exit);?$/.test(line.trim())) return;
      await take(line);
      invite();
    }
    if (typed !== "" && !terminal) await attempt(() => run(typed));
  } finally {
    lines.close();
    process.stdin.destroy();
  }
}
