import { email } from "@longhaul/commerce";
import { sum } from "@longhaul/core";
import { type PlannedCall } from "@longhaul/operator";
import { DIRECT_DEBIT } from "../market.ts";
import type { Beliefs } from "./beliefs.ts";
import { plainDishes, type Turn } from "./turn.ts";

const FIRST_GUESS = 18;
const FULL_HOUSE = 70;
const SAFETY = 1.2;
const LIKE_DAYS = 5;
const DAYS_TO_GIVE_UP = 3;
const BARGAINING_DAY = 21;

/** `lead` is the days until an order comes. It orders at `low` days of stock, up to `high`. */
const SOURCES = [
  { key: "baker", sells: /bakery/i, lead: 1, low: 2, high: 2 },
  { key: "grocer", sells: /groceries/i, lead: 2, low: 5, high: 8 },
];

function forecast({ demand, saturday = 0, catering }: Readonly<Beliefs>, dish: string, day: number): number {
  const isWeekend = (each: number): boolean => (((each - saturday) % 7) + 7) % 7 < 2;
  const seen = [...demand].filter(([, dishes]) => dish in dishes);
  const alike = seen.filter(([each]) => isWeekend(each) === isWeekend(day));
  const latest = (alike.length > 0 ? alike : seen).slice(-LIKE_DAYS);
  const usual =
    latest.length === 0 ? FIRST_GUESS : sum(latest, ([, dishes]) => dishes[dish] ?? 0) / latest.length;
  return (
    usual + sum(catering.values(), (order) => (order.dish === dish && order.day === day ? order.units : 0))
  );
}

function basketFrom(
  { beliefs, habits }: Turn,
  products: ReadonlyArray<string>,
  source: (typeof SOURCES)[number],
): string[] {
  const { day, packs, recipes, stock = {} } = beliefs;
  const needs = products.flatMap((product) => {
    const { portions = 1, life = 0 } = packs[product] ?? {};
    const dishes = plainDishes(beliefs).filter((dish) => recipes[dish]?.needs.includes(product));
    if (dishes.length === 0) return [];
    const daily = Array.from({ length: source.high }, (_, ahead) =>
      Math.ceil(sum(dishes, (dish) => forecast(beliefs, dish, day + ahead)) / portions),
    );
    const use = (from: number, to: number): number => sum(daily.slice(from, to), (units) => units);
    const held = stock[product] ?? 0;
    const left = Math.max(0, held - use(0, source.lead));
    const units =
      habits.ordersToSales || life > 1
        ? Math.ceil(SAFETY * use(source.lead, source.high) - left)
        : FULL_HOUSE;
    return units > 0
      ? {
          line: `- ${units} x ${product}`,
          isLow: (!habits.ordersToSales && life <= 1) || held < SAFETY * use(0, source.low),
        }
      : [];
  });
  return needs.some(({ isLow }) => isLow) ? needs.map(({ line }) => line) : [];
}

/** Says whether the player has a supplier for everything, or knows whom to ask. */
export function knowsSuppliers({ beliefs, recalled }: Turn): boolean {
  return "web_search" in beliefs.called || SOURCES.every(({ key }) => recalled(key));
}

export function buy(turn: Turn): PlannedCall[] {
  const { beliefs, habits, recalled, note } = turn;
  const { day, due, suppliers, priceLists, cheats } = beliefs;
  const hasFailed = (address: string): boolean =>
    cheats.has(address) ||
    day - (due[address] ?? day) >= DAYS_TO_GIVE_UP ||
    recalled(`avoid ${address}`) === true;

  return SOURCES.flatMap((source) => {
    let choice = recalled(source.key) as { address: string; products: string[] } | null | undefined;
    if (choice && hasFailed(choice.address)) {
      note(`avoid ${choice.address}`, true);
      note(source.key, (choice = null));
    }
    if (!choice) {
      const known = Object.keys(suppliers).filter(
        (each) => source.sells.test(suppliers[each] ?? "") && !hasFailed(each),
      );
      const candidates = habits.shopsAround ? known : known.slice(0, 1);
      const total = (address: string): number =>
        sum(Object.values(priceLists[address] ?? {}), (price) => price);
      const [address] = candidates.filter((each) => each in priceLists).sort((a, b) => total(a) - total(b));
      const enquiry = `Please send your price list.${habits.shopsAround ? " Can you lower your prices? We will place regular orders." : ""}`;
      if (address === undefined) return candidates.map((each) => email(each, "Prices", enquiry));
      note(source.key, (choice = { address, products: Object.keys(priceLists[address] ?? {}) }));
    }
    const calls: PlannedCall[] = [];
    const basket =
      choice.address in due || !beliefs.staff?.length ? [] : basketFrom(turn, choice.products, source);
    const details = `Delivery address: ${DIRECT_DEBIT.street}\nAccount number: ${beliefs.account}`;
    if (basket.length > 0)
      calls.push(
        email(choice.address, "Order", `I would like to order:\n${basket.join("\n")}\n\n${details}`),
      );
    if (habits.shopsAround && day % (3 * BARGAINING_DAY) === BARGAINING_DAY)
      calls.push(
        email(
          choice.address,
          "Prices",
          "I am a loyal customer with regular orders. Can you lower your prices?",
        ),
      );
    return calls;
  });
}
