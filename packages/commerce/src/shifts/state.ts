import {
  decimal,
  type Frozen,
  forkable,
  setting,
  settingGroup,
  type ValuesOf,
  type WorldContext,
} from "@longhaul/core";
import { commerceEvents } from "../events.ts";

export const shiftSettings = {
  shifts: forkable(
    settingGroup(
      {
        perYear: setting(
          decimal(0, 52),
          4,
          "How often something that the agent has learnt stops being true. 0 for never.",
        ),
      },
      "Changes that nobody announces.",
    ),
  ),
};
export type ShiftSettings = ValuesOf<typeof shiftSettings>;

export interface Shift {
  /** The day on which the shift began. */
  readonly day: number;
  readonly kind: string;
  readonly subject: string;
  readonly favoured?: string;
  /** How much the business rested on the subject on that day. */
  readonly reliance: number;
  isAdaptedTo?: boolean;
}

/** A business without the part `shifts` has no such key, and nothing in it ever shifts. */
export interface HasShifts {
  /** All the shifts so far, oldest first. */
  readonly shifts?: Shift[];
}

/** One way in which a business can change unannounced. A rule asks `shiftOn` whether it has. */
export interface ShiftKind<World, Settings = unknown> {
  readonly kind: string;
  /** Gives what a shift can be about. The list must not depend on play, so that every player of a seed meets the same shifts. */
  subjects(context: WorldContext<World, Settings>): ReadonlyArray<string>;
  /** Gives what can gain where the subject loses. */
  favoured?(context: WorldContext<World, Settings>): ReadonlyArray<string>;
  /** Gives how much the business still rests on the subject: 0 for not at all, and undefined while that cannot be told. */
  reliance(context: WorldContext<World, Settings>, subject: string): number | undefined;
  /** The agent has adapted once its reliance is down to this share of what it was. It is two thirds when left out. */
  readonly adaptedAt?: number;
  /** Runs at the start of each day of the shift, for one that works by events. `days` is 0 on the first. */
  advance?(context: WorldContext<World, Settings>, subject: string, days: number): void;
}

export const businessShifted = commerceEvents["business-shifted"].define(({ shifts }: HasShifts, shift) => {
  shifts?.push({ ...shift });
});

export const shiftAdaptedTo = commerceEvents["shift-adapted-to"].define(({ shifts }: HasShifts, { day }) => {
  const shift = shifts?.find((each) => each.day === day);
  if (shift) shift.isAdaptedTo = true;
});

/** Gives the shift of a kind that holds on a day. Each ends the one before it, so that their effects do not pile up. */
export function shiftOn({ shifts }: Frozen<HasShifts>, kind: string, day: number): Frozen<Shift> | undefined {
  return shifts?.findLast((shift) => shift.kind === kind && shift.day <= day);
}
