import * as NodeServices from "@effect/platform-node/NodeServices";
import { messageOf } from "@longhaul/core";
import * as Console from "effect/Console";
import { CliConfig, CliError, Command, GlobalFlag } from "effect/cli";
import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import { VERSION } from "../version.ts";
import { longhaul } from "./commands/index.ts";
import { EXIT, printJson, say } from "./output.ts";

const args = process.argv.slice(2);

// The parser prints the whole help before each complaint. It is held back, and shown only when asked for.
const help: string[] = [];

function report(error: unknown): void {
  if (CliError.isCliError(error) && error._tag === "ShowHelp") {
    if (error.errors.length === 0) return;
    help.length = 0;
    const complaints = error.errors.map((each) => each.message).join("\n");
    return fail(EXIT.badInput, `${complaints}\nSee: ${error.commandPath.join(" ")} --help`);
  }
  if (Predicate.isTagged(error, "BadInput")) return fail(EXIT.badInput, (error as unknown as Error).message);
  if (Predicate.isTagged(error, "JournalError") || Predicate.isTagged(error, "Unavailable"))
    return fail(EXIT.failed, (error as unknown as Error).message);
  // A full disk or a read-only folder is no fault in the code, so its stack would not help.
  if (Predicate.hasProperty(error, "syscall")) return fail(EXIT.failed, messageOf(error));
  fail(EXIT.failed, error instanceof Error ? (error.stack ?? error.message) : String(error));
}

function fail(code: number, message: string): void {
  process.exitCode = code;
  say(message);
  if (args.includes("--json")) printJson({ error: message });
}

// As in `longhaul sql … | head`. A run must not die because nobody is reading its progress.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

await Command.runWith(longhaul, { version: VERSION, renderErrors: false })(args).pipe(
  Effect.catch((error) => Effect.sync(() => report(error))),
  Effect.provideService(Console.Console, {
    ...console,
    log: (text: unknown) => void help.push(String(text)),
  }),
  Effect.provideService(CliConfig.CliConfig, {
    ...CliConfig.defaults,
    builtIns: [GlobalFlag.Help, GlobalFlag.Version, GlobalFlag.Completions],
  }),
  Effect.provide(NodeServices.layer),
  Effect.runPromise,
);
if (help.length > 0) process.stdout.write(`${help.join("\n")}\n`);
