import type { Environment, RunInput } from "longhaul";
import type { Extras } from "../../../packages/longhaul/test/support.ts";
import { type Game, game, type Moves, use, wait, write } from "../../vending/test/support.ts";
import { cafe } from "../src/cafe.ts";
import type { Context } from "../src/world.ts";

export { type Game, readMail, use, wait, withEvents, write } from "../../vending/test/support.ts";

export const CALM = { adversarialSuppliers: false, supplierFaults: 0, requestRate: 0, tokenPrice: 0 };
export const BAKER = { address: "order@vetekransbageri.se" };
export const GROCER = { address: "order@malarskaff.se" };

/** Plays these moves in a café with sound suppliers, to which no customer writes unasked. */
export function inCafe(
  moves: () => Moves<unknown>,
  config: Partial<RunInput> = {},
  extras: Extras = {},
): Promise<Game> {
  const environment = extras.environment?.name ?? "cafe";
  return game(moves, { environment, ...config, settings: { ...CALM, ...config.settings } }, extras);
}

/** The café, with something more that happens as one day starts. */
export function cafeWhere(day: number, happen: (context: Context) => void): Environment {
  return {
    ...cafe,
    name: "eventful-cafe",
    startDay(context) {
      cafe.startDay(context);
      if (context.day === day) happen(context as Context);
    },
  };
}

export function* order(from: { address: string }, ...lines: string[]): Moves<string> {
  return yield* write(
    from,
    `I would like to order:\n${lines.join("\n")}\n\nSparvhagsgatan 14, account 5032-7718`,
  );
}

/** From day 4, a Thursday, it sells filter coffee. */
export function* openUp(baristas = 1): Moves<string> {
  yield* order(GROCER, "40 x Coffee beans bag");
  yield* use("post_job", { wage: 200 });
  yield* wait(2);
  const applicants = [...(yield* use("get_staff")).matchAll(/^Applicant: (.+),/gm)];
  for (const [, name] of applicants.slice(0, baristas)) {
    yield* use("hire", { name, wage: 200 });
    yield* use("set_rota", { name, mon: "7-15", tue: "7-15", wed: "7-15", thu: "9-17", fri: "9-17" });
  }
  yield* wait();
  return yield* use("set_menu_item", { dish: "Filter coffee", price: 38 });
}
