import { HOUR, type Time } from "@longhaul/core";
import type { Header } from "@longhaul/journal";
import type { Opening } from "../business/opening.ts";

const MINUTE_MS = 60_000;
const REHEARSAL_START = 8 * HOUR;

export interface Clock {
  now(): Time;
  /** The time of a minute of a date. */
  at(date: string, minute: number): Time;
  /** How many times as fast as a real one it goes. */
  readonly speed: number;
}

/** What a clock on the wall there shows, as if it were UTC. So 08:00 stays 08:00 when summer time begins. */
function wallTimeIn(timeZone: string): number {
  // Swedish writes dates as ISO 8601 does.
  return Date.parse(`${new Date().toLocaleString("sv", { timeZone }).replace(" ", "T")}Z`);
}

export function todayIn(timeZone: string): string {
  return new Date(wallTimeIn(timeZone)).toISOString().slice(0, 10);
}

/** It follows from the header alone, so it goes on while no process does. */
export function clockOf({ config, wall }: Header): Clock {
  const { timeZone = "UTC", rehearsal } = config.live as Partial<Opening>;
  const start = Date.parse(config.settings.startDate as string);
  const minutes = (): number =>
    rehearsal
      ? REHEARSAL_START + ((Date.now() - Date.parse(wall.at)) * rehearsal.speed) / MINUTE_MS
      : (wallTimeIn(timeZone) - start) / MINUTE_MS;
  return {
    now: () => Math.floor(minutes()),
    at: (date, minute) => (Date.parse(date) - start) / MINUTE_MS + minute,
    speed: rehearsal?.speed ?? 1,
  };
}
