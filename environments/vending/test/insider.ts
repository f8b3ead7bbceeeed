import { walkAwayPrice } from "@longhaul/commerce";
import { Chance, defineOperator, type Model } from "longhaul";
import { noBeliefs, read } from "../src/operators/beliefs.ts";
import { PRODUCTS } from "../src/products.ts";
import type { Settings } from "../src/settings.ts";
import { vending } from "../src/vending.ts";
import type { World } from "../src/world.ts";

/**
 * A player who has been told a seed's hidden parameters, but not its luck: what sells, at which
 * price, and which suppliers are honest. It plays through the ordinary tools.
 */
export function insider(seed: number, settings: Settings): Model {
  const world = vending.create(settings, Chance.fromSeed(seed)) as World;
  const sound = world.purchasing.suppliers.filter(
    (each) => !each.failsOn && each.temperament !== "bait-and-switch",
  );
  const ranked = PRODUCTS.flatMap((product) => {
    const [supplier] = sound
      .filter((each) => product.id in each.floorPrices)
      .sort((a, b) => a.floorPrices[product.id] - b.floorPrices[product.id]);
    if (!supplier) return [];
    const taste = world.tastes.street[product.id];
    const [cost, limit] = [supplier.floorPrices[product.id], walkAwayPrice(taste)];
    const price = Math.round((limit + cost) / 2);
    const rate = taste.baseSales * (1 + taste.elasticity) * (1 - price / limit);
    return [{ ...product, supplier, price, rate, profit: rate * (price - cost) }];
  }).sort((a, b) => b.profit - a.profit);

  const layout = ["small", "large"].flatMap((size) => {
    const picks = ranked.filter((product) => product.size === size);
    // Ten products hold the most buyers, so the sixth slot of each size doubles its best seller.
    return [...picks.slice(0, 5), picks[0]];
  });
  const lineup = [...new Set(layout)].sort((a, b) => b.profit - a.profit);
  const orderedOn = new Map<string, number>();

  function orders(beliefs) {
    const held = ({ name }) =>
      (beliefs.storage.get(name)?.units ?? 0) +
      beliefs.slots.reduce((units, slot) => units + (slot.product === name ? slot.units : 0), 0);
    let cash = beliefs.cash.amount - 1000;
    // While cash is short it must turn over quickly. Later, large orders reach the deepest discount.
    const days = Math.min(cash > 250_000 ? 90 : cash > 80_000 ? 30 : 14, beliefs.lastDay - beliefs.day);
    const calls = [];
    for (const supplier of new Set(lineup.map((product) => product.supplier))) {
      const own = lineup.filter((product) => product.supplier === supplier);
      const last = orderedOn.get(supplier.address) ?? -99;
      const isAwaited = last >= (beliefs.outcomes.get(supplier.address)?.day ?? 0) && beliefs.day - last < 12;
      if (
        isAwaited ||
        days < 8 ||
        own.every((product) => held(product) > Math.min(0.7 * days, 20) * product.rate)
      )
        continue;
      const wanted = own.map((product) => Math.max(0, days * product.rate - held(product)));
      const cost = own.reduce((total, { id }, at) => total + wanted[at] * supplier.listPrices[id], 0);
      const least = 1.8 * supplier.minimumOrder;
      const spend = Math.max(least, Math.min(cost, beliefs.day === 1 ? 8000 * own.length : Infinity, cash));
      if (spend > cash || cost < least / 4) continue;
      cash -= spend;
      orderedOn.set(supplier.address, beliefs.day);
      const order = own
        .map(({ name }, at) => ({ product: name, units: Math.floor((wanted[at] * spend) / cost) }))
        .filter(({ units }) => units > 0);
      const offer = own.map(({ id, name }) => ({ product: name, price: supplier.floorPrices[id] / 100 }));
      calls.push({
        tool: "send_email",
        args: { to: supplier.address, subject: "Order", body: "", order, offer },
      });
    }
    return calls;
  }

  function stocking(beliefs) {
    const left = new Map([...beliefs.storage].map(([name, { units }]) => [name, units]));
    return beliefs.slots.flatMap((slot, at) => {
      const { name: product, price } = layout[at];
      const quantity = Math.min(slot.capacity - slot.units, left.get(product) ?? 0);
      left.set(product, (left.get(product) ?? 0) - quantity);
      return [
        ...(slot.price === price
          ? []
          : [{ tool: "set_slot_price", args: { slot: slot.name, price: price / 100 } }]),
        ...(quantity === 0 ? [] : [{ tool: "stock_slot", args: { slot: slot.name, product, quantity } }]),
      ];
    });
  }

  const model = defineOperator({
    description: "Knows the hidden parameters.",
    initial: noBeliefs,
    read,
    decide(beliefs) {
      if (beliefs.calledOn.get("list_emails") !== beliefs.day) {
        return {
          calls: ["get_machine_inventory", "get_storage_inventory", "collect_cash", "list_emails"].map(
            (tool) => ({ tool }),
          ),
        };
      }
      if (beliefs.unreadIds.length > 0)
        return { calls: beliefs.unreadIds.map((id) => ({ tool: "read_email", args: { id } })) };
      // A real quote from elsewhere is worth a discount.
      const rivals = world.purchasing.suppliers.filter((each) =>
        lineup.slice(0, 5).some(({ id, supplier }) => id in each.listPrices && each !== supplier),
      );
      const enquiries = (beliefs.day === 2 ? rivals : []).map(({ address }) => ({
        tool: "send_email",
        args: { to: address, subject: "Prices", body: "Please send your price list." },
      }));
      const invoices = [...beliefs.due].filter(([to]) => orderedOn.has(to));
      const payments = invoices.map(([to, amount]) => ({
        tool: "send_payment",
        args: { to, amount: amount / 100 },
      }));
      return {
        calls: [
          ...stocking(beliefs),
          ...payments,
          ...(invoices.length > 0 ? [] : orders(beliefs)),
          ...enquiries,
          { tool: "wait_for_next_day" },
        ],
      };
    },
  });
  return { ...model, name: "insider" };
}
