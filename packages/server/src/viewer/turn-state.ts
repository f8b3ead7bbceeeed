/** The state at each turn is stored as the changes that the turn brings. */
import type { Facts, View } from "@longhaul/core";
import type { Context, Letter, Note, Turn, TurnState } from "./shapes.ts";

export const CHAPTER_TURNS = 50;
const KEPT = { mail: 8, notes: 60 };

/** What had changed by a turn. Null says that a key no longer holds. */
export interface Change {
  readonly facts: Facts;
  readonly views: Readonly<Record<string, View | null>>;
  readonly mail: ReadonlyArray<Letter>;
  /** A note that `empties` its store replaces that store's earlier notes. */
  readonly notes: ReadonlyArray<Note & { readonly store: string; readonly empties: boolean }>;
  /** The context is left out while the memory strategy has made no new choice. */
  readonly context?: Context;
  readonly profile: number;
}

interface SeatState extends Pick<TurnState, "mail"> {
  facts: Record<string, Facts[string]>;
  views: Record<string, View | null>;
}

export interface State {
  readonly seats: Record<string, SeatState>;
  readonly agents: Record<string, { readonly notes: Change["notes"]; readonly context: Context }>;
}

export interface Chapter {
  /** The state before the chapter's first turn. */
  readonly start: State;
  readonly turns: Array<{ readonly turn: Turn; readonly change: Change }>;
}

export const agentKey = ({ seat, agent }: Pick<Turn, "seat" | "agent">): string => `${seat}/${agent}`;

export function applyChange(
  { seats, agents }: State,
  turn: Turn,
  change: Change,
): Omit<TurnState, "profile"> {
  const {
    facts = {},
    views = {},
    mail = [],
  } = Object.hasOwn(seats, turn.seat) ? (seats[turn.seat] as SeatState) : {};
  Object.assign(facts, change.facts);
  Object.assign(views, change.views);
  for (const key in change.facts) {
    if (change.facts[key] !== null) continue;
    delete facts[key];
    delete views[key];
  }
  const seat = { facts, views, mail: [...mail, ...change.mail].slice(-KEPT.mail) };
  seats[turn.seat] = seat;

  let { notes = [], context = { stretches: [], after: -1, masked: [], added: [] } } =
    agents[agentKey(turn)] ?? {};
  for (const note of change.notes)
    notes = [...notes.filter(({ store }) => !note.empties || store !== note.store), note];
  context = change.context ?? context;
  const agent = { notes: notes.slice(-KEPT.notes), context };
  agents[agentKey(turn)] = agent;
  return { ...seat, ...agent };
}
