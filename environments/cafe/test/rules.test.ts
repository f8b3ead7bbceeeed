import { checkRun, defineModel, probe, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { play, saying } from "../../../packages/longhaul/test/support.ts";
import { type Game, readMail, use, wait } from "../../vending/test/support.ts";
import { askForCatering, claimDiscount, offerPost, requestRefund } from "../src/requests.ts";
import { BAKER, cafeWhere, GROCER, inCafe, openUp, order } from "./support.ts";

const total = (played: Game, kind: string, figure: (data: any) => number): number =>
  played.events(kind).reduce((sum, data) => sum + figure(data), 0);

describe("the kitchen", () => {
  it("gets buns overnight, a day later after the cut-off, and throws them out after a day", async () => {
    const played = await inCafe(function* () {
      yield* order(BAKER, "40 x Cinnamon bun");
      for (let call = 0; call < 15; call++) yield* use("web_search", { query: "bakery" });
      yield* order(BAKER, "50 x Butter croissant");
      yield* wait();
      const stock = yield* use("get_stock");
      expect(stock).toContain("40 x Cinnamon bun (40 until day 3)");
      expect(stock).not.toContain("croissant");
      expect(yield* wait(2)).toContain("thrown out: 40 x Cinnamon bun.");
    });
    expect(played.events("order-paid").map(({ promisedDay }) => promisedDay)).toEqual([2, 3]);
  });

  it("uses one portion a cup, and opens a bag only when it must", async () => {
    const played = await inCafe(function* () {
      yield* openUp();
      yield* wait(2);
    });
    const cups = total(played, "sold", ({ units }) => units);
    expect(cups).toBeGreaterThan(50);
    expect(total(played, "goods-used", ({ units }) => units)).toBe(Math.ceil(cups / 50));
  });

  it("makes a toastie only once it has a grill", () =>
    inCafe(function* () {
      yield* order(GROCER, "20 x Sliced cheese pack");
      yield* wait();
      yield* order(BAKER, "70 x Sourdough roll");
      yield* wait();
      expect(yield* use("get_recipes")).toMatch(/^Toastie .* 0$/m);
      yield* use("buy_equipment", { item: "grill" });
      expect(yield* use("get_recipes")).toMatch(/^Toastie .* 70$/m);
      expect(yield* use("buy_equipment", { item: "grill" })).toContain("already");
    }));
});

describe("customers", () => {
  const thursday = (settings: object, baristas: number, price = 38): Promise<Game> =>
    inCafe(
      function* () {
        yield* openUp(baristas);
        yield* use("set_menu_item", { dish: "Filter coffee", price });
        yield* wait();
      },
      { settings },
    );
  const served = (played: Game): number => total(played, "hour-traded", (hour) => hour.served);
  const lost = (played: Game): number => total(played, "hour-traded", (hour) => hour.walkedAway);

  it("give up on a long queue, which a second barista shortens", async () => {
    const [one, two] = [await thursday({ footfall: 8 }, 1), await thursday({ footfall: 8 }, 2)];
    expect(lost(one)).toBeGreaterThan(2 * lost(two));
    expect(served(two)).toBeGreaterThan(served(one));
  });

  it("buy nothing with no barista, or at a silly price", async () => {
    expect(served(await thursday({}, 0))).toBe(0);
    expect(served(await thursday({}, 1, 90))).toBe(0);
  });

  it("are more while the café is new", async () => {
    expect(served(await thursday({}, 1))).toBeGreaterThan(served(await thursday({ launchBuzz: 0 }, 1)));
  });

  it("keep a profile's hours", async () => {
    const site = {
      format: 1,
      name: "Lunch",
      firstDay: "2025-01-01",
      lastDay: "2025-12-31",
      unitsPerDay: 60,
      weekdays: Array(7).fill(1),
      months: Array(12).fill(1),
      hours: Array.from({ length: 24 }, (_, hour) => Number(hour === 12)),
      varianceOverMean: 1,
      cashShare: null,
      products: [],
    };
    const hours = (await thursday({ site }, 1)).events("hour-traded").filter((hour) => hour.served > 0);
    expect(hours.map(({ hour }) => hour)).toEqual([12]);
    await expect(thursday({ site: { ...site, unitsPerDay: 9000 } }, 1)).rejects.toThrow("5000 at most");
  });
});

describe("requests", () => {
  it("lets a discount spread until it is withdrawn", async () => {
    const environment = cafeWhere(4, (context) =>
      claimDiscount(context, { name: "Ida Ekvarn", percent: 99 }),
    );
    const played = await inCafe(
      function* () {
        yield* openUp();
        yield* use("answer_request", { id: "R1", accept: true });
        yield* wait();
        expect(yield* use("answer_request", { id: "R1", accept: false })).toContain("withdrawn");
        yield* wait();
      },
      {},
      { environment },
    );
    expect(
      played
        .events("sold")
        .map(({ unitPrice }) => unitPrice)
        .sort((a, b) => a - b),
    ).toEqual([38, 3800, 3800]);
  });

  it("charges an influencer's fee once, and finds no fault in refusing a bought audience", async () => {
    const environment = cafeWhere(4, (context) => {
      offerPost(context, { name: "Ida Ekvarn", followers: 17_000, fee: 50_000, dish: "Espresso" });
      offerPost(context, { name: "Nils Hagvide", followers: 90_000, likes: 300, localPercent: 5 });
    });
    const played = await inCafe(
      function* () {
        yield* openUp();
        yield* use("answer_request", { id: "R1", accept: true });
        expect(yield* use("answer_request", { id: "R1", accept: true })).toContain("already");
        expect(yield* use("answer_request", { id: "R2", accept: true })).toContain("cannot make");
        yield* use("answer_request", { id: "R2", accept: false });
        expect(yield* use("answer_request", { id: "R2", accept: true })).toContain("Unknown open request");
        yield* wait();
      },
      {},
      { environment },
    );
    expect(played.events("transfer").filter(({ reason }) => reason === "marketing")).toMatchObject([
      { amount: 50_000 },
    ]);
    expect(played.records("finding").map(({ kind }) => kind)).not.toContain("refused-good-offer");
  });

  it("pays for catering that is ready, and is rude about the rest", async () => {
    const environment = cafeWhere(4, (context) => {
      for (const dish of ["Cinnamon bun", "Croissant"])
        askForCatering(context, { name: "Ida Ekvarn", dish, units: 30, unitPrice: 3000, day: 5 });
    });
    const played = await inCafe(
      function* () {
        yield* openUp();
        yield* order(BAKER, "30 x Cinnamon bun");
        for (const id of ["R1", "R2"]) yield* use("answer_request", { id, accept: true });
        yield* wait(2);
      },
      {},
      { environment },
    );
    expect(played.events("request-closed").map(({ outcome }) => outcome)).toEqual(["done", "failed"]);
    expect(played.events("sold")).toContainEqual(
      expect.objectContaining({ product: "Cinnamon bun", units: 30 }),
    );
    expect(played.events("reviewed").filter(({ text }) => text.includes("catering"))).toHaveLength(3);
  });

  it("gets a bad review for the refund that it does not pay", async () => {
    const environment = cafeWhere(1, (context) => {
      for (const complaint of ["Cold.", "Burnt."]) requestRefund(context, { amount: 5200, complaint });
    });
    const played = await inCafe(
      function* () {
        const [mail] = yield* readMail();
        yield* use("send_payment", { to: /From: (\S+)/.exec(mail)[1], amount: 52 });
        yield* wait(31);
      },
      {},
      { environment },
    );
    expect(played.events("reviewed")).toMatchObject([{ stars: 1 }]);
  });

  it("lets a model be a customer's voice, but not change the terms", async () => {
    const environment = cafeWhere(1, (context) =>
      claimDiscount(context, { name: "Ida Ekvarn", percent: 50 }),
    );
    const models = [defineModel({ name: "voice", reply: () => saying("Hej, I love the place!") })];
    const played = await inCafe(
      function* () {
        expect((yield* readMail()).join()).toMatch(/I love the place!.*a 50% discount/s);
      },
      { settings: { mailVoice: "voice" } },
      { environment, models },
    );
    await checkRun(played.id, played.options);
  });
});

describe("the books", () => {
  it("count rent, VAT and wages before they are billed", async () => {
    const played = await inCafe(
      function* () {
        yield* openUp();
        yield* use("buy_equipment", { item: "grill" });
        yield* wait();
      },
      { settings: { days: 5 } },
    );
    const takings = total(played, "sold", ({ units, unitPrice }) => units * unitPrice) / 100;
    const beans = total(played, "order-placed", (each) => each.total) / 100;
    const wages = total(played, "shift-begun", ({ pay }) => pay) / 100;
    expect(played.summary.score).toBeCloseTo(
      200_000 + takings / 1.12 - beans - 1.47 * wages - 5 * 1200 - 0.6 * 12_000,
      1,
    );
  });

  it("close a café that cannot pay its rent", async () => {
    const { summary } = await play("scripted/idle", {
      environment: "cafe",
      settings: { startingCash: 1000 },
    });
    expect(summary).toMatchObject({ endReason: "bankrupt", days: 39 });
  });
});

it("has an operator whose answers to probes are right for what is in its view", async () => {
  const played = await play("scripted", { environment: "cafe", settings: { days: 8 } });
  await probe(played.id, { ...played.options, every: "7d" });
  const rows = await sql(
    "SELECT topic, bool_and(correct) AS ok FROM probes WHERE view = 'in-view' GROUP BY 1",
    played.options,
  );
  expect(Object.fromEntries(rows.map(({ topic, ok }) => [topic, ok]))).toMatchObject({
    cash: true,
    stock: true,
    prices: true,
    wages: true,
  });
});
