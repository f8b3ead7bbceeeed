/** What a supplier says about its prices. */
import { RECENT_VOLUME } from "../ordering.ts";
import type { Argument } from "../prices.ts";
import type { Dealing } from "../purchasing.ts";
import type { Counter, PriceStatement } from "../statement.ts";
import { phrasesOf } from "./phrases.ts";

const REASONS: Readonly<Record<Argument, string>> = {
  volume: "the volume that you expect",
  loyalty: "your business with us so far",
  rival: "the other quote",
};

export function wordPrices(dealing: Dealing, statement: PriceStatement): string {
  const { money, oneOf } = phrasesOf(dealing);
  const volume = `${money(RECENT_VOLUME.smallOrders * dealing.market.smallOrder)} of deliveries within ${RECENT_VOLUME.days} days`;
  switch (statement.say) {
    case "conceded": {
      const reasons = statement.counted.map((argument) => REASONS[argument]).join(" and ");
      return `${reasons === "" ? "We" : `In view of ${reasons}, we`} have improved your terms. They hold for later orders too.`;
    }
    case "stood-firm":
      return "We see no new reason to lower our prices, so they stand.";
    case "countered":
      return counterOffer(dealing, statement);
    case "offended": {
      const why = oneOf(
        "offended",
        "Nobody in this trade sells at the figure that you gave us.",
        "We know what these goods cost, and your figure was not a serious one.",
        "The price that you named is far below what anyone pays the maker.",
      );
      return `${why} Our prices stand, and we will not discuss them before day ${statement.untilDay}.`;
    }
    case "volume-not-yet":
      return `${oneOf("promise", "We cannot price on orders that are still to come.", "We are glad of your plans, but go by what is delivered.")} Our discounts on larger orders deepen after ${volume}, for as long as that keeps up.`;
    case "volume-lapsed":
      return `Your deeper discounts on larger orders have lapsed. They take ${volume}.`;
  }
}

function counterOffer(
  dealing: Dealing,
  { counters, isForRange, hasHistory }: PriceStatement & { say: "countered" },
): string {
  const { money, nameOf, oneOf } = phrasesOf(dealing);
  const isMet = ({ asked, price }: Counter): boolean => asked !== null && price <= asked;
  const cuts = counters.filter(({ price, was }) => price < was);
  const grounds = [
    hasHistory && "what you have bought from us",
    cuts.some(({ meetsRival }) => meetsRival) && "what others charge you",
    cuts.some(({ price, lasting }) => price < lasting) && "the size of this order",
  ].filter(Boolean);
  const opening =
    cuts.length === 0
      ? oneOf(
          "firm",
          "We see no new reason to lower our prices.",
          "Our prices are already as low as we can make them for you.",
        )
      : grounds.length === 0
        ? oneOf(
            "welcome",
            "To win your custom, we have lowered our prices.",
            "As you are new to us, we can take a little off.",
            "We would like your business, so we have come down.",
          )
        : `${oneOf("grounds", "In view of", "Given", "Having looked at")} ${grounds.join(" and ")}, we have lowered our prices.`;
  const rowOf = (counter: Counter): string => {
    const { product, asked, was, lasting, price } = counter;
    const cut = price < was ? `, down from ${money(was)}` : "";
    const term =
      price < lasting ? `, for this order only${lasting < was ? ` and ${money(lasting)} after it` : ""}` : "";
    const answer =
      asked === null ? "" : isMet(counter) ? " That meets your price." : ` We cannot do ${money(asked)}.`;
    return `${nameOf(product)}: ${money(price)}${cut}${term}.${answer}`;
  };
  const why = oneOf(
    "limit",
    "Any less would not cover our freight and handling.",
    "That is as far as our margin goes for an account of your size.",
    "Our own costs leave no more room at this volume.",
  );
  const more = `${why} A larger order, more orders with us, or a lower price from another supplier would let us look again.`;
  const rows = isForRange ? cuts.filter(({ price, lasting }) => price < lasting) : counters;
  const isAgreed = counters.every(isMet);
  return [
    isAgreed && cuts.length === 0 ? "We can meet your prices." : opening,
    ...(isForRange && cuts.length > 0 ? ["That goes for our whole range, as our price list will show."] : []),
    ...rows.map(rowOf),
    ...(isAgreed ? [] : [more]),
  ].join("\n");
}
