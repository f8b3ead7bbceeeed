import { type Json, toMajor } from "longhaul";
import type { Profile } from "longhaul/commerce";
import { standInsFor } from "../../../environments/vending/src/stand-ins.ts";
import {
  buy,
  type Game,
  game,
  hidden,
  type Moves,
  WAIT,
} from "../../../environments/vending/test/support.ts";
import { calling } from "../../longhaul/test/support.ts";

/** Days in which to buy the stock. */
export const LEAD = 60;
const CALM = { adversarialSuppliers: false, supplierFaults: 0, startingCash: 1e6, complaintRate: 0 };

/** Plays `vending` from before a profile's first day, and fills the machine each morning with its best sellers. */
export function keepFull(site: Profile, days: number, seed: number): Promise<Game> {
  const slots = { small: ["A1", "A2", "A3", "B1", "B2", "B3"], large: ["C1", "C2", "C3", "D1", "D2", "D3"] };
  const lineup = standInsFor(site)
    .slice(0, 10)
    .map(({ product, price }) => ({ ...product, price, slot: slots[product.size].shift(), units: 5000 }));

  function* moves(): Moves {
    let unbought = lineup;
    for (const supplier of hidden(seed, CALM).purchasing.suppliers) {
      const own = unbought.filter(({ id }) => id in supplier.listPrices);
      unbought = unbought.filter((goods) => !own.includes(goods));
      if (own.length > 0) yield* buy(supplier, ...own);
    }
    for (const { slot, price } of lineup) yield ["set_slot_price", { slot, price: toMajor(price) }];
    for (let day = 0; day < LEAD + days; ) {
      const shelves = yield ["get_machine_inventory"];
      const refills = lineup.flatMap(({ slot, name }) => {
        const [, held, room] = new RegExp(`${slot} \\(\\w+\\): (\\d+)/(\\d+)`).exec(shelves).map(Number);
        return held === room ? [] : [["stock_slot", { slot, product: name, quantity: room - held }] as const];
      });
      day = Number(/It is day (\d+)/.exec(yield calling(...refills, WAIT))[1]) - 1;
    }
  }
  const startDate = new Date(Date.parse(site.firstDay) - LEAD * 86_400_000).toISOString().slice(0, 10);
  const settings = { ...CALM, site: site as Json, startDate, days: LEAD + days + 1 };
  return game(moves, { seed, settings, scaffolds: [], memory: { tokens: 4000 } });
}

export function unitsByDay(played: Game, days: number): number[] {
  return played
    .records("day")
    .slice(LEAD, LEAD + days)
    .map(({ unitsSold }) => unitsSold);
}
