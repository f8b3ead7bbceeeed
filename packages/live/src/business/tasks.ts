import { taskEvents } from "@longhaul/runtime";
import { type Context, type Errand, liveOf, type World } from "./state.ts";

const DELAYS_KEPT = 50;

const taskFiled = taskEvents["task-filed"].define(({ live }: World, { id, errand }, filedAt) => {
  live.tasks.push({ id, errand: errand as Errand, filedAt });
  live.filed++;
});

export const taskClosed = taskEvents["task-closed"].define(({ live }: World, { id, outcome }, now) => {
  const task = live.tasks.find((each) => each.id === id);
  live.tasks = live.tasks.filter((each) => each !== task);
  if (task?.errand.type !== "call" || outcome !== "done") return;
  if (live.delays.push(now - task.filedAt) > DELAYS_KEPT) live.delays.shift();
});

/** Asks a person to do or to look at something, and gives the task's id. */
export function fileTask(
  context: Context,
  purpose: string,
  text: string,
  errand: Errand = { type: "look" },
): string {
  const id = `T${liveOf(context).filed + 1}`;
  context.emit(taskFiled({ id, purpose, text, errand }));
  return id;
}
