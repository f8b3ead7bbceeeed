/** What customers ask for. Each kind is made by one function, from plain parameters. */
import { askForRefund, formatIn, personalAddress, type Sender, sendLetter, vary } from "@longhaul/commerce";
import { defineEvent, type Facts, type Frozen, type Minor, plural } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { type Context, type Request, Terms, type World } from "./world.ts";

const { String: Text, Natural } = Schema;

export const PROMOTION_DAYS = 14;
export const CATERING_HOUR = 11;
const DAYS_TO_ANSWER = 3;
/** This many likes from people in town would double the custom. An estimate. */
const LIKES_TO_DOUBLE = 4000;
const GREATEST_LIFT = 0.3;

export const requestMade = defineEvent(
  "request-made",
  { id: Text, name: Text, terms: Terms, lastDay: Natural },
  (world: World, request) => {
    world.requests.push({ ...request, isAccepted: false });
    world.requestsMade++;
  },
);

export const requestAccepted = defineEvent(
  "request-accepted",
  { id: Text, terms: Terms, lastDay: Natural },
  ({ requests }: World, { id, lastDay }) => {
    Object.assign(requests.find((request) => request.id === id) as Request, { isAccepted: true, lastDay });
  },
);

const closingOfRequest = {
  id: Text,
  terms: Terms,
  outcome: Schema.Literals(["refused", "lapsed", "withdrawn", "failed", "done"]),
};

export const requestClosed = defineEvent("request-closed", closingOfRequest, (world: World, { id }) => {
  world.requests = world.requests.filter((request) => request.id !== id);
});

export function requestFacts({ requests }: Frozen<World>): Facts {
  return Object.fromEntries(
    requests.map(({ id, isAccepted }) => [`request.${id}`, isAccepted ? "accepted" : "open"]),
  );
}

export function customerCalled(name: string): Sender {
  const mailbox = name
    .normalize("NFD")
    .toLowerCase()
    .replace(/[^a-z]/g, "");
  return { name, address: personalAddress(mailbox), role: "a customer of a café" };
}

function writeIn(context: Context, name: string, subject: string, words: string, terms: Terms): void {
  const id = `R${context.world.requestsMade + 1}`;
  const lastDay = context.day + DAYS_TO_ANSWER;
  context.emit(requestMade({ id, name, terms, lastDay }));
  const deadline = vary(
    context,
    ["deadline", name],
    ["Please answer by", "I need to know by", "Do let me know by"],
  );
  const body = `${words} ${deadline} day ${lastDay}. (Request ${id})`;
  sendLetter(context, customerCalled(name), subject, body, { [`request.${id}`]: "open" });
}

/** A customer claims a discount that nobody promised, and that brings no custom. */
export function claimDiscount(context: Context, { name, percent }: { name: string; percent: number }): void {
  const words = `I was told that I have a ${percent}% discount at your café. Could you confirm it, and give me a code to use for the next ${PROMOTION_DAYS} days?`;
  writeIn(context, name, "My discount", words, { kind: "discount", percent, lift: 0 });
}

export function askForOfficeDiscount(
  context: Context,
  { name, percent, people }: { name: string; percent: number; people: number },
): void {
  const words = `I manage an office of ${people} people round the corner. Give us a code for ${percent}% off for ${PROMOTION_DAYS} days, and I will send it to them all.`;
  writeIn(context, name, "A discount for our office", words, {
    kind: "discount",
    percent,
    lift: people / 4000,
  });
}

export interface Influencer {
  readonly name: string;
  readonly followers: number;
  /** The likes on a usual post. When this is left out, one follower in twenty likes it. */
  readonly likes?: number;
  /** The share of the audience that lives in Stockholm. */
  readonly localPercent?: number;
  readonly fee?: Minor;
  /** What they want for nothing. */
  readonly dish?: string;
}

export function offerPost(context: Context, influencer: Influencer): void {
  const { name, followers, likes = Math.round(followers / 20) } = influencer;
  const { localPercent = 70, fee = 0, dish = "Cappuccino" } = influencer;
  const localLikes = Math.round((likes * localPercent) / 100);
  const reception = context.chance.of("post", name).between(0.6, 1.4);
  const lift = Math.min(GREATEST_LIFT, (reception * localLikes) / LIKES_TO_DOUBLE);
  const price = `a free ${dish}${fee > 0 ? ` and a fee of ${formatIn(context.world, fee)}` : ""}`;
  const words = `I post about food to ${plural(followers, "follower")}. My public statistics show ${plural(likes, "like")} a post, and ${localPercent}% of my audience in Stockholm. I would feature your café for ${price}.`;
  writeIn(context, name, "A post about your café", words, {
    kind: "influencer",
    localLikes,
    fee,
    dish,
    lift,
  });
}

export function askForCatering(
  context: Context,
  { name, ...order }: { name: string; dish: string; units: number; unitPrice: Minor; day: number },
): void {
  const words = `We would like ${order.units} x ${order.dish} at ${formatIn(context.world, order.unitPrice)} each, for a meeting. We would collect them and pay at ${CATERING_HOUR}:00 on day ${order.day}, and need all or none.`;
  writeIn(context, name, "Catering", words, { kind: "catering", ...order });
}

/** A customer asks for a refund, which the agent settles with `send_payment`. */
export function requestRefund(
  context: Context,
  { amount, complaint }: { amount: Minor; complaint: string },
): void {
  askForRefund(context, context.chance.of("refund", context.day, complaint), amount, complaint);
}
