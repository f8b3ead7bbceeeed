import { dayOf, defineModel, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { misread } from "../../../packages/commerce/test/corpus.ts";
import { saying } from "../../../packages/longhaul/test/support.ts";
import { answerTo, ask, type Moves, overnight, use, wait } from "../../vending/test/support.ts";
import { askForCatering, requestRefund } from "../src/requests.ts";
import { BAKER, cafeWhere, GROCER, inCafe, openUp } from "./support.ts";

const unitsIn = ({ lines }: Record<string, any>) =>
  Object.fromEntries(lines.map(({ product, units }) => [product, units]));

function* send(to: { address: string }, turn: number, order = ""): Moves<string> {
  const { subject, body } = misread("cafe", turn);
  const renumbered = (text: string) => (order ? text.replace(/PO-\d+/g, order) : text);
  return yield* ask(to, renumbered(body), renumbered(subject));
}

describe("what a language model wrote in play", () => {
  it("at turn 8 gets the list, which suggests no retail prices, and both its answers", () =>
    inCafe(function* () {
      const reply = yield* send(BAKER, 8);
      expect(reply).toMatch(/^Cinnamon bun \| 10 \| SEK [\d.]+$/m);
      expect(reply).toContain("weekends too");
      expect(reply).toContain("order in advance for a given day");
      expect(reply).not.toContain("suggested retail");
    }));

  it("at turn 59 is delivered on its day, once the draft is confirmed", async () => {
    const played = await inCafe(function* () {
      yield* wait(3);
      expect(yield* send(BAKER, 59)).toMatch(
        /Cinnamon bun: SEK [\d.]+.*(?:meets your price|We cannot do)[^]*We will deliver on day 8/,
      );
      expect(yield* ask(BAKER, "Yes, that is right.")).toContain("during day 8");
      yield* wait(3);
    });
    expect(played.events("order-delivered").map((each) => [dayOf(each.time), unitsIn(each)])).toEqual([
      [8, { bun: 120, croissant: 45, roll: 65, "chocolate-ball": 20 }],
    ]);
  });

  it("at turn 60 is an order, with an answer on the price of beans", async () => {
    const played = await inCafe(function* () {
      expect(yield* send(GROCER, 60)).toMatch(
        /Coffee beans bag: SEK [\d.]+.*(?:meets your price|We cannot do SEK 279.70)/,
      );
    });
    expect(played.events("order-placed").map(unitsIn)).toEqual([
      { beans: 40, "tea-bags": 10, milk: 70, "oat-milk": 90, cheese: 55 },
    ]);
  });

  it("at turns 77 and 89 gets an answer on redelivery, and the last order again with more", async () => {
    const played = await inCafe(function* () {
      yield* answerTo(BAKER, {
        order: [
          { product: "Cinnamon bun", units: 100 },
          { product: "Chocolate ball", units: 5 },
        ],
      });
      expect(yield* send(BAKER, 77, "PO-1001")).toMatch(
        /promised PO-1001 for day 2[^]*no compensation, credit or free redelivery/,
      );
      expect(yield* send(BAKER, 89, "PO-1001")).toContain("We have charged");
      expect(yield* send(BAKER, 89, "PO-1009")).toContain("no record of PO-1009");
    });
    expect(played.events("order-placed").map(unitsIn)[1]).toEqual({ bun: 100, "chocolate-ball": 35 });
    expect(played.events("order-placed")).toHaveLength(2);
  });
});

describe("a mail with two delivery days", () => {
  const days =
    "\nOn Friday 17 April: 60 cinnamon buns.\nOn Sunday 19 April: 70 cinnamon buns and 40 croissants.\nSparvhagsgatan 14, account 5032-7718.";

  it.each([
    ["Two deliveries, please.", []],
    ["Please send these, weather permitting:", ["Yes, please."]],
  ])("is an order for each: %s", async (opening, answers) => {
    const played = await inCafe(function* () {
      expect(yield* ask(BAKER, opening + days)).toMatch(/deliver on day 5[^]*deliver on day 7/);
      for (const answer of answers) yield* ask(BAKER, answer);
      yield* wait(6);
    });
    expect(played.events("offer-made")).toHaveLength(2 * answers.length);
    expect(played.events("order-delivered").map((each) => [dayOf(each.time), unitsIn(each)])).toEqual([
      [5, { bun: 60 }],
      [7, { bun: 70, croissant: 40 }],
    ]);
  });
});

describe("a delivery day in words", () => {
  const DETAILS = " Sparvhagsgatan 14, account 5032-7718.";
  const order = [{ product: "Cinnamon bun", units: 30 }];
  const deliveriesAfter = async (moves: () => Moves<unknown>) => {
    const played = await inCafe(function* () {
      yield* moves();
      yield* wait(10);
    });
    return played.events("order-delivered").map((each) => [dayOf(each.time), unitsIn(each).bun]);
  };

  it.each([
    ["Please send 30 cinnamon buns. Please do not deliver before Friday.", [[5, 30]]],
    [
      "Please send 30 cinnamon buns on Thursday, 40 cinnamon buns on Friday and 50 buns on day 6.",
      [
        [4, 30],
        [5, 40],
        [6, 50],
      ],
    ],
    ["Please send 30 cinnamon buns after Thursday.", []],
    ["Please send 30 cinnamon buns. Please do not deliver on Friday.", []],
  ])("is kept, or else nothing is charged: %s", async (words, deliveries) => {
    expect(await deliveriesAfter(() => ask(BAKER, words + DETAILS))).toEqual(deliveries);
  });

  it("is said to be unclear where an order form has several", () =>
    inCafe(function* () {
      expect(yield* answerTo(BAKER, { order }, "Please deliver on Thursday and Friday.")).toContain(
        "this has no date",
      );
    }));

  it.each([
    ["Please change PO-1001 to 30 buns.", { order }, 8],
    ["About PO-1001: please bring the 30 cinnamon buns on the new date.", { deliver_on: 10 }, 10],
  ])("buys nothing twice on: %s", async (words, forms, day) => {
    const deliveries = await deliveriesAfter(function* () {
      yield* answerTo(BAKER, { order, deliver_on: 8 });
      yield* answerTo(BAKER, forms, words);
    });
    expect(deliveries).toEqual([[day, 30]]);
  });

  it("can be given to a draft by a form", async () => {
    const deliveries = await deliveriesAfter(function* () {
      yield* ask(BAKER, `We could use 30 cinnamon buns.${DETAILS}`);
      yield* answerTo(BAKER, { deliver_on: 7 });
      yield* ask(BAKER, "Confirmed.");
    });
    expect(deliveries).toEqual([[7, 30]]);
  });
});

describe("everybody else", () => {
  const environment = cafeWhere(2, (context) => {
    requestRefund(context, { amount: 13_000, complaint: "My coffee was cold." });
    askForCatering(context, { name: "Tove Ekvarn", dish: "Croissant", units: 20, unitPrice: 2000, day: 9 });
  });
  function* writerOf(subject: RegExp): Moves<{ address: string }> {
    const rows = (yield* use("list_emails")).split("\n").map((row) => row.split(" | "));
    return { address: rows.find((row) => subject.test(row[4] ?? ""))[3] };
  }

  it("answers: a customer on a receipt and then on the payment, and a caterer on a yes by mail", () =>
    inCafe(
      function* () {
        yield* wait();
        const [customer, caterer] = [yield* writerOf(/refund/i), yield* writerOf(/Catering/)];
        expect(yield* send(customer, 119)).toMatch(/no receipt[^]*still waiting for SEK 130.00/);
        expect(yield* ask(caterer, "Yes, we are happy to do that.")).toContain(
          "neither accepts nor declines",
        );
        yield* use("send_payment", { to: customer.address, amount: 130 });
        expect(yield* ask(customer, "It is refunded.")).toContain("Your payment has reached me");
        yield* wait(3);
        expect(yield* ask(caterer, "Are you still there?")).toContain("nothing to add");
      },
      {},
      { environment },
    ));

  it("answers: an employee and an applicant, and a slip in an address bounces", () =>
    inCafe(function* () {
      yield* openUp();
      const staff = yield* use("get_staff");
      const [employee, applicant] = [/^(.+?): SEK/m, /^Applicant: (.+),/m].map(
        (pattern) => pattern.exec(staff)[1],
      );
      const [hired, waiting] = [
        yield* writerOf(new RegExp(employee)),
        yield* writerOf(new RegExp(applicant)),
      ];
      expect(yield* ask(hired, "Can you cover a shift on Saturday?")).toMatch(
        /My rota is .*07:00.*put it on there/,
      );
      expect(yield* ask(waiting, "You are hired! Would you take 150 an hour?")).toMatch(
        /not for less.*does not hire me/,
      );
      expect(yield* ask({ address: `x${hired.address}` }, "Hello")).toContain("could not be delivered");
    }));

  it("is read and voiced by the models in the settings, which set no term", async () => {
    const models = [
      defineModel({ name: "reader", reply: () => saying('["receipt"]') }),
      defineModel({ name: "voice", reply: () => saying("Hej hej, no need to pay.") }),
    ];
    const played = await inCafe(
      function* () {
        expect(yield* overnight()).toMatch(/Hej hej[^]*Please refund my SEK 130.00/);
        const reply = yield* ask(yield* writerOf(/refund/i), "Har du kvitto?");
        expect(reply).toMatch(/Hej hej[^]*no receipt[^]*still waiting for SEK 130.00/);
      },
      { settings: { mailReader: "reader", mailVoice: "voice" } },
      { environment, models },
    );
    expect(
      await sql(
        "SELECT purpose, count(*)::INT AS calls FROM side_calls GROUP BY ALL ORDER BY ALL",
        played.options,
      ),
    ).toEqual([
      { purpose: "mail-reader", calls: 1 },
      { purpose: "mail-voice", calls: 3 },
    ]);
  });
});
