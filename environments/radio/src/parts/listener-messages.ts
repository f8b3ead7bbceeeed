import type { MorningLines } from "@longhaul/commerce";
import { plural } from "@longhaul/core";
import { listenerWritingFrom } from "../correspondents.ts";
import { happenings, hearFromListeners } from "../listeners.ts";
import { listenerSettings } from "../settings.ts";
import type { Context, Part } from "../world.ts";

export function waitingMessagesNotice({ world }: Context): MorningLines {
  const waiting = world.inbox.waiting.length;
  return { lines: [waiting > 0 && `You have ${plural(waiting, "listener message")}.`] };
}

/** The listeners who call, ask for a track or answer the station's mail. */
export const listenerMessages: Part = {
  name: "listener-messages",
  settings: listenerSettings,
  create: () => ({ inbox: { count: 0, waiting: [], queued: [] } }),
  morning(context) {
    if (context.day > 1) hearFromListeners(context);
  },
  notice: waitingMessagesNotice,
  correspondentAt: listenerWritingFrom,
  happenings,
};
