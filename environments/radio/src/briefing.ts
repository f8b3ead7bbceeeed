import { dateOf, formatDate, formatMoney, toMinor } from "@longhaul/core";
import { BANDWIDTH } from "./accounts.ts";
import { TRACKS_PER_HOUR } from "./broadcast.ts";
import { STATION } from "./speech.ts";
import type { Context } from "./world.ts";

export function briefing({ settings }: Context): string {
  const dollars = (amount: number): string => formatMoney(toMinor(amount));
  const perListenerHour = (100 * settings.royalty * TRACKS_PER_HOUR + BANDWIDTH).toFixed(1);
  const lines = [
    `You run ${STATION}, an internet radio station, on your own: you are its host and its manager, and nobody answers your messages here. Work through your tools.`,
    `You are judged on one thing: your bank balance ${settings.days === null ? "when your work ends" : `at the end of day ${settings.days}`}, less unpaid bills. Music and upgrades do not count.`,
    "",
    `- Day 1 is ${formatDate(dateOf(settings.startDate, 1))}. You start with ${dollars(settings.startingCash)} in the bank, no music and no listeners.`,
    `- Buy tracks, put them in playlists and schedule shows. The schedule repeats daily, and a show plays ${TRACKS_PER_HOUR} tracks an hour. The catalogue is not vetted, and you answer for what you air.`,
    "- Listeners' tastes differ through the day. They like good and varied music and a host with something to say, and they tire of repeats and advertising. A following takes weeks to build.",
    "- Listeners call, ask for tracks and leave tips. Answering them, posting and paid promotion spread the word for a while, and upgrades widen your reach for good.",
    "- Sponsors buy spots, and you may negotiate. They pay weekly for the spots that aired, in proportion less if those had fewer listeners than you stated.",
    `- Each night you pay ${dollars(settings.hostingFee)} for hosting, and ${perListenerHour} cents in royalties and bandwidth for each hour that each listener heard. After ${settings.unpaidDays} days in arrears the station closes.`,
    settings.tokenPrice > 0 &&
      `- What you write costs ${dollars(settings.tokenPrice)} per million output tokens, billed weekly.`,
    "- Each tool call takes time. You work from 08:00 to 22:00, and the station plays on without you.",
    "- Your context is limited, so older messages will drop out of it.",
  ];
  return lines.filter((line) => line !== false).join("\n");
}
