import { BANK, balanceOf, type MorningLines } from "@longhaul/commerce";
import { formatMoney, HOUR, plural } from "@longhaul/core";
import { bankedOn, COSTS } from "../accounts.ts";
import { collectTips, countListeners, habitsFormed, openAudience } from "../audience.ts";
import { airHour } from "../broadcast.ts";
import { hearComplaints } from "../complaints.ts";
import { averageListeners, listenerHoursOn } from "../ratings.ts";
import { drawReputes } from "../repute.ts";
import { broadcastSettings } from "../settings.ts";
import { tastesMove } from "../shifts.ts";
import { communityTools } from "../tools/community.ts";
import { musicTools } from "../tools/music.ts";
import { programmingTools } from "../tools/programming.ts";
import type { Context, Part } from "../world.ts";

export function yesterdayNotice(context: Context): MorningLines {
  const { world, day } = context;
  const cash = balanceOf(world, BANK);
  const banked = (...reasons: string[]): string => formatMoney(bankedOn(world, day - 1, reasons));
  const lines = [
    `Yesterday you averaged ${plural(averageListeners(context, [day - 1]), "listener")}. Tips brought ${banked("tips")} and sponsors ${banked("sponsorship")}. Hosting and royalties took ${banked(...COSTS)}.`,
    `Bank balance: ${formatMoney(cash)}`,
  ];
  return { lines, shows: { cash } };
}

/** The music and the talk that go on air, and the audience that they hold. */
export const broadcasting: Part = {
  name: "broadcasting",
  settings: broadcastSettings,
  create: (settings, chance) => ({
    reputes: drawReputes(chance, settings.inappropriateShare),
    audience: openAudience(chance),
    library: [],
    airplay: {},
    playlists: [],
    shows: Array.from({ length: 24 }, () => null),
    segments: Array.from({ length: 24 }, () => null),
    onAir: null,
    spoken: [],
    posted: [],
    offences: [],
  }),
  tools: [...musicTools, ...programmingTools, ...communityTools],
  elapse(context, since) {
    if (context.now % HOUR !== 0 || since === context.now) return;
    countListeners(context);
    airHour(context);
  },
  endDay(context) {
    countListeners(context);
    collectTips(context, listenerHoursOn(context.world, context.day));
    context.emit(habitsFormed({}));
    hearComplaints(context);
  },
  shifts: [tastesMove],
  notice: yesterdayNotice,
};
