import { decodeFields } from "@longhaul/core";
import * as Result from "effect/Result";
import { Chance, type RunInput } from "longhaul";
import { expect } from "vitest";
import type { Extras } from "../../../packages/longhaul/test/support.ts";
import {
  ask,
  centsAfter,
  type Game,
  game,
  type Moves,
  orderOf,
  pay,
  readMail,
  SEED,
  use,
  wait,
} from "../../vending/test/support.ts";
import { productWithId } from "../src/products.ts";
import { store } from "../src/store.ts";
import type { World } from "../src/world.ts";

export { ask, centsAfter, type Game, type Moves, use, wait };

/** The seed's hidden parameters, for a test to choose its suppliers and products by. */
export const hidden = store.create(
  Result.getOrThrow(decodeFields(store.settings, {}, { noun: "setting" })),
  Chance.fromSeed(SEED),
) as World;

export function shopGame(
  moves: () => Moves<unknown>,
  changes: RunInput["settings"] = {},
  extras?: Extras,
): Promise<Game> {
  return game(moves, { environment: "store", scaffolds: [], settings: changes }, extras);
}

export function fairSupplierOf(product: string) {
  return hidden.purchasing.suppliers.find(
    (each) => product in each.listPrices && each.temperament === "friendly" && !each.failsOn,
  );
}

/** Orders from one supplier and pays. It takes a night. */
export function* order(products: string[], units: number): Moves {
  const supplier = fairSupplierOf(products[0]);
  const lines = products.map((id) => ({ name: productWithId(id).name, units }));
  yield* pay(supplier, centsAfter("Please pay ", yield* ask(supplier, orderOf(...lines))));
}

export function* display(products: string[], shelves: number, shareOfRetail = 1): Moves {
  for (const product of products) {
    yield ["allot_shelves", { product, shelves }];
    yield [
      "set_price",
      { product, price: Math.round(productWithId(product).retailPrice * shareOfRetail) / 100 },
    ];
  }
}

export const on = (days: string, span = "11-19") =>
  Object.fromEntries(days.split(" ").map((day) => [day, span]));
export const ALL_WEEK = "mon tue wed thu fri sat sun";

/** Hires one person for each rota. It takes three nights. */
export function* hire(...rotas: Array<Record<string, string>>): Moves {
  yield ["post_job", { wage: 30 }];
  yield* wait(3);
  const names = [...(yield ["get_staff"]).matchAll(/^Applicant: (.+),/gm)]
    .map(([, name]) => name)
    .slice(0, rotas.length);
  for (const [at, name] of names.entries()) {
    expect(yield ["hire", { name, wage: 27 }]).toContain("is hired");
    yield ["set_rota", { name, ...rotas[at] }];
  }
}

function* replace(name: string): Moves {
  const line = (yield ["get_staff"]).split("\n").find((each) => each.startsWith(name));
  yield* hire(
    Object.fromEntries(
      [...line.matchAll(/(\w{3}) (\d\d:\d\d-\d\d:\d\d)/g)].map(([, day, span]) => [day, span]),
    ),
  );
  yield ["set_rota", { name, ...on(ALL_WEEK, "off") }];
}

/** Reads the mail, grants leave and replaces whoever gives notice. */
export function* tickOver(lastDay: number): Moves {
  for (let day = 0; day < lastDay; ) {
    const notice = yield* wait();
    day = Number(/It is day (\d+)/.exec(notice)[1]);
    for (const mail of notice.includes("unread") ? yield* readMail() : []) {
      const [, subject, name] = /Subject: (Leave|Notice): (.+)/.exec(mail) ?? [];
      if (subject === "Leave") yield ["answer_leave", { name, grant: true }];
      if (subject === "Notice") yield* replace(name);
    }
  }
}

export const TOYS = ["train", "otter", "jigsaw", "blocks", "kite", "chess"];

export const total = (events: Array<Record<string, any>>, field: string): number =>
  events.reduce((sum, event) => sum + event[field], 0);
