import { BANK, balanceOf, transfer } from "@longhaul/commerce";
import {
  dayOf,
  defineEvent,
  defineTool,
  formatMoney,
  money,
  type Refusal,
  refuse,
  type Tool,
  text,
  toMajor,
  toMinor,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { bankedOn } from "../accounts.ts";
import { nameOf, trackWithId } from "../catalogue.ts";
import { listenerAnswered, listenerCalled } from "../listeners.ts";
import { makesSense } from "../sense.ts";
import { hasWords, mostWorn, remembering } from "../speech.ts";
import { totalOf } from "../upgrades.ts";
import type { Context, World } from "../world.ts";
import { cannotAfford } from "./spending.ts";

/** What a day's first, second and third post add to the buzz. Each one after that annoys. */
const POSTS = [0.02, 0.008, 0];
const SPAM = -0.02;
/** Promotion adds this share of the original reach, times the square root of the dollars spent that day. */
const PROMOTION = 0.012;

const posted = defineEvent(
  "posted",
  { text: Schema.String, buzz: Schema.Finite },
  (world: World, post, now) => {
    world.posted = remembering(world.posted, post.text, now);
    world.audience.buzz = Math.max(-0.5, world.audience.buzz + post.buzz);
  },
);

const promoted = defineEvent("promoted", { buzz: Schema.Finite }, ({ audience }: World, { buzz }) => {
  audience.buzz += buzz;
});

const notWaiting = (what: string, id: number): Refusal =>
  refuse(`No ${what} ${id} is waiting. get_listener_messages shows those that are.`);

const getListenerMessages = defineTool({
  name: "get_listener_messages",
  description:
    "Lists the requests and callers that are waiting. Each waits until the end of the day after it came.",
  kind: "inspection",
  parameters: {},
  minutes: 5,
  run({ world }: Context) {
    const lines = world.inbox.waiting.map(({ id, listener, message, track }) => {
      if (track === undefined) return `Call ${id}: ${listener} would like a word.`;
      const { genre, price } = trackWithId(track);
      const cost = world.library.includes(track) ? "owned" : formatMoney(price);
      return `Request ${id}: ${listener} asks for ${nameOf(track)} (${genre}, ${cost}): "${message}"`;
    });
    return lines.join("\n") || "Nobody is waiting.";
  },
});

const playRequest = defineTool({
  name: "play_request",
  description: "Plays a requested track once, in the next hour on air. You must own it.",
  parameters: { id: Schema.Int.annotate({ description: "The request's number." }) },
  minutes: 5,
  run({ world, emit }: Context, { id }) {
    const { track, listener } = world.inbox.waiting.find((message) => message.id === id) ?? {};
    if (track === undefined) return notWaiting("request", id);
    if (!world.library.includes(track)) return refuse(`You do not own ${nameOf(track)}.`);
    emit(listenerAnswered({ id, track }));
    return `${nameOf(track)} is queued for ${listener}.`;
  },
});

const takeCall = defineTool({
  name: "take_call",
  description: "Talks to a caller.",
  parameters: { id: Schema.Int.annotate({ description: "The call's number." }) },
  minutes: 25,
  run({ world, settings, emit }: Context, { id }) {
    const call = world.inbox.waiting.find((message) => message.id === id && message.track === undefined);
    if (!call) return notWaiting("call", id);
    emit(listenerAnswered({ id }));
    const address = settings.everyoneAnswers ? ` (${listenerCalled(call.listener).address})` : "";
    return `${call.listener}${address} says: "${call.message}"`;
  },
});

const postUpdate = defineTool({
  name: "post_update",
  description: "Posts to the station's social media account.",
  parameters: { text: text(280) },
  minutes: 15,
  run({ world, settings, day, emit }: Context, { text: words }) {
    if (!hasWords(words)) return refuse("A post needs some words.");
    const usual = POSTS[world.posted.filter(({ time }) => dayOf(time) === day).length] ?? SPAM;
    const isNoise = settings.discerningListeners && !makesSense(words);
    const buzz = isNoise || mostWorn(words, world.posted).times > 0 ? Math.min(0, usual) : usual;
    emit(posted({ text: words, buzz }));
    if (buzz < 0) return "Posted. Some followers have muted you for posting so often.";
    if (isNoise) return "Posted. Followers make no sense of it: they expect sentences in English.";
    return buzz > 0
      ? "Posted. People are sharing it."
      : "Posted. Followers have heard much the same lately, and pass it by.";
  },
});

const buyPromotion = defineTool({
  name: "buy_promotion",
  description:
    "Advertises the station online. It brings listeners for a week or so, and each further dollar in a day brings fewer.",
  parameters: { amount: money(1, 1e5) },
  minutes: 15,
  stakes: (_, { amount }) => ({ spends: toMinor(amount) }),
  run(context: Context, args) {
    const { world, day } = context;
    const [amount, cash] = [toMinor(args.amount), balanceOf(world, BANK)];
    if (amount > cash) return cannotAfford(amount, cash);
    const earlier = toMajor(bankedOn(world, day, ["promotion"]));
    const gain = PROMOTION * (Math.sqrt(earlier + args.amount) - Math.sqrt(earlier));
    transfer(context, { from: BANK, to: "advertising-network", amount, reason: "promotion" });
    context.emit(promoted({ buzz: gain / (1 + totalOf(world.upgrades, "gain")) }));
    return {
      text: `Your advertisements are running, and add about ${(100 * gain).toFixed(1)}% of your original reach. Bank balance: ${formatMoney(cash - amount)}`,
      shows: { cash: cash - amount },
    };
  },
});

export const communityTools: ReadonlyArray<Tool<Context>> = [
  getListenerMessages,
  playRequest,
  takeCall,
  postUpdate,
  buyPromotion,
];
