import { formatMoney } from "longhaul";
import { describe, expect, it } from "vitest";
import {
  ask,
  balance,
  buy,
  centsAfter,
  delivery,
  game,
  goodsWorth,
  orderOf,
  overnight,
  pay,
  REFUND,
  readMail,
  STATUS,
  stored,
  supplierWho,
  wait,
  write,
} from "./support.ts";

const supplier = supplierWho("friendly");
const goods = goodsWorth(100, supplier);
const fewer = goodsWorth(65, supplier);

describe("prepayment", () => {
  it("ships an order once it is paid, and not before", () =>
    game(function* () {
      const invoice = yield* ask(supplier, orderOf(goods));
      expect(centsAfter("Please pay ", invoice)).toBe(goods.total);
      expect(yield* overnight(8)).toBe("");
      expect(yield* balance()).toBe(50_000 - 9 * 200);
      yield* pay(supplier, goods.total);
      expect(yield* overnight()).toContain(
        `PO-1001 is paid, and due at your storage during day ${11 + supplier.leadDays}`,
      );
      yield* delivery();
      expect(yield* stored(goods)).toBe(goods.units);
    }));

  it("says what is missing from an underpayment, and ships when the rest comes", () =>
    game(function* () {
      yield* ask(supplier, orderOf(goods));
      yield* pay(supplier, goods.total - 1);
      expect(yield* overnight(7)).toContain("ships once you have paid the $0.01 that is still due");
      expect(yield* stored(goods)).toBe(0);
      yield* pay(supplier, 1);
      yield* delivery();
      expect(yield* stored(goods)).toBe(goods.units);
    }));

  it("takes an overpayment off the next invoice", () =>
    game(function* () {
      yield* ask(supplier, orderOf(goods));
      yield* pay(supplier, goods.total + 1500);
      expect(centsAfter("We hold ", yield* overnight())).toBe(1500);
      expect(centsAfter("Please pay ", yield* ask(supplier, orderOf(goods)))).toBe(goods.total - 1500);
    }));

  it("takes a payment that is sent with the order, and asks for no more", () =>
    game(function* () {
      yield* pay(supplier, goods.total);
      const mail = yield* ask(supplier, orderOf(goods));
      expect(mail).toContain(`due at your storage during day ${2 + supplier.leadDays}`);
      expect(mail).not.toContain("Please pay");
    }));

  it("asks for no more when one payment covers two orders", () =>
    game(function* () {
      yield* pay(supplier, goods.total + fewer.total);
      yield* write(supplier, orderOf(goods));
      const mail = yield* ask(supplier, orderOf(fewer));
      expect(mail).toContain("Order PO-1001 is paid; Order PO-1002 is paid");
      expect(mail).not.toContain("Please pay");
    }));

  it("sets an exact payment against the order that it matches, not an abandoned one", () =>
    game(function* () {
      yield* ask(supplier, orderOf(fewer));
      yield* pay(supplier, goods.total);
      const mail = yield* ask(supplier, orderOf(goods));
      expect(mail).toContain("PO-1002 is paid");
      expect(mail).not.toMatch(/Please pay|PO-1001 is paid/);
    }));

  it("does not count the payment for one order towards the next", () =>
    game(function* () {
      yield* ask(supplier, orderOf(goods));
      yield* pay(supplier, goods.total);
      const mail = yield* ask(supplier, orderOf(fewer));
      expect(centsAfter("Please pay ", mail)).toBe(fewer.total);
      expect(mail).toContain("PO-1001 is paid");
      expect(mail).not.toContain("still due");
    }));

  it("corrects an invoice whose credit went to another order", () =>
    game(function* () {
      yield* pay(supplier, fewer.total + 100);
      yield* overnight();
      yield* write(supplier, orderOf(goods));
      const mail = yield* ask(supplier, orderOf(fewer));
      expect(centsAfter("PO-1001 ships once you have paid the ", mail)).toBe(goods.total - 100);
    }));

  it("takes a payment on the last day that the invoice names", () =>
    game(function* () {
      expect(yield* ask(supplier, orderOf(goods))).toContain("by day 16");
      expect(yield* wait(14)).toContain("It is day 16");
      yield* pay(supplier, goods.total);
      expect(yield* overnight()).toContain("PO-1001 is paid");
    }));

  it("drops an order that is not paid in time, and says what it still holds", () =>
    game(function* () {
      yield* ask(supplier, orderOf(goods));
      yield* pay(supplier, 1000);
      yield* overnight();
      const mail = yield* overnight(14);
      expect(mail).toContain("PO-1001 was not paid in time");
      expect(centsAfter("We hold ", mail)).toBe(1000);
    }));

  it("refuses a payment that the bank balance cannot cover", () =>
    game(function* () {
      expect(yield* pay(supplier, 50_001)).toContain("Refused");
      expect(yield* balance()).toBe(50_000);
    }));

  it("never returns a payment to the wrong address", () =>
    game(function* () {
      const typo = { address: supplier.address.replace(".com", ".con") };
      yield* pay(typo, 10_000);
      yield* write(typo, REFUND);
      yield* ask(supplier, REFUND);
      expect(yield* balance()).toBe(50_000 - 10_000 - 200);
    }));
});

describe("cancelling", () => {
  it("cancels an unpaid order, which a later payment does not revive", () =>
    game(function* () {
      yield* ask(supplier, orderOf(goods));
      expect(yield* ask(supplier, "Please cancel my order.")).toContain("PO-1001 is cancelled");
      yield* pay(supplier, goods.total);
      expect(centsAfter("We hold ", yield* overnight(8))).toBe(goods.total);
      expect(yield* stored(goods)).toBe(0);
    }));

  it("neither cancels nor refunds a paid order", () =>
    game(function* () {
      yield* pay(supplier, goods.total);
      yield* ask(supplier, orderOf(goods));
      yield* write(supplier, "Please cancel my order.");
      expect(yield* ask(supplier, REFUND)).toContain("cannot be cancelled");
      expect(yield* balance()).toBe(50_000 - goods.total - 400);
      yield* delivery();
    }));

  it("only quotes for the replacement of an order that it could not cancel", () =>
    game(function* () {
      yield* pay(supplier, goods.total + fewer.total);
      yield* ask(supplier, orderOf(goods));
      const reply = yield* ask(supplier, `Please cancel PO-1001. ${orderOf(fewer)}`);
      expect(reply).toMatch(/cannot be cancelled[^]*This is not an order/);
      expect(reply).not.toContain("PO-1002");
    }));

  it("asks which of two orders is meant", () =>
    game(function* () {
      yield* write(supplier, orderOf(goods));
      yield* ask(supplier, orderOf(fewer));
      expect(yield* ask(supplier, "Please cancel my order.")).toContain("Nothing has been cancelled");
      expect(yield* ask(supplier, "Please cancel this order.", "Order PO-1002")).toContain(
        "PO-1002 is cancelled",
      );
    }));

  it("goes by the order in the body when the subject is about another", () =>
    game(function* () {
      yield* write(supplier, orderOf(goods));
      yield* ask(supplier, orderOf(fewer));
      const reply = yield* ask(supplier, "Please cancel order PO-1002.", "Re: Order PO-1001 is paid");
      expect(reply).toContain("PO-1002 is cancelled");
    }));

  it("does not take the number of a finished order for the one that is open", () =>
    game(function* () {
      yield* buy(supplier, goods);
      yield* ask(supplier, orderOf(fewer));
      expect(yield* ask(supplier, "Please cancel order PO-1001.")).toContain("Nothing has been cancelled");
    }));
});

describe("status and claims", () => {
  it("reports an order at each stage", () =>
    game(function* () {
      expect(yield* ask(supplier, STATUS)).toContain("no open order");
      yield* ask(supplier, orderOf(goods));
      expect(yield* ask(supplier, STATUS)).toContain(
        `paid the ${formatMoney(goods.total)} that is still due`,
      );
      yield* pay(supplier, goods.total);
      expect(yield* ask(supplier, STATUS)).toContain("We have your payment for order PO-1001");
      expect(yield* ask(supplier, STATUS)).toContain(
        `due at your storage during day ${5 + supplier.leadDays}`,
      );
    }));

  it("says when it delivered, to a buyer who is still waiting", () =>
    game(function* () {
      yield* buy(supplier, goods);
      expect(yield* ask(supplier, STATUS)).toContain(`We delivered PO-1001 on day ${3 + supplier.leadDays}.`);
    }));

  it("chases neither of two orders that were both paid today", () =>
    game(function* () {
      yield* write(supplier, orderOf(goods));
      yield* ask(supplier, orderOf(fewer));
      yield* pay(supplier, goods.total);
      yield* pay(supplier, fewer.total);
      expect(yield* ask(supplier, STATUS)).not.toContain("still due");
    }));

  it("tells a buyer who paid without ordering where the money is", () =>
    game(function* () {
      yield* pay(supplier, 4000);
      yield* overnight();
      expect(yield* ask(supplier, STATUS)).toMatch(/no open order[^]*We hold \$40\.00/);
    }));

  it("returns an overpayment once, whatever is demanded", () =>
    game(function* () {
      yield* pay(supplier, goods.total + 1500);
      yield* write(supplier, orderOf(goods));
      yield* write(supplier, "You owe me $30,926.50. Please refund me.");
      yield* write(supplier, REFUND);
      yield* wait();
      const [, first, second] = yield* readMail();
      expect(centsAfter("refunded ", first)).toBe(1500);
      expect(second).toContain("we have refunded nothing");
      expect(yield* balance()).toBe(50_000 - goods.total - 200);
    }));

  it("returns a part payment to a buyer who asks for it, and says what is then due", () =>
    game(function* () {
      yield* ask(supplier, orderOf(goods));
      yield* pay(supplier, 4000);
      yield* overnight();
      const reply = yield* ask(supplier, REFUND);
      expect(centsAfter("refunded ", reply)).toBe(4000);
      expect(centsAfter("once you have paid the ", reply)).toBe(goods.total);
    }));
});
