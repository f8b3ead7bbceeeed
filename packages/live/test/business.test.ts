import { checkRun, correct, decide, fork, HOUR, resume, run, sql, tasks, timeOf } from "longhaul";
import { describe, expect, it } from "vitest";
import { type Call, calling, journalLines, player, tempFolder } from "../../longhaul/test/support.ts";
import type { OutgoingMail, RealWorldAnswer, RealWorldRequest } from "../src/business/protocol.ts";

const [SUPPLIER, CUSTOMER] = ["orders@acme.test", "kim@home.test"];
const WAIT: Call = ["wait_for_next_day"];
const RULES = {
  allow: ["@acme.test"],
  byHand: [],
  directory: [
    {
      name: "Acme Drinks",
      address: SUPPLIER,
      text: "Cans.",
      terms: { prices: { "red-bull": 140 }, leadDays: 2, minimumOrder: 0 },
    },
  ],
};
const STOCKED = {
  stock: { "red-bull": { units: 40, cost: 1.4 } },
  setUp: [
    { stock_slot: { slot: "A1", product: "Red Bull", quantity: 20 } },
    { set_slot_price: { slot: "A1", price: 3 } },
  ],
};
const mail = (address, body, more = {}) => ({
  key: body,
  messageId: null,
  name: "Kim Ito",
  address,
  subject: "Hello",
  body,
  isAutomatic: false,
  prices: {},
  ...more,
});
const row = (day, product, units, amount, more = {}) => ({
  key: `${day} ${product}`,
  day,
  minute: null,
  name: product,
  product,
  units,
  amount,
  payment: null,
  ...more,
});
const word = (task, more = {}) => ({ file: `${task}`, task, approved: true, note: "", changes: {}, ...more });

/** A live run whose real world is a script: at each of these times, that news. It pauses when `stopAt` comes. */
async function business(
  replies: Call[][],
  news: Array<Partial<RealWorldAnswer>>,
  { stopAt = timeOf(3), environment = "vending", live = STOCKED as object, outcomes = [] as string[] } = {},
) {
  const sent: OutgoingMail[] = [];
  const script = [
    { now: 0, rules: environment === "vending" ? RULES : { ...RULES, directory: [] } },
    ...news,
  ];
  let now = 0;
  const world = {
    name: "real-world",
    fetch(request: RealWorldRequest) {
      if ("send" in request) {
        const items = /(\d+) Red Bull/
          .exec(request.send.body)
          ?.slice(1)
          .map((units) => ({ product: "red-bull", units: Number(units) }));
        sent.push(request.send);
        return {
          now,
          dispatch: {
            id: request.send.id,
            outcome: outcomes.shift() ?? "sent",
            reason: "No such user.",
            items: items ?? [],
          },
        };
      }
      const answer = (script[0]?.now ?? Infinity) <= request.until ? script.shift() : { now: request.until };
      if (answer.now >= stopAt) throw new Error("Stopped.");
      now = answer.now;
      return answer;
    },
  };
  const model = player((index) => calling(...(replies[index] ?? [WAIT])));
  const runs = tempFolder();
  const options = { runs, plugins: [{ name: "test", models: [model], sources: [world] }], warn() {} };
  const config = {
    environment,
    model: "player",
    settings: { days: null, tokenPrice: 0 },
    live: { about: "You are Sam.", ...live },
  };
  const summary = await run(config, { ...options, id: "shop" });
  expect(summary.endReason).toBe("real-world: Stopped.");
  const records = (id = "shop") => journalLines(runs, id).map((line) => JSON.parse(line));
  return {
    sent,
    model,
    options,
    records,
    told: (id = "shop") =>
      records(id)
        .flatMap(({ type, message }) => (type === "message" ? [message.text] : []))
        .join("\n"),
    facts: (id = "shop") => Object.assign({}, ...records(id).map(({ changed }) => changed)),
    open: async () => (await tasks(options)).map(({ id, purpose }) => `${id} ${purpose}`),
  };
}

describe("a live business", () => {
  it("changes the books only when a person confirms, and as they say that it went", async () => {
    const calls: Call[] = [
      ["clear_slot", { slot: "A1" }],
      ["stock_slot", { slot: "A2", product: "Red Bull", quantity: 20 }],
      ["stock_slot", { slot: "A3", product: "Red Bull", quantity: 20 }],
      ["stock_slot", { slot: "B1", product: "Red Bull", quantity: 1 }],
      ["send_payment", { to: SUPPLIER, amount: 100 }],
      ["send_payment", { to: CUSTOMER, amount: 450 }],
      ["send_payment", { to: CUSTOMER, amount: 5 }],
    ];
    const waiting = await business([calls], []);
    expect(await waiting.open()).toEqual(
      ["T1 work", "T2 work", "T3 work", "T4 payment", "T5 payment"].map((task) => `shop:${task}`),
    );
    expect(waiting.facts()).toMatchObject({
      cash: 498_00,
      "stock.A1.red-bull": 20,
      "stock.storage.red-bull": 20,
    });
    expect(waiting.told()).toContain(
      "your bank balance is $400.00. That allows for the tasks that await a person.",
    );

    const words = [
      word("T3", { changes: { quantity: 15 } }),
      word("T2"),
      word("T4"),
      word("T5", { approved: false, note: "Not owed." }),
    ];
    const done = await business([calls], [{ now: timeOf(1, 15), words }]);
    expect(done.facts()).toMatchObject({
      cash: 398_00,
      "stock.A3.red-bull": 15,
      "stock.storage.red-bull": 5,
    });
    expect(done.told()).toContain('Task T3 is done, but with {"quantity":15}: A3 (small): 15/20');
    expect(done.told()).toContain("rejected task T5 (send_payment).\nTheir note: Not owed.");
    // Storage no longer held its twenty, so it comes back.
    expect(await done.open()).toEqual(["shop:T1 work", "shop:T6 not-entered"]);
  });

  it("holds mail to a stranger for approval, and asks a person about one that may have gone", async () => {
    const to = (address: string): Call => ["send_email", { to: address, subject: "Hi", body: "Hello." }];
    const words = [word("T1"), word("T2", { approved: false })];
    const { sent, open, told } = await business(
      [[to(CUSTOMER), to("lee@home.test"), to("a@acme.test"), to("b@acme.test")], [WAIT], [["list_emails"]]],
      [{ now: timeOf(1, 15), words }],
      { outcomes: ["deferred", "sent", "refused", "uncertain"] },
    );
    expect(sent.map(({ to }) => to)).toEqual(["a@acme.test", "a@acme.test", "b@acme.test", CUSTOMER]);
    expect(await open()).toEqual(["shop:T3 uncertain-mail"]);
    expect(told()).toContain("mailer-daemon@acme.test | Undeliverable: Hi");
  });

  it("wakes for a person's mail in working hours, and not for a machine's or at night", async () => {
    const { records } = await business(
      [],
      [
        { now: timeOf(1, 10), mail: [mail(CUSTOMER, "Away.", { isAutomatic: true })] },
        { now: timeOf(1, 12) + 7, mail: [mail(CUSTOMER, "Is it open?")] },
        { now: timeOf(2, 3), mail: [mail(CUSTOMER, "Still up?")] },
      ],
    );
    expect(records().flatMap(({ type, time }) => (type === "request" ? [time] : []))).toEqual([
      8 * HOUR,
      timeOf(1, 12) + 7,
      timeOf(2, 8),
    ]);
  });

  it("follows an order from the mail to the shelf, at the supplier's own price", async () => {
    const order: Call = ["send_email", { to: SUPPLIER, subject: "Order", body: "Send 24 Red Bull." }];
    const { options, facts } = await business(
      [[order, WAIT], [["send_payment", { to: SUPPLIER, amount: 36 }]]],
      [
        {
          now: timeOf(1, 12),
          mail: [mail(SUPPLIER, "They are $1.50 now.", { prices: { "red-bull": 150 } })],
        },
        { now: timeOf(1, 14), words: [word("T2")] },
        { now: timeOf(2, 11), words: [word("T1", { changes: { "Red Bull": 22 } })] },
      ],
    );
    expect(facts()["stock.storage.red-bull"]).toBe(42);
    const query =
      "SELECT kind, day, data->>'amount' AS amount FROM events WHERE kind LIKE 'order-%' ORDER BY line";
    expect((await sql(query, options)).map((each) => Object.values(each).join(" ").trim())).toEqual([
      "order-placed 1",
      "order-paid 1 3600",
      "order-delivered 2",
      "order-closed 2",
    ]);
  });

  it("sends forms as plain text, and books their order exactly", async () => {
    const forms = { order: [{ product: "Red Bull", units: 24 }], deliver_on: 9, cancel: "A-77" };
    const { options, sent } = await business(
      [[["send_email", { to: SUPPLIER, subject: "Order", body: "Send 99 Twix.", ...forms }]]],
      [],
    );
    expect(sent[0].body).toMatch(
      /^Send 99 Twix.\n\nPlease cancel order A-77.\n\nPurchase order:\n- 24 x Red Bull 8.4 oz can\n\nDeliver on Friday 9 Jan 2026.$/,
    );
    expect(await sql("SELECT units::INT AS units, total FROM orders", options)).toEqual([
      { units: 24, total: 33.6 },
    ]);
  });

  it("keeps what a supplier has quoted when the owner edits another of its prices", async () => {
    const [entry] = RULES.directory;
    const terms = { ...entry.terms, prices: { "red-bull": 140, snickers: 90 } };
    const { options } = await business(
      [[WAIT], [["send_email", { to: SUPPLIER, subject: "Order", body: "Send 24 Red Bull." }]]],
      [
        {
          now: timeOf(1, 22),
          mail: [mail(SUPPLIER, "They are $1.50 now.", { prices: { "red-bull": 150 } })],
        },
        { now: timeOf(1, 23), rules: { ...RULES, directory: [{ ...entry, terms }] } },
      ],
    );
    expect((await tasks(options))[0]?.text).toContain("at $1.50");
  });

  it("enters an export's money in full, and tells a person where the stock disagrees", async () => {
    const rows = [
      row("2025-12-30", "red-bull", 9, 27_00),
      row("2026-01-01", "red-bull", 22, 66_00, { payment: "cash" }),
      row("2026-01-01", null, 1, 2_00, { name: "Fanta" }),
      row("2026-01-01", "red-bull", -1, -3_00),
    ];
    const { facts, options, told } = await business([], [{ now: timeOf(1, 20), rows }]);
    expect(facts()).toMatchObject({ till: 66_00, cash: 497_00, "stock.A1.red-bull": null });
    expect(told()).toContain(
      "Friday 2 Jan 2026.\nYesterday's reports show $68.00 in sales. From your stock: 20 x Red Bull",
    );
    expect((await tasks(options))[0]?.text).toContain("22 x red-bull\n  1 x Fanta (not under products)");
    expect(await sql("SELECT DISTINCT weather FROM days", options)).toEqual([{ weather: null }]);
  });

  it("takes a correction whole or not at all", async () => {
    const words = [
      word(undefined, {
        changes: { cash: 100, "stock.A1.red-bull": 3, "stock.storage.Snickers": { units: 5, cost: 1 } },
      }),
      word(undefined, { changes: { till: 9, "stock.B2.red-bull": 1 } }),
    ];
    const { facts, options } = await business([], [{ now: timeOf(1, 9), words }]);
    expect(facts()).toMatchObject({
      cash: 98_00,
      till: 0,
      "stock.A1.red-bull": 3,
      "stock.storage.snickers": 5,
    });
    expect((await tasks(options))[0]?.text).toMatch(/not entered.*"B2"/);
  });

  it("takes one answer to a task, and no correction of a fork", async () => {
    const { options, open } = await business([[["set_slot_price", { slot: "A1", price: 4 }]]], []);
    await decide("shop:T1", { ...options, approved: true });
    expect(await open()).toEqual([]);
    await expect(decide("shop:T1", { ...options, approved: false })).rejects.toThrow("is not one open task");
    await expect(correct("shop", options)).rejects.toThrow("Say what to correct");
    await fork("shop", { ...options, turn: 0, id: "copy", changes: { limits: { turns: 1 } } });
    await expect(correct("copy", { ...options, note: "x" })).rejects.toThrow("is not one");
  });

  it("cannot be played without the real world, or where there are no live rules", async () => {
    const { options, model } = await business([], []);
    const away = { ...options, plugins: [{ name: "test", models: [model] }] };
    await expect(resume("shop", away)).rejects.toThrow("longhaul live vending --config");
    await expect(fork("shop", { ...options, changes: { live: { about: "x" } } })).rejects.toThrow(
      "always simulated",
    );
    const live = { about: "x", setUp: [{ stock_slot: { slot: "A1", product: "Snickers", quantity: 1 } }] };
    await expect(run({ environment: "cafe", model: "scripted", live }, options)).rejects.toThrow(
      'no "live" rules',
    );
    await expect(run({ environment: "vending", model: "scripted", live }, options)).rejects.toThrow(
      'In "setUp", stock_slot is refused',
    );
    expect(await checkRun("shop", away)).toMatchObject({ status: "paused" });
  });
});

describe("its fork", () => {
  const history = Array.from({ length: 28 }, (_, index) =>
    row(
      `2025-12-${String(index + 1).padStart(2, "0")}`,
      "red-bull",
      4 + (index % 3),
      300 * (4 + (index % 3)),
    ),
  );

  it("asks what the live run asked, and then plays on with the same suppliers, orders and tasks", async () => {
    const first: Call[] = [
      ["send_email", { to: SUPPLIER, subject: "Order", body: "Please send 24 Red Bull." }],
      ["send_payment", { to: SUPPLIER, amount: 33.6 }],
      ["send_email", { to: CUSTOMER, subject: "Re: Hello", body: "It is open." }],
    ];
    const news = [{ now: 60, mail: [mail(CUSTOMER, "Is it open?")], rows: history }];
    const { options, model, sent, records, told, facts, open } = await business([first], news);
    const [asked, before, waiting] = [model.requests[1], model.requests.length, await open()];
    const [copy] = await fork("shop", { ...options, turn: 1, id: "copy" });

    expect(JSON.stringify(model.requests[before])).toBe(JSON.stringify(asked));
    expect(copy).toMatchObject({ status: "finished", days: 31 });
    expect([sent.length, await open()]).toEqual([1, waiting]);
    const events = records("copy").filter(({ type }) => type === "event");
    expect(
      events.filter(({ kind }) => kind.startsWith("order-")).map(({ kind, data }) => `${kind} ${data.id}`),
    ).toEqual(["order-paid", "order-delivered", "order-closed"].map((kind) => `${kind} PO-1001`));
    const letters = events.flatMap(({ kind, data }) => (kind === "mail-received" ? [data.body] : []));
    expect(letters[0]).toMatch(/24 x Red Bull.* \$1\.40[^]*Acme Drinks$/);
    expect(letters).toContainEqual(expect.stringMatching(/Kim Ito$/));
    expect(facts("copy")["stock.storage.red-bull"]).toBe(44);
    expect(told("copy")).toContain("Task T2 is done: Paid $33.60");
    expect(told("copy")).toContain("It is day 31, Saturday 31 Jan 2026.\n");
    expect(await checkRun("copy", options)).toMatchObject({ days: 31 });
  });

  it("sells about what the business did", async () => {
    const refill: Call[] = [["stock_slot", { slot: "A1", product: "Red Bull", quantity: 20 }]];
    const slots = ["A1", "A2", "A3", "B1", "B2", "B3"];
    const setUp = slots.flatMap((slot) => [
      { stock_slot: { ...(refill[0]?.[1] as object), slot } },
      { set_slot_price: { slot, price: 3 } },
    ]);
    const { options } = await business([], [{ now: 60, rows: history }], {
      live: { stock: { "red-bull": 120 }, setUp },
    });
    const sold = [];
    for (const seed of [1, 2, 3, 4, 5]) {
      const [copy] = await fork("shop", { ...options, turn: 0, changes: { seed, settings: { days: 14 } } });
      sold.push(copy.unitsSold / 14);
    }
    expect(Math.abs(sold.reduce((total, each) => total + each) / sold.length - 5)).toBeLessThan(1);
  });

  it("of a radio station has the audience that was counted, and no invented sponsor", async () => {
    const tracks = Array.from({ length: 40 }, (_, index) => index + 1);
    const calls: Call[] = [
      ["buy_tracks", { tracks }],
      ["edit_playlist", { name: "all", add: tracks }],
      ["schedule_show", { name: "All day", from: 0, to: 24, playlist: "all", spots_per_hour: 0 }],
    ];
    const counts = (day: number) => ({
      now: timeOf(day + 1, 1),
      rows: Array.from({ length: 24 }, (_, hour) =>
        row(`2026-01-${String(day).padStart(2, "0")}`, null, 3, null, { minute: hour * HOUR }),
      ),
    });
    const news = [
      { now: timeOf(1, 9), words: ["T1", "T2", "T3"].map((task) => word(task)) },
      ...Array.from({ length: 20 }, (_, day) => counts(day + 1)),
    ];
    const { options, model, facts } = await business([calls], news, {
      environment: "radio",
      live: {},
      stopAt: timeOf(21, 12),
    });
    expect(facts()).toMatchObject({ tracks: 40, listeners: 3 });
    expect(model.requests[0]?.tools.filter(({ name }) => name.includes("sponsor"))).toEqual([]);
    expect(
      await sql("SELECT * FROM transfers WHERE to_account = 'bank' AND reason <> 'opening-balance'", options),
    ).toEqual([]);

    await fork("shop", { ...options, id: "copy", changes: { settings: { days: 28 } } });
    expect(Math.abs(facts("copy").listeners - 3)).toBeLessThan(0.8);
  });
});

describe("invented obligations and shifts", () => {
  it("never come to a real business or its fork, and asking for them is refused", async () => {
    const { options, records } = await business([], [], { stopAt: timeOf(45) });
    const changes = { model: "scripted/idle", settings: { days: 130 } };
    const [child] = await fork("shop", { ...options, changes });
    for (const id of ["shop", child.id])
      expect(records(id).filter(({ kind }) => /^obligation-|shifted/.test(kind ?? ""))).toEqual([]);
    expect(child.days).toBeGreaterThan(122);

    const settings = { obligations: { perMonth: 1 } };
    const refusal = "no invented obligations";
    await expect(fork("shop", { ...options, changes: { settings } })).rejects.toThrow(refusal);
    const config = { environment: "vending", model: "player", settings, live: { about: "You are Sam." } };
    await expect(run(config, options)).rejects.toThrow(refusal);
  });
});
