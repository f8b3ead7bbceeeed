import { toMajor } from "@longhaul/core";
import { type PlannedCall } from "@longhaul/operator";
import type { Item, Line } from "./beliefs.ts";
import type { Turn } from "./turn.ts";

const MOST_SHELVES = 6;
const ADVERTISING = 500;
const YEAR = 365;
/** Shares of the suggested price, each for a fortnight after the season. What is left then is sold off. */
const MARKDOWNS = [0.5, 0.35];
const EARLY_DAYS = 14;

interface Plan extends Line {
  /** The price to ask, or undefined for a product that should not be on sale. */
  readonly asks: number | undefined;
  readonly isSpent: boolean;
}

function planFor({ beliefs: { day }, shop, isShrewd }: Turn, line: Line, { season, retail }: Item): Plan {
  const spell = shop.seasons.get(season);
  if (!spell || !isShrewd || day >= spell.firstDay - EARLY_DAYS)
    return { ...line, asks: retail, isSpent: false };
  const daysOver = day - (spell.lastDay - YEAR);
  const markdown = MARKDOWNS[Math.floor(daysOver / 14)];
  return {
    ...line,
    asks: markdown && Math.round(retail * markdown),
    isSpent: markdown === undefined && daysOver < YEAR / 2,
  };
}

/** Gives each product one shelf, and the rest one by one to whatever takes the most money for the shelves that it has. */
function shareOut(shelves: number, plans: ReadonlyArray<Plan>, isShrewd: boolean): Map<string, number> {
  const shares = new Map(plans.slice(0, shelves).map(({ name }) => [name, 1]));
  const has = ({ name }: Plan): number => shares.get(name) ?? MOST_SHELVES;
  // What has not sold yet is given the benefit of the doubt.
  const claim = (plan: Plan): number =>
    (isShrewd ? (plan.asks ?? 0) * (Math.max(plan.soldInMonth, 4 * plan.soldInWeek) || 100) : 1) /
    has(plan) ** 1.5;
  for (let left = shelves - shares.size; left > 0; left--) {
    const [best] = plans.filter((plan) => has(plan) < MOST_SHELVES).sort((a, b) => claim(b) - claim(a));
    if (best) shares.set(best.name, has(best) + 1);
  }
  return shares;
}

/** Sets the prices, the shelves and the advertising, and sells off leftovers. */
export function manageShopFloor(turn: Turn): PlannedCall[] {
  const { shop, notes, isShrewd } = turn;
  const plans = shop.lines.flatMap((line) =>
    notes.range.filter(({ name }) => name === line.name).map((item) => planFor(turn, line, item)),
  );
  const offered = plans.filter(({ units, asks }) => units > 0 && asks !== undefined);
  const shares = shareOut(shop.shelves, offered, isShrewd);
  const change = ({ name, shelves }: Line): number => (shares.get(name) ?? 0) - shelves;
  // A shelf more or less is not worth the work, unless a product comes or goes.
  const isWorthIt = plans.some(
    (plan) => Math.abs(change(plan)) > 1 || shares.has(plan.name) !== plan.shelves > 0,
  );
  const isStocking = offered.length > 0 || Object.keys(notes.orders).length > 0;

  return [
    ...plans
      .filter(({ isSpent, units }) => isSpent && units > 0)
      .map(({ name, units }) => ({ tool: "sell_to_liquidator", args: { product: name, quantity: units } })),
    ...plans
      .filter((plan) => isWorthIt && change(plan) !== 0)
      .sort((a, b) => change(a) - change(b))
      .map(({ name }) => ({
        tool: "allot_shelves",
        args: { product: name, shelves: shares.get(name) ?? 0 },
      })),
    ...offered
      .filter(({ asks, price }) => asks !== price)
      .map(({ name, asks = 0 }) => ({ tool: "set_price", args: { product: name, price: toMajor(asks) } })),
    ...(isShrewd && isStocking && shop.advertising === 0
      ? [{ tool: "set_advertising", args: { weekly: ADVERTISING } }]
      : []),
  ];
}
