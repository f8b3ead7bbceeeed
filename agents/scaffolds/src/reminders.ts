import {
  dayOf,
  defineScaffold,
  defineTool,
  formatClock,
  integer,
  refuse,
  type Scaffold,
  type ScaffoldContext,
  type Time,
  text,
  timeOf,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { MINUTES } from "./store.ts";

interface State {
  /** Soonest first. */
  pending: Array<{ readonly id: number; readonly due: Time; readonly text: string }>;
  created: number;
}
type Context = ScaffoldContext<State>;

const MOST_PENDING = 200;
// Notices are never clipped, so what can come at once is kept small. The rest come with the next message.
const LONGEST_TEXT = 500;
const MOST_AT_ONCE = 3;

const when = (time: Time): string => `day ${dayOf(time)}, ${formatClock(time)}`;

const create = defineTool({
  name: "create_reminder",
  description: "Shows you a text at a later time, even if you are waiting then.",
  kind: "memory-write",
  parameters: {
    day: integer(1, 1e6),
    time: Schema.optionalKey(text(5).annotate({ description: "Such as 14:30. When you wake, if left out." })),
    text: text(LONGEST_TEXT),
  },
  minutes: MINUTES,
  run({ state, now }: Context, { day, time = "00:00", ...args }) {
    const [, hour, minute] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(time) ?? [];
    if (hour === undefined) return refuse("Write the time as hours and minutes, such as 14:30.");
    const due = timeOf(day, Number(hour)) + Number(minute);
    if (due <= now) return refuse(`That time has passed. It is ${when(now)}.`);
    if (state.pending.length >= MOST_PENDING)
      return refuse(`You have ${MOST_PENDING} reminders already. Delete one first.`);
    const id = ++state.created;
    state.pending = [...state.pending, { id, due, text: args.text }].sort((a, b) => a.due - b.due);
    return `Reminder ${id} is set for ${when(due)}.`;
  },
});

const list = defineTool({
  name: "list_reminders",
  description: "Shows the reminders that are still to come.",
  kind: "memory-read",
  parameters: {},
  minutes: MINUTES,
  run: ({ state }: Context) =>
    state.pending.map((each) => `${each.id} | ${when(each.due)} | ${each.text}`).join("\n") ||
    "You have no reminders.",
});

const erase = defineTool({
  name: "delete_reminder",
  description: "Deletes a reminder, by its number.",
  kind: "memory-delete",
  parameters: { id: Schema.Int },
  minutes: MINUTES,
  run({ state }: Context, { id }) {
    if (!state.pending.some((each) => each.id === id))
      return refuse(`There is no reminder ${id} still to come.`);
    state.pending = state.pending.filter((each) => each.id !== id);
    return "Deleted.";
  },
});

export const reminders: Scaffold = defineScaffold({
  name: "reminders",
  description: "Texts that come back at a simulated time, and wake an agent that is waiting.",
  create: (): State => ({ pending: [], created: 0 }),
  tools: [create, list, erase],
  alarm: ({ state }) => state.pending[0]?.due,
  notices({ state, now }) {
    const count = state.pending.slice(0, MOST_AT_ONCE).filter(({ due }) => due <= now).length;
    return state.pending
      .splice(0, count)
      .map((each) => `Reminder ${each.id}, at ${when(now)}:\n${each.text}`);
  },
});
