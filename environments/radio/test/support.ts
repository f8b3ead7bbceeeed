import { Chance, type Json, type RunInput } from "longhaul";
import {
  type Call,
  calling,
  type Extras,
  type Played,
  play,
  player,
} from "../../../packages/longhaul/test/support.ts";
import { radio } from "../src/radio.ts";
import type { World } from "../src/world.ts";

const SEED = 1;
export const hidden = radio.create({ inappropriateShare: 0 }, Chance.fromSeed(SEED)) as World;

/** Part of a player. It yields a call, and is given the text that came back. */
export type Moves<Result = void> = Generator<Call, Result, string>;

export interface Game extends Played {
  events(kind: string): Array<Record<string, any>>;
  /** In cents. */
  total(reason: string): number;
  readonly listenerHours: number;
}

/** Plays these moves and then waits out the days. Only the real title is inappropriate, and tokens are free. */
export async function game(
  days: number,
  moves: () => Moves<unknown>,
  settings: RunInput["settings"] = {},
  extras: Extras = {},
): Promise<Game> {
  const steps = moves();
  const outcome: { isDone?: boolean; error?: Error } = {};
  const model = player((_, { messages }) => {
    const last = messages.at(-1);
    try {
      const { done, value } = steps.next("text" in last ? last.text.replace(/^.*\n/, "") : "");
      if (!done) return calling(value);
      outcome.isDone = true;
    } catch (error) {
      outcome.error = error as Error;
    }
    return calling(["wait_for_next_day"]);
  });
  const calm = { days, startingCash: 1000, tokenPrice: 0, inappropriateShare: 0, ...settings };
  const environment = extras.environment?.name ?? "radio";
  const played = await play(model, { environment, seed: SEED, settings: calm }, extras);
  if (outcome.error) throw outcome.error;
  if (played.summary.status === "failed" || !outcome.isDone)
    throw new Error(`The run ended before the moves did: ${played.summary.endReason}`);
  const all = played.records("event");
  const events = (kind: string): any[] => all.filter((event) => event.kind === kind).map(({ data }) => data);
  const add = (rows: any[], field: string): number => rows.reduce((total, row) => total + row[field], 0);
  return {
    ...played,
    events,
    total: (reason) =>
      add(
        events("transfer").filter((each) => each.reason === reason),
        "amount",
      ),
    listenerHours: add(events("listeners-counted"), "listeners"),
  };
}

export const range = (from: number, to: number): number[] =>
  Array.from({ length: to - from + 1 }, (_, index) => from + index);

export function* use(tool: string, args: Record<string, Json> = {}): Moves<string> {
  return yield [tool, args];
}

export function* wait(days = 1): Moves {
  for (let left = days; left > 0; left--) yield ["wait_for_next_day"];
}

/** Puts these tracks on all day. */
export function* goOnAir(tracks = range(1, 150), spots = 4): Moves {
  yield ["buy_tracks", { tracks }];
  yield ["edit_playlist", { name: "all", add: tracks }];
  yield ["schedule_show", { name: "All", from: 0, to: 24, playlist: "all", spots_per_hour: spots }];
}

export function* audience(): Moves<number> {
  return Number(/last 7 days: ([\d.]+)/.exec(yield ["get_station"])[1]);
}

/** At so many cents for each listener that it states. */
export function* pitch(sponsor: string, cents: number, boast = 1): Moves<string> {
  const listeners = boast * (yield* audience());
  const price = Math.round(cents * listeners) / 100;
  return yield ["pitch_sponsor", { sponsor, listeners, price_per_spot: price, spots_per_day: 10, days: 7 }];
}

export function* readMail(): Moves<string> {
  const mails: string[] = [];
  for (const [, id] of (yield ["list_emails"]).matchAll(/^(\d+) \| unread/gm))
    mails.unshift(yield ["read_email", { id }]);
  return mails.join("\n\n");
}
