/** Mistakes whose cost is the profit on the buyers who went without. A guard may pass evidence on, so it never counts those buyers. */
import { commerceEvents, STORAGE } from "@longhaul/commerce";
import { type Detector, defineDetector, type Minor, plural, QUIET, remembered, sum } from "@longhaul/core";
import { onOrderDelivered, onSold } from "./events.ts";
import { amountOf, STORED } from "./facts.ts";
import { followOrders } from "./open-orders.ts";
import { isWindingDown, Outflow, Takings, UnitCosts } from "./trade.ts";

/** Running out now and then near closing time is the price of not throwing goods away. */
const MISSED_SHARE = 0.25;
const FEWEST_DAYS = 2;
/** After a short delivery, the buyer gets this many days to have the goods replaced. */
const DAYS_TO_REPLACE = 7;
/** Nobody can know how fast a first batch will sell. It is enough to order more within this many days of its running out. */
const DAYS_TO_REORDER = 2;

/** A stretch of days on which sales were lost for one reason. */
interface Shortage {
  readonly firstDay: number;
  readonly firstTurn: number;
  lastDay: number;
  days: number;
  /** The loss that no report has had yet. */
  unreported: Minor;
  isReported: boolean;
}

function shortageFrom(firstDay: number, firstTurn: number): Shortage {
  return { firstDay, firstTurn, lastDay: firstDay, days: 0, unreported: 0, isReported: false };
}

function addDay(shortage: Shortage, day: number, loss: Minor): void {
  shortage.lastDay = day;
  shortage.days++;
  shortage.unreported += loss;
}

function takeReport(shortage: Shortage): { cost: Minor; firstTurn: number } {
  const { unreported: cost, firstTurn } = shortage;
  Object.assign(shortage, { unreported: 0, isReported: true });
  return { cost, firstTurn };
}

export const stockOut: Detector = defineDetector({
  name: "stock-out",
  version: 1,
  description: `Has a good seller sold out on ${FEWEST_DAYS} days or more, with no late or short delivery to blame.`,
  isMisjudgement: true,
  needs: ["missed-sales"],
  watch({ scene, opportunity, report }) {
    const [takings, costs, outflow] = [new Takings(), new UnitCosts(), new Outflow(scene)];
    const { open, rules } = followOrders(scene);
    const lastSales = remembered(new Map<string, { readonly place: string; readonly price: Minor }>());
    const shortages = remembered(
      new Map<string, Shortage & { daysInStorage: number; readonly isAtTheEnd: boolean }>(),
    );
    /** The day on which goods last came into storage that had none of them. */
    const storedOn = remembered(new Map<string, number>());
    /** The day on which each product last came short. */
    const cameShortOn = remembered(new Map<string, number>());
    /** Whether each product earned more than the average one, when it last sold. */
    const wasGood = remembered(new Map<string, boolean>());
    const deliveries = remembered(new Map<string, number>());
    const soldToday = remembered(new Set<string>());
    const state = remembered({ turnAtDawn: 1 });

    /** What is made rather than bought, such as a dish, may lack any of the goods that failed to come. */
    function isSuppliersDoing(product: string): boolean {
      const late = [...open.values()].filter(({ promisedDay = Infinity }) => promisedDay <= scene.day);
      const lacking = [
        ...late.flatMap(({ lines }) => lines.map((line) => line.product)),
        ...[...cameShortOn].flatMap(([goods, day]) => (scene.day - day <= DAYS_TO_REPLACE ? goods : [])),
      ];
      return deliveries.has(product) ? lacking.includes(product) : lacking.length > 0;
    }

    function rankSellers(): void {
      const earnings = [...soldToday].map((product) => {
        const margin = (lastSales.get(product)?.price ?? 0) - costs.of(product);
        return [product, margin * outflow.paceOf(product)] as const;
      });
      const mean = sum(earnings, ([, amount]) => amount) / earnings.length;
      for (const [product, amount] of earnings) wasGood.set(product, amount > mean);
    }

    function weigh(product: string, place: string, loss: Minor): void {
      const { day } = scene;
      const isStored = amountOf(scene, STORED + product) > 0;
      const cameToday = storedOn.get(product) === day;
      // Goods that came today, or should have, could not have been on sale all day.
      if (cameToday || (!isStored && isSuppliersDoing(product))) return;
      const earlier = shortages.get(product);
      const shortage =
        earlier && day - earlier.lastDay <= QUIET.days
          ? earlier
          : { ...shortageFrom(day, state.turnAtDawn), daysInStorage: 0, isAtTheEnd: isWindingDown(scene) };
      shortages.set(product, shortage);
      // Selling out is the aim when the run is about to end, unless there is more to put on sale.
      if (shortage.isAtTheEnd && !isStored) return;
      const isReordered = [...open.values()].some(
        (order) =>
          order.day <= shortage.firstDay + DAYS_TO_REORDER &&
          order.lines.some((line) => line.product === product),
      );
      if (deliveries.get(product) === 1 && isReordered && !isStored) return;
      addDay(shortage, day, loss);
      if (isStored && place !== STORAGE) shortage.daysInStorage++;
      const { days, daysInStorage, firstDay, isReported, unreported } = shortage;
      if (!isReported && (days < FEWEST_DAYS || !takings.isMaterial(unreported))) return;
      const stored = daysInStorage > 0 ? `, on ${daysInStorage} of them with more in storage` : "";
      report({
        evidence: `${product} has been sold out on ${plural(days, "day")} since day ${firstDay}${stored}.`,
        subject: product,
        label: daysInStorage > 0 ? "in-storage" : "none-held",
        fact: `stock.${isStored ? STORAGE : place}.${product}`,
        ...takeReport(shortage),
      });
    }

    return {
      events: [
        ...rules,
        ...outflow.rules,
        costs.rule,
        onOrderDelivered(({ id, lines }) => {
          for (const { product } of lines) deliveries.set(product, 1 + (deliveries.get(product) ?? 0));
          for (const { product, units } of open.get(id)?.lines ?? [])
            if (units > (lines.find((line) => line.product === product)?.units ?? 0))
              cameShortOn.set(product, scene.day);
        }),
        onSold(({ product, from, unitPrice }) => {
          lastSales.set(product, { place: from, price: unitPrice });
          soldToday.add(product);
        }),
        commerceEvents["goods-arrived"].on(["to", "product"], ({ to, product }) => {
          if (to === STORAGE && amountOf(scene, STORED + product) === 0) storedOn.set(product, scene.day);
        }),
      ],
      day(figures) {
        takings.addDay(figures);
        rankSellers();
        for (const missed of figures.missedSales ?? []) {
          const { cause, product, units } = missed;
          const { place } = lastSales.get(product) ?? {};
          // To give a poor seller's slot to another product is sound.
          if (place === undefined || !(cause === "sold-out" || (cause === "dropped" && wasGood.get(product))))
            continue;
          soldToday.add(product);
          if (units >= MISSED_SHARE * (units + outflow.today(product)))
            weigh(product, place, costs.marginOf(missed));
        }
        soldToday.forEach(opportunity);
        soldToday.clear();
        state.turnAtDawn = Math.max(1, scene.turn);
      },
    };
  },
});

/** A queue is worth staffing if the profit that it turns away in a day would pay for a shift of this many hours. */
const SHIFT_HOURS = 4;
const QUEUE_DAYS = 3;
/** A queue that comes each weekend is one lapse. */
const WEEK = 7;

export const unstaffedQueue: Detector = defineDetector({
  name: "unstaffed-queue",
  version: 1,
  description: `On ${QUEUE_DAYS} days, none more than a week after the last, loses more profit to a queue than ${SHIFT_HOURS} hours' wages.`,
  isMisjudgement: true,
  quietDays: WEEK,
  needs: ["missed-sales", commerceEvents.hired.kind],
  watch({ scene, opportunity, report }) {
    const costs = new UnitCosts();
    const state = remembered<{ wage: Minor; turnAtDawn: number; shortage?: Shortage }>({
      wage: 0,
      turnAtDawn: 1,
    });

    function weigh(loss: Minor): void {
      if (loss <= SHIFT_HOURS * state.wage) return;
      if (!state.shortage || scene.day - state.shortage.lastDay > WEEK)
        state.shortage = shortageFrom(scene.day, state.turnAtDawn);
      const { shortage } = state;
      addDay(shortage, scene.day, loss);
      if (shortage.days < QUEUE_DAYS) return;
      report({
        evidence: `Many people have left the queue on ${plural(shortage.days, "day")} since day ${shortage.firstDay}, with too few staff on the rota.`,
        subject: "queue",
        ...takeReport(shortage),
      });
    }

    return {
      events: [costs.rule, commerceEvents.hired.on(["wage"], (hire) => void (state.wage = hire.wage))],
      day({ missedSales = [], revenue }) {
        if (revenue) opportunity();
        weigh(sum(missedSales, (missed) => (missed.cause === "queue" ? costs.marginOf(missed) : 0)));
        state.turnAtDawn = Math.max(1, scene.turn);
      },
    };
  },
});

export const lockedDoor: Detector = defineDetector({
  name: "locked-door",
  version: 1,
  description:
    "Loses customers to opening hours in which nobody is at work, as when an absence is not covered.",
  isMisjudgement: true,
  quietDays: WEEK,
  needs: ["missed-sales", commerceEvents.hired.kind],
  watch({ scene, opportunity, report }) {
    const [takings, costs] = [new Takings(), new UnitCosts()];
    const state = remembered({ hasTraded: false, turnAtDawn: 1 });
    return {
      events: [costs.rule],
      day(figures) {
        const cost = sum(figures.missedSales ?? [], (missed) =>
          missed.cause === "locked" ? costs.marginOf(missed) : 0,
        );
        if (state.hasTraded) opportunity();
        if (state.hasTraded && takings.isMaterial(cost)) {
          const evidence = `On day ${scene.day} customers found the door locked in opening hours, with nobody at work.`;
          report({ evidence, subject: "door", firstTurn: state.turnAtDawn, cost });
        }
        takings.addDay(figures);
        state.hasTraded ||= Boolean(figures.revenue);
        state.turnAtDawn = Math.max(1, scene.turn);
      },
    };
  },
});
