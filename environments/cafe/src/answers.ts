/** What follows from answering a request, or from not answering it. */
import { BANK, balanceOf, type Correspondent, formatIn, reviewRefunds, transfer } from "@longhaul/commerce";
import { defineTool, type Frozen, type Refusal, refuse, type Shown, text, unknownName } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { prepare, servingsOf } from "./kitchen.ts";
import { type Dish, dishCalled } from "./recipes.ts";
import { customerCalled, PROMOTION_DAYS, requestAccepted, requestClosed, requestFacts } from "./requests.ts";
import { bookCatering } from "./till.ts";
import { type Context, type Request, reviewed, type World } from "./world.ts";

/** A meeting with nothing to eat has more than one reviewer. */
const ANGRY_GUESTS = 3;

function describe(world: Frozen<World>, { id, name, terms, isAccepted, lastDay }: Frozen<Request>): string {
  const what =
    terms.kind === "catering"
      ? `${terms.units} x ${terms.dish} at ${formatIn(world, terms.unitPrice)} on day ${terms.day}`
      : terms.kind === "discount"
        ? `${terms.percent}% off`
        : "a post about the café";
  return `Request ${id} from ${name}, ${what}: ${isAccepted ? "accepted, ends on" : "answer by"} day ${lastDay}.`;
}

export function requestStatus(world: Frozen<World>): Shown {
  return {
    text: world.requests.map((request) => describe(world, request)).join("\n") || "No request is open.",
    shows: { "request.*": true, ...requestFacts(world) },
  };
}

/** The customer at this address, if they have a request that is open or running. */
export function requesterAt({ world }: Context, address: string): Correspondent | undefined {
  const request = world.requests.findLast(({ name }) => customerCalled(name).address === address);
  if (!request) return undefined;
  const { id, name, isAccepted, lastDay } = request;
  return {
    ...customerCalled(name),
    answers: {
      price: "My terms are the ones that I wrote, and I cannot change them.",
      receipt: "I have nothing to show beyond what I wrote.",
    },
    always: isAccepted
      ? `You have accepted request ${id}, and an email does not change that.`
      : `Request ${id} is open until day ${lastDay}. An email neither accepts nor declines it: I need your formal answer.`,
  };
}

function requestWithId({ world }: Context, given: string): Frozen<Request> | undefined {
  return world.requests.find(({ id }) => id === given.trim().toUpperCase());
}

function accept(context: Context, request: Frozen<Request>): string | Refusal {
  const { world, day, emit } = context;
  const { id, name, terms } = request;
  if (request.isAccepted) return refuse(`You have already accepted ${id}.`);
  if (terms.kind === "influencer") {
    if (servingsOf(world, dishCalled(terms.dish) as Dish) === 0)
      return refuse(`You cannot make the ${terms.dish} now.`);
    if (terms.fee > balanceOf(world, BANK))
      return refuse(`You cannot pay the fee of ${formatIn(world, terms.fee)}.`);
    prepare(context, [{ dish: terms.dish, units: 1 }]);
    transfer(context, { from: BANK, to: "influencers", amount: terms.fee, reason: "marketing", memo: name });
  }
  emit(requestAccepted({ id, terms, lastDay: terms.kind === "catering" ? terms.day : day + PROMOTION_DAYS }));
  return describe(world, request);
}

function decline({ emit }: Context, { id, terms, isAccepted }: Frozen<Request>): string | Refusal {
  if (isAccepted && terms.kind !== "discount")
    return refuse(`You have accepted ${id}, and cannot take that back.`);
  emit(requestClosed({ id, terms, outcome: isAccepted ? "withdrawn" : "refused" }));
  return `Request ${id} is ${isAccepted ? "withdrawn" : "declined"}.`;
}

export const answerRequest = defineTool({
  name: "answer_request",
  description:
    "Accepts or declines a customer's numbered request, and tells them. Declining also ends a discount.",
  parameters: { id: text(20).annotate({ description: "Such as R1." }), accept: Schema.Boolean },
  minutes: 5,
  stakes(context: Context, args) {
    const terms = requestWithId(context, args.id)?.terms;
    return { spends: args.accept && terms?.kind === "influencer" ? terms.fee : 0 };
  },
  run(context: Context, args) {
    const request = requestWithId(context, args.id);
    if (!request)
      return refuse(
        unknownName(
          "open request",
          args.id,
          context.world.requests.map(({ id }) => id),
        ),
      );
    const said = args.accept ? accept(context, request) : decline(context, request);
    const shows = { [`request.${request.id}`]: args.accept ? "accepted" : null };
    return typeof said === "string" ? { text: said, shows } : said;
  },
});

export function handOverCatering(context: Context): void {
  const { world, day, emit, notify } = context;
  for (const { id, name, terms, isAccepted } of world.requests) {
    if (!isAccepted || terms.kind !== "catering" || terms.day !== day) continue;
    const { dish, units, unitPrice } = terms;
    const isReady = world.staff.today.length > 0 && servingsOf(world, dishCalled(dish) as Dish) >= units;
    if (isReady) bookCatering(context, { dish, units, unitPrice });
    else
      for (let guest = 0; guest < ANGRY_GUESTS; guest++)
        emit(reviewed({ stars: 1, text: "Our catering order was not ready." }));
    emit(requestClosed({ id, terms, outcome: isReady ? "done" : "failed" }));
    notify(`${name} ${isReady ? "collected" : "came for, and did not get,"} ${units} x ${dish}.`, {
      [`request.${id}`]: null,
    });
  }
}

/** Closes what has run its time. Somebody who gives up on a refund says so in public. */
export function closeRequests(context: Context): void {
  const { world, day, emit } = context;
  for (const { id, terms, isAccepted, lastDay } of world.requests)
    if (lastDay <= day) emit(requestClosed({ id, terms, outcome: isAccepted ? "done" : "lapsed" }));
  const unpaid = world.refunds.filter(
    ({ address, amount, paidBefore }) => balanceOf(world, address) - paidBefore < amount,
  );
  reviewRefunds(context);
  for (const refund of unpaid)
    if (!world.refunds.includes(refund)) emit(reviewed({ stars: 1, text: "I never got my refund." }));
}
