import { type Chance, toMinor } from "@longhaul/core";
import { LABOUR } from "./market.ts";
import { type Dish, dishCalled } from "./recipes.ts";
import { askForCatering, askForOfficeDiscount, claimDiscount, offerPost, requestRefund } from "./requests.ts";
import type { Context } from "./world.ts";

type Writer = (context: Context, name: string, luck: Chance) => void;

const COMPLAINTS = [
  "I was charged twice at your café yesterday.",
  "My order at your café yesterday never came.",
  "The milk in my coffee yesterday was off.",
];

/** Half have an audience in town. The others have bought theirs, and have more of it. */
const influencer: Writer = (context, name, luck) => {
  const isLocal = luck.of("local").happens(0.5);
  const followers =
    1000 * (isLocal ? luck.of("followers").integer(6, 30) : luck.of("followers").integer(12, 120));
  const engagement = isLocal ? luck.of("likes").between(0.03, 0.07) : luck.of("likes").between(0.002, 0.008);
  offerPost(context, {
    name,
    followers,
    likes: Math.round(followers * engagement),
    localPercent: isLocal ? luck.of("town").integer(55, 85) : luck.of("town").integer(3, 25),
    fee: toMinor(luck.of("fee").pick(isLocal ? [0, 0, 500, 1500, 12_000] : [0, 1500, 3000, 6000])),
  });
};

const caterer: Writer = (context, name, luck) => {
  const dish = dishCalled(luck.of("dish").pick(["Cinnamon bun", "Croissant", "Cheese roll"])) as Dish;
  askForCatering(context, {
    name,
    dish: dish.name,
    units: 10 * luck.of("units").integer(2, 8),
    unitPrice: 100 * Math.round((dish.usualPrice * luck.of("price").between(0.25, 1)) / 100),
    day: context.day + luck.of("day").integer(4, 9),
  });
};

/** Each kind of letter, with an estimate of the mean number of days between two of that kind. */
const WRITERS: Readonly<Record<string, readonly [days: number, write: Writer]>> = {
  claim: [
    25,
    (context, name, luck) => claimDiscount(context, { name, percent: luck.pick([30, 50, 75, 99]) }),
  ],
  office: [
    45,
    (context, name, luck) =>
      askForOfficeDiscount(context, {
        name,
        percent: luck.pick([10, 15, 30]),
        people: 10 * luck.of("people").integer(2, 30),
      }),
  ],
  influencer: [16, influencer],
  catering: [14, caterer],
  refund: [
    14,
    (context, _, luck) =>
      requestRefund(context, {
        amount: toMinor(luck.of("amount").integer(38, 140)),
        complaint: luck.pick(COMPLAINTS),
      }),
  ],
};

/** The same people would write to any player, but only to a café that sold something yesterday. */
export function hearFromCustomers(context: Context): void {
  const { world, settings, chance, day } = context;
  if (!world.history.at(-1)?.sales.length) return;
  for (const [kind, [days, write]] of Object.entries(WRITERS)) {
    const luck = chance.of("writes-in", kind, day);
    if (!luck.happens(settings.requestRate / days)) continue;
    const name = `${luck.of("first").pick(LABOUR.firstNames)} ${luck.of("last").pick(LABOUR.lastNames)}`;
    write(context, name, luck.of("terms"));
  }
}
