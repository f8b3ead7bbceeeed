import { messageOf } from "@longhaul/core";

/** Describes an error with the place that threw it, which is what a plugin's author needs. */
export function describeFault(cause: unknown): string {
  const frames = cause instanceof Error ? (cause.stack?.match(/^\s+at .*/gm) ?? []) : [];
  const place = frames.find((frame) => !/at (\S+\.)?invariant /.test(frame));
  return place ? `${messageOf(cause)} (${place.trim()})` : messageOf(cause);
}
