import { email, wasCheated } from "@longhaul/commerce";
import { groupBy, type Minor, sum } from "@longhaul/core";
import { type PlannedCall } from "@longhaul/operator";
import type { Beliefs, Item, Order } from "./beliefs.ts";
import { ALL_YEAR, type Notes, type Source, type Turn } from "./turn.ts";

// The player's guesses follow the articles that a search finds.
const FAIR_LEVELS = { least: 40, most: 65 };
const FIRST_GUESS = { allYear: 3, seasonal: 6, Christmas: 10 };
const CHRISTMAS_LIFT = 0.6;
/** What has sold out would have sold more. */
const SOLD_OUT_LIFT = 1.5;
const REVIEW_DAYS = 14;
const SAFETY_DAYS = 14;
const SEASON_MARGIN_DAYS = 10;
/** The player keeps this sum back for rent and wages. */
const RESERVE: Minor = 1_500_000;

/** Adds what the mail in view says of suppliers and orders. */
export function noteMail(
  { priceLists, orders, arrived, letDownBy }: Beliefs,
  notes: Notes,
  concept: string,
): void {
  const range = new Map(notes.range.map((item) => [item.name, item]));
  const sources = new Map(notes.sources.map((source) => [source.address, source]));
  for (const [address, { items, ...terms }] of priceLists) {
    const own = items.filter((item) => item.concept === concept);
    for (const item of own) range.set(item.name, item);
    const sells = [...new Set(own.map(({ season }) => (season === ALL_YEAR ? ALL_YEAR : "seasonal")))];
    if (sells.length > 0) sources.set(address, { address, ...terms, sells });
  }
  const open: Record<string, Order> = { ...notes.orders };
  const cheats = Object.entries(open).flatMap(([id, { from, units }]) =>
    wasCheated(
      sum(Object.values(units), (count) => count),
      arrived.get(id) ?? Infinity,
    )
      ? from
      : [],
  );
  for (const [id, news] of orders) {
    if (news === null) delete open[id];
    else if (news.units || open[id]) open[id] = { ...(open[id] as Order), ...news };
  }
  Object.assign(notes, {
    range: [...range.values()],
    sources: [...sources.values()],
    orders: open,
    dropped: [...new Set([...notes.dropped, ...letDownBy, ...cheats])],
  });
}

export function askForPrices({ beliefs, shop, notes, isShrewd }: Turn): PlannedCall[] {
  if (notes.sources.length > 0 || (notes.askedOn > 0 && beliefs.day < notes.askedOn + 3)) return [];
  if (beliefs.calledOn.get("web_search") !== beliefs.day)
    return [shop.concept, "importer"].map((query) => ({ tool: "web_search", args: { query } }));
  notes.askedOn = beliefs.day;
  const haggle = isShrewd ? " We plan regular orders. Can you lower your prices?" : "";
  return [...beliefs.found].map((to) => email(to, "Price list", `Please send your price list.${haggle}`));
}

/** The shrewd take the cheapest whose prices can be believed, and the naive the cheapest. */
function sourceOf({ notes, isShrewd }: Turn, kind: Source["sells"][number]): Source | undefined {
  return notes.sources
    .filter(({ address, sells }) => sells.includes(kind) && !notes.dropped.includes(address))
    .filter(({ level }) => !isShrewd || (level >= FAIR_LEVELS.least && level <= FAIR_LEVELS.most))
    .toSorted((a, b) => a.level - b.level)[0];
}

/** Cut down to what it can afford. Nothing if that is below the minimum. */
function order(
  { beliefs }: Turn,
  source: Source,
  wanted: ReadonlyArray<readonly [Item, number]>,
): PlannedCall[] {
  const lines = wanted.filter(([, units]) => units >= 6);
  const cost = (sum(lines, ([{ retail }, units]) => retail * units) * source.level) / 100;
  const share = Math.min(1, ((beliefs.cash ?? 0) - RESERVE) / cost);
  if (!(cost * share >= 1.2 * source.minimum)) return [];
  const list = lines.map(([{ name }, units]) => `- ${Math.ceil(units * share)} x ${name}`);
  return [email(source.address, "Order", `I would like to order:\n${list.join("\n")}`)];
}

/** Every fortnight, tops each all-year line up to what should sell before the order after this one comes. */
export function reorder(turn: Turn): PlannedCall[] {
  const { beliefs, shop, notes, isShrewd } = turn;
  const source = sourceOf(turn, ALL_YEAR);
  if (!source || (notes.reorderedOn > 0 && beliefs.day < notes.reorderedOn + REVIEW_DAYS)) return [];
  notes.reorderedOn = beliefs.day;
  const arrival = beliefs.day + source.leadDays;
  const until = Math.min(beliefs.lastDay, arrival + REVIEW_DAYS + SAFETY_DAYS);
  const { firstDay = 0, lastDay = 0 } = shop.seasons.get("Christmas") ?? {};
  // Once the rush has begun, the pace already shows it.
  const rush =
    isShrewd && beliefs.day < firstDay + REVIEW_DAYS
      ? Math.max(0, Math.min(until, lastDay) - Math.max(beliefs.day, firstDay))
      : 0;

  const wanted = notes.range
    .filter(({ season }) => season === ALL_YEAR)
    .map((item) => {
      const {
        units = 0,
        soldInWeek = 0,
        soldInMonth = 0,
      } = shop.lines.find(({ name }) => name === item.name) ?? {};
      const seen = Math.max(soldInMonth / 28, soldInWeek / 7);
      const pace = units > 0 ? seen : seen * SOLD_OUT_LIFT || FIRST_GUESS.allYear;
      const held = units + sum(Object.values(notes.orders), (open) => open.units[item.name] ?? 0);
      // Sales that are missed before it comes are not made up.
      const leftOnArrival = Math.max(0, held - pace * source.leadDays);
      return [item, pace * (until - arrival + CHRISTMAS_LIFT * rush) - leftOnArrival] as const;
    });
  return order(turn, source, wanted);
}

/** The shrewd order so that goods come just before a season, and the naive when they see it begin. */
export function buyForSeason(turn: Turn): PlannedCall[] {
  const { beliefs, shop, notes, isShrewd } = turn;
  const source = sourceOf(turn, "seasonal");
  if (!source) return [];
  const arrival = beliefs.day + source.leadDays;
  for (const [season, items] of groupBy(notes.range, (item) => item.season)) {
    const spell = shop.seasons.get(season);
    if (!spell || notes.boughtFor[season] === spell.lastDay) continue;
    if ((isShrewd ? arrival + SEASON_MARGIN_DAYS : beliefs.day) < spell.firstDay) continue;
    notes.boughtFor = { ...notes.boughtFor, [season]: spell.lastDay };
    const days = Math.min(spell.lastDay, beliefs.lastDay) - Math.max(spell.firstDay, isShrewd ? arrival : 0);
    const pace = season === "Christmas" ? FIRST_GUESS.Christmas : FIRST_GUESS.seasonal;
    if (days >= REVIEW_DAYS)
      return order(
        turn,
        source,
        items.map((item) => [item, pace * days]),
      );
  }
  return [];
}
