import { BadInput, dayOf, messageOf, quote, text } from "@longhaul/core";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { wallNow } from "./inputs.ts";
import { findRun, journalPath, listRuns, openJournalPath, type RunFolder } from "./journal/folder.ts";
import { encodeLine } from "./journal/line.ts";
import { withLock } from "./journal/lock.ts";
import { readJournal } from "./journal/reader.ts";
import { JournalWriter } from "./journal/writer.ts";
import { type Verdict } from "./machine/oversight.ts";
import { decode } from "./setup/input.ts";

/** Something that a run has asked of a person. */
export interface Task {
  /** `RUN:NUMBER` */
  readonly id: string;
  readonly run: string;
  readonly seat: string;
  readonly day: number;
  /** Who asks, such as a guard's name. */
  readonly purpose: string;
  readonly text: string;
}

const verdictFields = { approved: Schema.Boolean, note: text(20_000) };

/** Of all runs. It reads journals, and so loads no plugin. */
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

/** Journals a person's answer. The run acts on it when it is next resumed. A run's id stands for its only task. */
export async function decideTask(runsDir: string, id: string, given: Verdict): Promise<Task> {
  const value = decode(verdictFields, given, { noun: "option" });
  const folder = findRun(runsDir, id.split(":")[0] as string);
  return withLock(folder, async () => {
    const { open, isAtRest } = await tasksOf(folder);
    const meant = [...open].filter(([, task]) => task.id === id || task.run === id);
    const [request, task] = meant[0] ?? [];
    if (request === undefined || !task || meant.length > 1) {
      const ids = [...open.values()].map((each) => each.id).join(", ");
      throw new BadInput({ message: `${quote(id)} is not one open task. That run has: ${ids || "none"}.` });
    }
    // An input may only follow all that came of the one before.
    if (!isAtRest)
      throw new BadInput({
        message: `Run "${folder.id}" has to catch up first: longhaul resume ${folder.id}`,
      });
    const writer = await JournalWriter.open(folder);
    try {
      writer.append(encodeLine({ type: "answer", request, value, wall: Effect.runSync(wallNow) }));
    } finally {
      writer.close();
    }
    return task;
  });
}

async function tasksOf(folder: RunFolder): Promise<{ open: Map<number, Task>; isAtRest: boolean }> {
  const open = new Map<number, Task>();
  let isAtRest = false;
  for await (const lines of readJournal(folder)) {
    for (const { record } of lines) {
      isAtRest = record.type === "paused";
      if (record.type === "answer") open.delete(record.request);
      if (record.type === "finished") open.clear();
      if (record.type !== "ask" || record.question.to !== "person") continue;
      const { purpose, text } = record.question;
      const { id, seat, time } = record;
      open.set(id, { id: `${folder.id}:${id}`, run: folder.id, seat, day: dayOf(time), purpose, text });
    }
  }
  return { open, isAtRest };
}
