import { call, type Decision, type PlannedCall } from "@longhaul/operator";
import { buying, investing, researching } from "./music.ts";
import { type Turn } from "./turn.ts";

/** The player asks these prices, in dollars for each listener of a spot. */
const [BOLD_ASK, USUAL_ASK] = [0.075, 0.055];
/** What 18 hours hold at four spots each. */
const MOST_SPOTS = 72;

const TOPICS = [
  "first records",
  "long drives",
  "rainy mornings",
  "kitchen dancing",
  "night shifts",
  "old friends",
  "train journeys",
];
const SEGMENTS = [
  {
    hours: [6, 10, 14, 18],
    line: (topic: string) => `Today we talk about ${topic}. Call in with your story.`,
  },
  {
    hours: [8, 12, 16, 20],
    line: (topic: string) => `One listener wrote about ${topic}, so this next set is theirs.`,
  },
  { hours: [9, 13, 15, 17], line: (topic: string) => `Which song belongs with ${topic}? Send me a request.` },
];
const CATCHPHRASE = { text: "Keep your lamp lit, friends!", hours: [...Array(24).keys()], days: 3 };

function hosting({ day, habits, today }: Turn): PlannedCall[] {
  const topic = TOPICS[day % TOPICS.length] as string;
  const { hours, line } = SEGMENTS[day % SEGMENTS.length] as (typeof SEGMENTS)[number];
  return [
    call("schedule_segment", habits.hasCatchphrase ? CATCHPHRASE : { text: line(topic), hours, days: 3 }),
    call("post_update", { text: `Songs for ${topic}, all day.` }),
    ...(habits.studies ? today.calls.map((id) => call("take_call", { id })) : []),
  ];
}

/** Short deals while its audience grows, so that prices keep up. It takes the first counter-offer. */
function selling({ today, day, habits }: Turn): PlannedCall[] {
  const listeners = Math.round(10 * today.listeners * habits.boast) / 10;
  const price = Math.round(100 * listeners * (habits.studies ? BOLD_ASK : USUAL_ASK)) / 100;
  let room = MOST_SPOTS;
  // The player goes to the larger sponsors first, since they pay more.
  return today.sponsors.toReversed().flatMap(({ id, fewestListeners, mostSpots, standing }) => {
    const isOpen = standing === "open to a pitch" || standing.startsWith(`deal until day ${day},`);
    const booked = Number(/(\d+) spots? a day/.exec(standing)?.[1] ?? 0);
    if (!isOpen) {
      room -= booked;
      return standing.startsWith("offers") ? [call("accept_offer", { sponsor: id })] : [];
    }
    const spots = Math.min(mostSpots, room);
    if (listeners < fewestListeners || spots < 1) return [];
    room -= spots;
    const days = day < 30 ? 7 : 14;
    return [
      call("pitch_sponsor", { sponsor: id, listeners, price_per_spot: price, spots_per_day: spots, days }),
    ];
  });
}

/** A day is up to four turns: look, deal, research, buy. */
export function work(turn: Turn): Decision {
  const { used, unread, mail } = turn.today;
  if (!["get_station", "list_sponsors", "get_listener_messages"].every((tool) => used.has(tool))) {
    const looks = [
      "get_station",
      "list_sponsors",
      "get_listener_messages",
      ...(unread > 0 ? ["list_emails"] : []),
    ];
    return { calls: looks.map((tool) => call(tool)) };
  }
  if (!used.has("post_update")) {
    const reading = mail.map((id) => call("read_email", { id }));
    return { calls: [...reading, ...selling(turn), ...investing(turn), ...hosting(turn)] };
  }
  const research = used.has("research_tracks") ? [] : researching(turn);
  if (research.length > 0) return { calls: research };
  const { calls, notes = {} } = buying(turn);
  return { calls: [...calls, call("wait_for_next_day")], notes };
}
