import { BadInput, dayOf, declareEvents, type Json, messageOf, quote, setting, text } from "@longhaul/core";
import {
  encodeLine,
  findRun,
  isLive,
  JournalWriter,
  journalPath,
  listRuns,
  openJournalPath,
  type RunFolder,
  readHeader,
  readJournal,
  withLock,
} from "@longhaul/journal";
import * as Schema from "effect/Schema";
import { wallNow } from "./inputs.ts";
import type { Verdict } from "./machine/guards.ts";
import { addPendingAnswer, readPendingAnswers } from "./pending-answers.ts";
import { decode } from "./setup/input.ts";

/** The events by which a live run asks a person without waiting for them. */
export const taskEvents = declareEvents({
  "task-filed": { id: Schema.String, purpose: Schema.String, text: Schema.String, errand: Schema.Json },
  "task-closed": { id: Schema.String, outcome: Schema.Literals(["done", "rejected", "failed", "dropped"]) },
});
const asTaskFiled = taskEvents["task-filed"].reader(["id", "purpose", "text"]);
const asTaskClosed = taskEvents["task-closed"].reader(["id"]);

/** Something that a run has asked of a person. */
export interface Task {
  /** The id is `RUN:NUMBER`, or `RUN:T…` for a task that a live run does not wait for. */
  readonly id: string;
  readonly run: string;
  readonly seat: string;
  readonly day: number;
  /** Who asks, such as a guard's name, or what for. */
  readonly purpose: string;
  readonly text: string;
}

/** What really happened, where that is not what the task or the books say. */
export type Changes = Readonly<Record<string, Json>>;

const wordFields = { note: text(20_000), changes: setting(Schema.JsonObject, {}, "") };
const verdictFields = { approved: Schema.Boolean, ...wordFields };

/** Gives the open tasks of all runs. It only reads journals, and so loads no plugin. */
export async function openTasks(runsDir: string, warn: (message: string) => void): Promise<Task[]> {
  const tasks: Task[] = [];
  // A packed journal is that of a finished run.
  for (const folder of listRuns(runsDir).filter((run) => journalPath(run) === openJournalPath(run))) {
    await tasksOf(folder).then(
      ({ open }) => tasks.push(...open.values()),
      (cause: unknown) => warn(`Run "${folder.id}" is damaged. ${messageOf(cause)}`),
    );
  }
  return tasks;
}

/** Takes a person's answer. A run's id stands for its only task. A run that is not live acts on it when it is next resumed. */
export async function decideTask(
  runsDir: string,
  id: string,
  given: Verdict & { readonly changes?: Changes },
): Promise<Task> {
  const { changes, ...value } = decode(verdictFields, given, { noun: "option" });
  const folder = findRun(runsDir, id.split(":")[0] as string);
  const [key, task] = taskMeant(id, (await tasksOf(folder)).open);
  if (typeof key === "string") {
    if (addPendingAnswer(folder, { task: key, ...value, changes })) return task;
    throw new BadInput({ message: `${task.id} has just been answered by somebody else.` });
  }
  if (Object.keys(changes).length > 0)
    throw new BadInput({ message: `${task.id} can only be approved or rejected as it is.` });
  return withLock(folder, async () => {
    const { open, isAtRest } = await tasksOf(folder);
    taskMeant(task.id, open);
    // An input may be journaled only after all the consequences of the previous input.
    if (!isAtRest) {
      const { study } = await readHeader(folder);
      const remedy = study ? `run the study "${study.name}" again.` : `longhaul resume ${folder.id}`;
      throw new BadInput({ message: `Run "${folder.id}" has to catch up first: ${remedy}` });
    }
    const writer = await JournalWriter.open(folder);
    try {
      writer.append(encodeLine({ type: "answer", request: key, value, wall: wallNow() }));
    } finally {
      writer.close();
    }
    return task;
  });
}

/** Hands a live run a correction of its books, or a note for its agent. */
export async function correctRun(
  runsDir: string,
  id: string,
  given: { readonly note: string; readonly changes?: Changes },
): Promise<void> {
  const word = decode(wordFields, given, { noun: "option" });
  const folder = findRun(runsDir, id);
  if (!isLive((await readHeader(folder)).config) || journalPath(folder) !== openJournalPath(folder))
    throw new BadInput({ message: `Only the books of a live run can be corrected, and "${id}" is not one.` });
  if (word.note === "" && Object.keys(word.changes).length === 0)
    throw new BadInput({ message: "Say what to correct, as with --set cash=412.50, or give a --note." });
  addPendingAnswer(folder, { approved: true, ...word });
}

type Open = Map<number | string, Task>;

function taskMeant(id: string, open: Open): [number | string, Task] {
  const [meant, another] = [...open].filter(([, task]) => task.id === id || task.run === id);
  if (meant && !another) return meant;
  const ids = [...open.values()].map((each) => each.id).join(", ");
  throw new BadInput({ message: `${quote(id)} is not one open task. That run has: ${ids || "none"}.` });
}

async function tasksOf(folder: RunFolder): Promise<{ open: Open; isAtRest: boolean }> {
  const open: Open = new Map();
  // Pending answers are read before the journal, so that an answer that moves meanwhile is found in one or
  // the other.
  const answered = readPendingAnswers(folder);
  const add = (
    key: number | string,
    { seat, time }: { seat: string; time: number },
    { purpose, text }: Pick<Task, "purpose" | "text">,
  ): unknown =>
    open.set(key, { id: `${folder.id}:${key}`, run: folder.id, seat, day: dayOf(time), purpose, text });
  let [isAtRest, isLiveRun] = [false, false];
  for await (const lines of readJournal(folder)) {
    for (const { record } of lines) {
      isAtRest = record.type === "paused";
      if (record.type === "header") isLiveRun = isLive(record.config);
      if (record.type === "answer") open.delete(record.request);
      if (record.type === "finished") open.clear();
      if (record.type === "ask" && record.question.to === "person") add(record.id, record, record.question);
      if (record.type !== "event" || !isLiveRun) continue;
      const [filed, closed] = [asTaskFiled(record), asTaskClosed(record)];
      if (filed) add(filed.id, record, filed);
      if (closed) open.delete(closed.id);
    }
  }
  for (const { task = "" } of answered) open.delete(task);
  return { open, isAtRest };
}
