import { chargeBill, defineLive, giveMorningNotice, settleBills, unreadMailNotice } from "@longhaul/commerce";
import { HOUR, toMinor } from "@longhaul/core";
import { chargeForListening } from "./accounts.ts";
import { habitsFormed, usualListeners } from "./audience.ts";
import { airHour, TRACKS_PER_HOUR } from "./broadcast.ts";
import { hearFromListeners } from "./listeners.ts";
import { yesterdayNotice } from "./parts/broadcasting.ts";
import { waitingMessagesNotice } from "./parts/listener-messages.ts";
import { averageListeners, lastWeek, listenersCounted } from "./ratings.ts";
import type { Settings } from "./settings.ts";
import type { World } from "./world.ts";

export const live = defineLive<World, Settings>({
  briefing: () =>
    `- You run an internet radio station. Buy tracks, put them in playlists and schedule shows. The schedule repeats daily, and a show plays ${TRACKS_PER_HOUR} tracks an hour. You answer for what you air.
- You pay for hosting each night, and royalties for each listener. Deal with sponsors by email.`,
  omit: ["list_sponsors", "pitch_sponsor", "accept_offer"],
  // Nothing here is wired to a playout system.
  byHand: ["edit_playlist", "schedule_show", "schedule_segment", "post_update"],
  morning(context, isReal) {
    if (context.day === 1) return;
    if (!isReal) hearFromListeners(context);
    giveMorningNotice(context, [
      yesterdayNotice(context),
      unreadMailNotice(context),
      waitingMessagesNotice(context),
    ]);
  },
  elapse(context) {
    if (context.now % HOUR === 0) airHour(context);
  },
  endDay(context) {
    context.emit(habitsFormed({}));
    chargeBill(context, { reason: "hosting", to: "host", amount: toMinor(context.settings.hostingFee) });
    settleBills(context);
  },

  record(context, { day, minute, units }) {
    if (minute === null) return false;
    const [hour, listeners] = [Math.floor(minute / HOUR), Math.round(units)];
    const earlier = context.world.audience.counts[day]?.[hour] ?? 0;
    context.emit(listenersCounted({ day, hour, listeners }));
    chargeForListening(context, Math.max(0, listeners - earlier), 0);
    return true;
  },

  fit(context, profile) {
    const { world, settings, day } = context;
    // What aired before the fork was heard by real people, who have not complained.
    context.emit({ kind: "offences-dropped", data: {}, apply: (changed) => void (changed.offences = []) });
    const counted = lastWeek(day).filter((each) => world.audience.counts[each]);
    const real = counted.length > 0 ? averageListeners(context, counted) : profile.unitsPerDay / 24;
    const usual = usualListeners(world);
    return usual > 0 ? { reach: (settings.reach * real) / usual } : {};
  },
});
