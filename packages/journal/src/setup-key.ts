import { createHash } from "node:crypto";
import * as Predicate from "effect/Predicate";
import { endingLimits, harnessOf, isHuman, type RunConfig } from "./config.ts";
import type { Parent } from "./records.ts";

type Origin = Pick<Parent, "hash" | "say" | "isHandover">;

/**
 * Gives a key that is equal for two runs that had the same set-up, and so differ only in their luck. It
 * covers the business and its version, the settings, the limits that end a run, the players in order, their guards,
 * whether a person oversees them, and what a fork began from. It leaves out the seed, prices, cost limits and people's
 * names. It leaves out seats' names too, because a study moves each player to another seat with each seed.
 */
export function setupKey(config: RunConfig, parent?: Origin): string {
  const { seed: _, price: __, prices: _prices, harness: _harness, ...compared } = config;
  const { limits, seats, model, overseer, embeddings, ...rest } = compared;
  const unnamed = (player: string): string => (isHuman(player) ? "human" : player);
  return hashOf({
    ...rest,
    limits: endingLimits(limits),
    players: seats?.map(({ name, price: _price, ...seat }) => ({
      ...seat,
      model: unnamed(seat.model ?? model),
      harness: harnessOf(config, name),
    })) ?? [{ model: unnamed(model), harness: harnessOf(config) }],
    isOverseen: overseer !== undefined,
    embeddings: embeddings?.model,
    // A handover's start is named in the configuration. Its parent differs from seed to seed, as luck does.
    origin: parent && !parent.isHandover ? [parent.hash, parent.say] : undefined,
  });
}

/** The window that a player was assigned: its own `memory.tokens`, or else the run's. */
export function windowOf(config: RunConfig, player: number): number {
  return ownWindowOf(config, player) ?? config.memory.tokens;
}

/**
 * Gives a key that is equal for two runs that had the same set-up but for this player's window. Where that
 * window is the run's `memory.tokens`, the rivals that have no window of their own share it, and so vary with
 * it.
 */
export function setupKeyButWindow(config: RunConfig, player: number, parent?: Origin): string {
  if (ownWindowOf(config, player) === undefined)
    return setupKey({ ...config, memory: { ...config.memory, tokens: 0 } }, parent);
  const seats = config.seats?.map((seat, at) =>
    at === player ? { ...seat, memory: { ...(seat.memory as object), tokens: 0 } } : seat,
  );
  return setupKey({ ...config, ...(seats && { seats }) }, parent);
}

/**
 * Gives a key that is equal for two runs that were set the same task, whoever played it and with whatever
 * help.
 */
export function businessKey(config: RunConfig): string {
  const { environment, settings, seats, live, incident, handover, limits } = config;
  return hashOf({
    environment,
    settings,
    seats: seats?.length,
    live,
    incident,
    handover: handover && { ...handover, history: undefined },
    limits: endingLimits(limits),
  });
}

function ownWindowOf({ seats }: RunConfig, player: number): number | undefined {
  const memory: unknown = seats?.[player]?.memory;
  return Predicate.isObject(memory) && Predicate.isNumber(memory.tokens) ? memory.tokens : undefined;
}

function hashOf(value: object): string {
  return createHash("sha256").update(JSON.stringify(value, withSortedKeys)).digest("hex").slice(0, 12);
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (!Predicate.isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)));
}
