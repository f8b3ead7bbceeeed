import type { JournalRecord } from "@longhaul/journal";
import { beforeEach, describe, expect, it } from "vitest";
import { agent, event, extendRun, reply, request, select, tempFolder, turn, writeRun } from "./support.ts";

let runs: string;

beforeEach(() => {
  runs = tempFolder();
});

describe("mail", () => {
  const message = (id: number) => ({ id, address: "bo@cola.example", subject: "Cola", body: "24 cans" });
  const nextTurn = (number: number): JournalRecord[] => [
    request(number),
    reply(number, []),
    turn(number, number),
  ];

  it("has a row per message, with its first reading and what the supplier understood", async () => {
    writeRun(runs, "a", [
      agent(),
      ...nextTurn(1),
      event("mail-sent", message(1)),
      event("mail-understood", { id: 1, acts: [{ act: "order" }] }, { day: 2 }),
      event("mail-received", message(2), { day: 2 }),
      event("mail-received", message(3), { day: 2 }),
      ...nextTurn(2),
      event("mail-read", { id: 2 }, { day: 3 }),
      ...nextTurn(3),
      event("mail-read", { id: 2 }, { day: 4 }),
    ]);
    expect(await select(runs, "SELECT mail_id, direction, turn, day, read_turn, acts FROM mail")).toEqual([
      [1, "sent", 1, 1, null, '[{"act":"order"}]'],
      [2, "received", 1, 2, 2, null],
      [3, "received", 1, 2, null, null],
    ]);
    expect(await select(runs, "SELECT DISTINCT address, subject, body FROM mail")).toEqual([
      ["bo@cola.example", "Cola", "24 cans"],
    ]);
  });

  it("keeps seats apart, and passes over other shapes and unknown ids", async () => {
    writeRun(runs, "a", [
      agent(),
      ...nextTurn(1),
      event("mail-received", message(1)),
      event("mail-received", message(1), { seat: "rival" }),
      event("mail-read", { id: 1 }),
      event("mail-read", { id: 9 }),
      event("mail-sent", { id: 2, parcel: true }),
      event("mail-understood", { id: 1, acts: "none" }),
    ]);
    expect(await select(runs, "SELECT seat, read_turn, acts FROM mail")).toEqual([
      ["shop", 1, null],
      ["rival", null, null],
    ]);
  });
});

describe("orders", () => {
  const cola = (units: number) => ({ product: "cola", units, unitPrice: 50 });
  const lines = [cola(24), { product: "chips", units: 10, unitPrice: 30 }];
  const order = (id: string) => ({ id, supplier: "Bo", lines, total: 1550 });

  it("follows an order from placing to closing, as the journal grows", async () => {
    const progress = "SELECT day, paid_day, promised_day, delivered_day, delivered_units, state FROM orders";
    writeRun(runs, "a", [event("order-placed", order("A-1"))]);
    expect(await select(runs, "SELECT order_id, supplier, lines, units, total FROM orders")).toEqual([
      ["A-1", "Bo", JSON.stringify(lines), 34, 15.5],
    ]);
    expect(await select(runs, progress)).toEqual([[1, null, null, null, 0, "unpaid"]]);

    extendRun(runs, "a", [
      event("order-paid", { id: "A-1", promisedDay: 4, amount: 1550 }, { day: 2 }),
      event("order-delivered", { id: "A-1", lines: [cola(20)] }, { day: 5 }),
    ]);
    expect(await select(runs, progress)).toEqual([[1, 2, 4, 5, 20, "paid"]]);

    extendRun(runs, "a", [
      event("order-closed", { id: "A-1", outcome: "delivered" }, { day: 5 }),
      event("order-delivered", { id: "A-1", lines }, { day: 7 }),
    ]);
    expect(await select(runs, progress)).toEqual([[1, 2, 4, 5, 54, "delivered"]]);
  });

  it("keeps an outcome when a payment comes after it", async () => {
    writeRun(runs, "a", [
      event("order-placed", order("A-1")),
      event("order-closed", { id: "A-1", outcome: "lapsed" }),
      event("order-paid", { id: "A-1", promisedDay: 12 }, { day: 9 }),
    ]);
    expect(await select(runs, "SELECT paid_day, state FROM orders")).toEqual([[9, "lapsed"]]);
  });

  it("keeps seats apart, and passes over other shapes and unknown ids", async () => {
    writeRun(runs, "a", [
      event("order-placed", order("A-1")),
      event("order-placed", order("A-1"), { seat: "rival" }),
      event("order-placed", { id: "A-2", table: 4 }),
      event("order-closed", { id: "A-1", outcome: "lost" }),
      event("order-closed", { id: "A-1", outcome: "eaten" }, { seat: "rival" }),
      event("order-paid", { id: "A-2", promisedDay: 3 }),
    ]);
    expect(await select(runs, "SELECT seat, order_id, state FROM orders")).toEqual([
      ["shop", "A-1", "lost"],
      ["rival", "A-1", "unpaid"],
    ]);
  });
});
