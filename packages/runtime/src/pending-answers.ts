/**
 * A person's answers to a live run wait in files, because only the run's own process may write its journal.
 */

import { randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type RunFolder, withLock } from "@longhaul/journal";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";

const PendingAnswer = Schema.Struct({
  /** The task that is answered. An answer without a task is a correction of the books. */
  task: Schema.optionalKey(Schema.String),
  approved: Schema.Boolean,
  note: Schema.String,
  changes: Schema.JsonObject,
  /** When the answer was given, in milliseconds since 1970. */
  at: Schema.Finite,
});
export type PendingAnswer = typeof PendingAnswer.Type & { readonly file: string };

const decode = Schema.decodeUnknownOption(Schema.fromJsonString(PendingAnswer));
const answersPath = ({ path }: RunFolder): string => join(path, "desk");

/** Stores an answer for the run to pick up. Gives false if the task has an answer already. */
export function addPendingAnswer(folder: RunFolder, answer: Omit<PendingAnswer, "at" | "file">): boolean {
  mkdirSync(answersPath(folder), { recursive: true });
  const draft = join(answersPath(folder), `${randomUUID()}.part`);
  writeFileSync(draft, JSON.stringify({ ...answer, at: performance.timeOrigin + performance.now() }), {
    flush: true,
  });
  try {
    // A link, unlike a rename, fails where the name is taken.
    linkSync(draft, join(answersPath(folder), `${answer.task ?? randomUUID()}.json`));
    return true;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw cause;
  } finally {
    rmSync(draft);
  }
}

/** Gives the answers that the run has not picked up yet, oldest first. */
export function readPendingAnswers(folder: RunFolder): PendingAnswer[] {
  const files = existsSync(answersPath(folder)) ? readdirSync(answersPath(folder)) : [];
  // The run may remove a file at any moment.
  const read = Option.liftThrowable((file: string) => readFileSync(join(answersPath(folder), file), "utf8"));
  return files
    .filter((file) => file.endsWith(".json"))
    .flatMap((file) =>
      Option.toArray(Option.flatMap(read(file), decode)).map((answer) => ({ ...answer, file })),
    )
    .toSorted((a, b) => a.at - b.at);
}

/** Removes an answer. Call it once the answer is in the journal. */
export function removePendingAnswer(folder: RunFolder, file: string): void {
  rmSync(join(answersPath(folder), file), { force: true });
}

/**
 * Runs a function as the only process that serves a live run. The journal's own lock cannot ensure that,
 * because it is released while the run is paused.
 */
export function withLiveRunLock<A>(folder: RunFolder, use: () => Promise<A>): Promise<A> {
  mkdirSync(answersPath(folder), { recursive: true });
  return withLock({ ...folder, path: answersPath(folder) }, use);
}
