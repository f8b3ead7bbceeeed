import { SalesTotals } from "@longhaul/calibration";
import type { Buying, HasBooks, HasMailbox, LiveRules, Market } from "@longhaul/commerce";
import type { Json, Time, Tool, WorldContext } from "@longhaul/core";
import type { StageContext } from "@longhaul/runtime";
import type { HouseRules } from "./news.ts";

export type Settings = Readonly<Record<string, Json>>;

/** What a person is asked to do or to say. */
export type Errand =
  | { readonly type: "call"; readonly tool: string; readonly args: Settings }
  | { readonly type: "delivery"; readonly order: string }
  | { readonly type: "resend"; readonly mail: number }
  | { readonly type: "look" };

export interface Task {
  readonly id: string;
  readonly errand: Errand;
  readonly filedAt: Time;
}

/** What being live adds to any business's world. */
export interface Live {
  rules: HouseRules;
  tasks: Task[];
  filed: number;
  /** How many minutes the latest calls waited for a person. */
  readonly delays: number[];
  outbox: Array<{ readonly mail: number; readonly dueAt: Time }>;
  /** The order that each mail placed. */
  readonly orders: Map<number, string>;
  /** Of all who have written in themselves, by address. */
  readonly names: Map<string, string>;
  /** Of every row of every export. */
  readonly sales: SalesTotals;
  /** In a fork: the last real mail, those that nobody had answered, and the settings that fit the sales. */
  realUpTo: number;
  backlog: number[];
  fitted: Settings;
}

export interface World extends HasBooks, HasMailbox {
  readonly live: Live;
}

export type Context = StageContext<World, Settings>;

/** What all the rules of one live business share. */
export interface Business {
  readonly rules: LiveRules<World, Settings>;
  /** As the environment has them. */
  readonly tools: ReadonlyMap<string, Tool<Context>>;
  readonly isReal: boolean;
  readonly hours: { readonly from: number; readonly to: number };
}

export function openLive(): Live {
  return {
    rules: { directory: [], allow: [], byHand: [] },
    tasks: [],
    filed: 0,
    delays: [],
    outbox: [],
    orders: new Map(),
    names: new Map(),
    sales: new SalesTotals(),
    realUpTo: 0,
    backlog: [],
    fitted: {},
  };
}

export function liveOf({ world }: Context): Readonly<Live> {
  return (world as unknown as World).live;
}

/** An event for what is in the journal already, as an answer, and so needs no data of its own. */
export function note(context: Context, kind: string, change: (live: Live) => void): void {
  context.emit({ kind, data: {}, apply: ({ live }) => change(live) });
}

/** The business as a buyer of goods, if it is one. */
export function buying(
  { rules: { market } }: Business,
  context: Context,
): [WorldContext<Buying>, Market] | undefined {
  return market && [context as unknown as WorldContext<Buying>, market];
}

/** The same context but for some of its members. The others may be getters, so it cannot be copied. */
export function amended(context: Context, changes: Partial<Context>): Context {
  return Object.create(context, Object.getOwnPropertyDescriptors(changes)) as Context;
}
