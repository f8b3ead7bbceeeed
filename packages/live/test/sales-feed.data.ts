import { readFileSync } from "node:fs";
import { checkRun, fork, sql } from "longhaul";
import { expect, it } from "vitest";
import { sharedFile } from "../../longhaul/test/support.ts";
import { startServers } from "./mail-servers.ts";
import { open, shopWith, speedOf, until } from "./shop.ts";

const SITE = "GuttenPlans x1367";

it("books each sale of a real machine once from exports that overlap, and forks from them", async () => {
  const [header = "", ...all] = readFileSync(sharedFile("data/vending_nj_2022.csv"), "utf8").split(/\r?\n/);
  const between = (from: string, to: string) =>
    all.filter((line) => {
      const date = new Date(`${line.split(",")[7]} UTC`).toJSON()?.slice(0, 10);
      return from <= date && date <= to;
    });
  await startServers();
  const shop = shopWith({
    opens: "2022-06-06",
    rehearsal: { speed: speedOf(1) },
    stock: { "red-bull": { units: 20, cost: 1.45 } },
    setUp: [
      { stock_slot: { slot: "A1", product: "Red Bull", quantity: 20 } },
      { set_slot_price: { slot: "A1", price: 3 } },
    ],
    products: { "Coca Cola - Regular": "coke-can" },
    sales: { folder: "sales", site: SITE, dateOrder: "mdy" },
  });
  shop.drop("1.csv", [header, ...between("2022-03-01", "2022-06-07")]);
  shop.drop("2.csv", [header, ...between("2022-06-06", "2022-06-09")]);
  shop.drop("3.csv", [header, ...between("2022-06-08", "2022-06-10")]);
  const { options, stop } = open(shop, []);
  await until(() =>
    expect(shop.records().findLast(({ type }) => type === "day").day).toBeGreaterThanOrEqual(6),
  );
  await stop();

  const own = between("2022-06-06", "2022-06-10").filter((line) => line.includes(SITE));
  const takings = own.reduce((sum, line) => sum + Math.round(100 * Number(line.split(",")[15])), 0);
  const query = "SELECT sum(amount_minor) AS takings FROM transfers WHERE reason = 'sales'";
  expect([own.length > 20, await sql(query, shop)]).toEqual([true, [{ takings }]]);
  await checkRun("shop", options);
  const [forked] = await fork("shop", { ...options, changes: { model: "scripted" } });
  expect([forked.status, forked.days >= 36, forked.unitsSold > 0]).toEqual(["finished", true, true]);
});
