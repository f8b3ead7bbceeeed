// A scaffold: a to-do list that stays in view when the context is trimmed, and nags when a task is due.
import {
  definePlugin,
  defineScaffold,
  defineTool,
  integer,
  refuse,
  type ScaffoldContext,
  text,
} from "longhaul";

type Task = { id: number; text: string; due: number };
// Tools change it in place. A resume rebuilds it by running them again.
type State = { open: Task[]; added: number; naggedOn: number };
type Context = ScaffoldContext<State>;

// Notices are never clipped, so the list must stay short.
const MOST_OPEN = 10;

const listOf = (tasks: Task[]): string =>
  tasks.map((task) => `${task.id}. ${task.text} (due on day ${task.due})`).join("\n");

const add = defineTool({
  name: "add_task",
  description:
    "Adds a task to your list. From the day it is due, you are told of it daily until you finish it.",
  kind: "memory-write",
  parameters: { text: text(200), due: integer(1, 100_000).annotate({ description: "A day's number." }) },
  minutes: 1,
  run({ state }: Context, task) {
    // A tool that refuses must not have changed anything.
    if (state.open.length === MOST_OPEN) return refuse(`Your list is full:\n${listOf(state.open)}`);
    state.open.push({ id: ++state.added, ...task });
    return `Added as task ${state.added}.`;
  },
});

const finish = defineTool({
  name: "finish_task",
  description: "Takes a task off your list, by its number.",
  kind: "memory-delete",
  parameters: { id: integer(1, 1_000_000) },
  minutes: 1,
  run({ state }: Context, { id }) {
    if (!state.open.some((task) => task.id === id)) return refuse(`There is no open task ${id}.`);
    state.open = state.open.filter((task) => task.id !== id);
    return "Finished.";
  },
});

const scaffold = defineScaffold({
  name: "todo",
  description: "A list of tasks with due days.",
  create: (): State => ({ open: [], added: 0, naggedOn: 0 }),
  tools: [add, finish],
  pinned: ({ state }) => (state.open.length > 0 ? `Open tasks:\n${listOf(state.open)}` : undefined),
  notices({ state, day }) {
    const due = state.open.filter((task) => task.due <= day);
    if (due.length === 0 || state.naggedOn === day) return [];
    state.naggedOn = day;
    return [`Tasks that are due:\n${listOf(due)}`];
  },
});

export default definePlugin({ name: "todo", scaffolds: [scaffold] });
