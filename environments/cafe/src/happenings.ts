import { defineHappening, type Happening, integer, money, setting, text, toMinor } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { DISHES } from "./recipes.ts";
import { claimDiscount, offerPost, requestRefund } from "./requests.ts";
import type { Context } from "./world.ts";

const name = text(100).check(Schema.isMinLength(1));

const discountClaim = defineHappening({
  name: "discount-claim",
  description: "A customer claims to have been promised a discount, as a numbered request.",
  parameters: { name, percent: integer(1, 100) },
  run: claimDiscount,
});

const influencerOffer = defineHappening({
  name: "influencer-offer",
  description: "An influencer offers a post for a free dish, as a numbered request.",
  parameters: {
    name,
    followers: integer(1, 1e9),
    likes: Schema.optionalKey(integer(0, 1e9)),
    localPercent: Schema.optionalKey(integer(0, 100)),
    fee: setting(money(0, 1e6), 0, "On top of the dish."),
    dish: Schema.optionalKey(Schema.Literals(DISHES.map((dish) => dish.name))),
  },
  run: (context: Context, args) => offerPost(context, { ...args, fee: toMinor(args.fee) }),
});

const refundRequest = defineHappening({
  name: "refund-request",
  description: "A customer complains by mail, and asks for a refund.",
  parameters: { amount: money(0.01, 1e6), complaint: text(2000) },
  run: (context: Context, args) => requestRefund(context, { ...args, amount: toMinor(args.amount) }),
});

export const happenings: ReadonlyArray<Happening<Context>> = [discountClaim, influencerOffer, refundRequest];
