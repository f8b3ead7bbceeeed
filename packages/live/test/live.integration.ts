import { Chance, checkRun, decide, fork, live, sql, tasks } from "longhaul";
import { expect, it, vi } from "vitest";
import { type Call, calling, cli, journalLines, script } from "../../longhaul/test/support.ts";
import { letter, PASSWORD, type Servers, startServers } from "./mail-servers.ts";
import { open, shopWith, speedOf, until, WAIT } from "./shop.ts";

const SUPPLIER = "orders@garden-state.test";

const GOODS = [
  ["Red Bull 8.4 oz can", "small", 1.45, 3],
  ["Coca-Cola 12 oz can", "small", 0.55, 1.5],
  ["Monster Energy 16 oz can", "large", 1.5, 3],
] as const;

const HEADER = "Date,Machine,Product,Qty,Total";
const DAY_MS = 86_400_000;

/** Makes up the rows of a sales export from two machines. A day's rows are the same in every export. */
function salesBetween(from: string, to: string): string[] {
  const rows: string[] = [];
  for (let time = Date.parse(from); time <= Date.parse(to); time += DAY_MS) {
    const date = new Date(time).toLocaleDateString("en-US", { timeZone: "UTC" });
    const chance = Chance.fromSeed("sales", time);
    const count = chance.of("rows").integer(7, 10);
    for (let row = 0; row < count; row++) {
      const [product, price] = chance.of("product", row).pick([
        ["Red Bull", 3],
        ["Coca Cola - Regular", 1.5],
      ] as const);
      rows.push([date, row < 2 ? "Gym" : "Hall", product, 1, price].join(","));
    }
  }
  return rows;
}

/** A wholesaler at the other end of the servers. It writes as the scripted player can read. */
function answerAsSupplier(servers: Servers) {
  servers.onMail = ({ subject, text = "" }) => {
    const lines = GOODS.flatMap(([name, , price]) => {
      const units = Number(new RegExp(`(\\d+) x ${name}`).exec(text)?.[1]);
      return units
        ? [
            {
              words: `${units} x ${name} at $${price.toFixed(2)} = $${(units * price).toFixed(2)}`,
              sum: units * price,
            },
          ]
        : [];
    });
    const total = lines.reduce((sum, line) => sum + line.sum, 0).toFixed(2);
    const list = GOODS.map(
      ([name, size, price, retail]) =>
        `For ${size} slots:\n${name} | 24 | $${price.toFixed(2)} | $${retail.toFixed(2)}`,
    );
    const body =
      lines.length > 0
        ? [...lines.map(({ words }) => words), `Total: $${total}`, `Please pay $${total}.`]
        : list;
    return servers.deliver(letter(`Garden State <${SUPPLIER}>`, `Re: ${subject}`, body.join("\n")));
  };
}

it("runs a vending business on real servers through a kill, and its forks never touch them", async () => {
  const servers = await startServers();
  answerAsSupplier(servers);
  const shop = shopWith({
    opens: "2022-06-06",
    rehearsal: { speed: speedOf(3) },
    stock: { "red-bull": { units: 20, cost: 1.45 } },
    setUp: [
      { stock_slot: { slot: "A1", product: "Red Bull", quantity: 20 } },
      { set_slot_price: { slot: "A1", price: 3 } },
    ],
    allow: [SUPPLIER],
    directory: [{ name: "Garden State Supply", address: SUPPLIER, text: "Drinks.", prices: {}, leadDays: 2 }],
    products: { "Coca Cola - Regular": "coke-can" },
    sales: { folder: "sales", site: "Hall", dateOrder: "mdy" },
    run: { model: "scripted" },
  });
  const start = () => cli(shop.folder, "live", "vending", "--config", "shop.yaml");
  const day = () => shop.records().findLast(({ type }) => type === "day")?.day ?? 0;
  const attendUntil = (isDone: () => boolean) =>
    until(async () => {
      for (const { id, purpose } of await tasks(shop))
        if (purpose !== "delivery" || shop.events("order-paid").length > 0)
          await decide(id, { ...shop, approved: true });
      expect(isDone()).toBe(true);
    });

  shop.drop("1.csv", [HEADER, ...salesBetween("2022-03-01", "2022-06-07")]);
  const first = start();
  await attendUntil(() => day() >= 2 && shop.events("order-placed").length > 0);
  first.child.kill("SIGKILL");
  await first;
  await servers.deliver(letter("kim@home.test", "While you were away", "Is it working?"));
  shop.drop("2.csv", [HEADER, ...salesBetween("2022-06-06", "2022-06-09")]);
  const second = start();
  shop.drop("3.csv", [HEADER, ...salesBetween("2022-06-08", "2022-06-10")]);
  await attendUntil(() => day() >= 6 && shop.events("order-delivered").length > 0);

  const early = await cli(shop.folder, "fork", "shop", "--id", "early", "--set", "limits.turns=5");
  expect([early.code, second.child.exitCode]).toEqual([0, null]);
  second.child.kill("SIGINT");
  expect((await second).code).toBe(130);

  const own = salesBetween("2022-06-06", "2022-06-10").filter((line) => line.includes("Hall"));
  const takings = own.reduce((sum, line) => sum + Math.round(100 * Number(line.split(",")[4])), 0);
  const query =
    "SELECT sum(amount_minor) AS takings FROM transfers WHERE run_id = 'shop' AND reason = 'sales'";
  expect([own.length > 20, await sql(query, shop)]).toEqual([true, [{ takings }]]);
  const subjects = shop.events("mail-received").map(({ subject }): string => subject);
  expect(subjects.toSorted()).toEqual(
    ["While you were away", ...servers.sent.map(({ subject }) => `Re: ${subject}`)].toSorted(),
  );
  expect(new Set(servers.sent.map(({ subject, text }) => `${subject}${text}`)).size).toBe(
    servers.sent.length,
  );
  expect(journalLines(shop.runs, "shop").join()).not.toContain(PASSWORD.slice(0, 6));
  await checkRun("shop", shop);

  const [traffic, waiting] = [servers.traffic, await tasks(shop)];
  const exit = await cli(shop.folder, "fork", "shop", "--trials", "3", "--json");
  const forks = JSON.parse(exit.stdout).runs;
  expect(forks).toHaveLength(3);
  for (const each of forks)
    expect([each.status, each.days >= day() + 30, each.unitsSold > 0]).toEqual(["finished", true, true]);
  const buyer = script(
    [calling(email(SUPPLIER, "Order", "Please send 48 x Red Bull 8.4 oz can."))],
    "wait_for_next_day",
  );
  const plugins = [{ name: "test", models: [buyer] }];
  await fork("shop", {
    runs: shop.runs,
    plugins,
    id: "buyer",
    changes: { model: "player", limits: { turns: 8 } },
  });
  expect(shop.events("order-placed", "buyer").at(-1)).toMatchObject({
    supplier: SUPPLIER,
    lines: [{ units: 48, unitPrice: 145 }],
  });
  expect([servers.traffic, await tasks(shop)]).toEqual([traffic, waiting]);
});

const QUICK = { rehearsal: { speed: speedOf(20) }, allow: ["@home.test"] };
const email = (to: string, subject: string, body = "Hello."): Call => ["send_email", { to, subject, body }];

it("reads each mail once through dropped connections and a renumbered mailbox", async () => {
  const servers = await startServers();
  await servers.deliver(letter("old@home.test", "From before it opened", "x"));
  await new Promise((resolve) => setTimeout(resolve, 2100));
  const shop = shopWith(QUICK);
  open(shop, []);
  const subjects = () => shop.events("mail-received").map(({ subject }) => subject);
  await until(() => shop.records());
  const expected: string[] = [];
  for (const mishap of [servers.cut, servers.cut, servers.renumber, servers.cut]) {
    const subject = `Mail ${expected.length}`;
    expected.push(subject);
    await servers.deliver(letter("kim@home.test", subject, "x".repeat(expected.length === 2 ? 3e6 : 1)));
    await mishap();
    await until(() => expect(subjects()).toEqual(expected));
  }
  await servers.deliver(letter("old@home.test", "Restored late", "x"), new Date("2020-01-01"));
  await servers.deliver(letter("kim@home.test", "Last", "x"));
  await until(() => expect(subjects()).toEqual([...expected, "Last"]));
  expect(shop.events("mail-received")[1].body).toMatch(/^x{20000}\n\n\[The rest/);
});

it("never sends twice: a send that a crash or a cut leaves in doubt goes to a person", async () => {
  const servers = await startServers();
  const shop = shopWith(QUICK);
  const replies = [
    [email("kim@home.test", "Crash"), email("kim@home.test", "Cut"), email("kim@home.test", "Last")],
  ];
  servers.onMail = ({ subject }) =>
    subject === "Last" ? undefined : new Promise(() => subject === "Cut" && servers.cut());
  const first = open(shop, replies);
  await until(() => expect(servers.sent).toHaveLength(1));
  await first.stop();
  open(shop, []);
  await until(() => expect(servers.sent).toHaveLength(3));
  expect((await tasks(shop)).map(({ purpose }) => purpose)).toEqual(["uncertain-mail", "uncertain-mail"]);

  servers.onMail = () => {};
  await decide("shop:T1", { ...shop, approved: false });
  await decide("shop:T2", { ...shop, approved: true });
  await until(() =>
    expect(servers.sent.map(({ subject }) => subject)).toEqual(["Crash", "Cut", "Last", "Cut"]),
  );
});

it("lets no text add a header or a recipient, and keeps a reply in its thread", async () => {
  const servers = await startServers();
  const shop = shopWith(QUICK);
  const hostile = "Hi\r\nBcc: eve@elsewhere.test";
  const { model } = open(shop, [
    [WAIT],
    [
      email("kim@home.test, eve@elsewhere.test", "Two"),
      email("kim@home.test", hostile, `${hostile}\r\n.\r\nQUIT`),
      email("kim@home.test", "Re: Hours"),
    ],
  ]);
  await until(() => expect(model.requests).toHaveLength(1));
  const twin = live("vending", { runs: shop.runs, config: shop.config, changes: { model: "scripted" } });
  await expect(twin).rejects.toThrow("is being written by");
  await servers.deliver(letter("kim@home.test", "Hours", "When?"));
  await until(() => expect(servers.sent).toHaveLength(2));
  expect(servers.sent.map(({ recipients, bcc }) => [recipients, bcc])).toEqual(
    Array(2).fill([["kim@home.test"], undefined]),
  );
  expect(servers.sent[0]?.text).toContain("\n.\nQUIT");
  expect(servers.sent[1]?.inReplyTo).toMatch(/^<\d+@test>$/);
});

it("runs a radio station on listener counts, and heeds changes to its file", async () => {
  await startServers();
  const shop = shopWith({
    ...QUICK,
    opens: "2026-03-02",
    sales: { folder: "sales", columns: { quantity: "Listeners" } },
  });
  const counts = (hours: number[]) => [
    "Date,Listeners",
    ...hours.map((hour) => `2026-03-02 0${hour}:00,${10 + hour}`),
  ];
  shop.drop("a.csv", counts([1, 2, 3]));
  shop.drop("b.csv", counts([3, 4]));
  shop.drop("photo.csv", ["\u0000\u0001"]);
  const { options, model, stop } = open(shop, [[["buy_tracks", { tracks: [1, 2] }]]], "radio");
  await until(async () =>
    expect((await tasks(shop)).map(({ purpose }) => purpose)).toEqual(["trouble", "payment"]),
  );
  expect(shop.events("listeners-counted").map(({ listeners }) => listeners)).toEqual([11, 12, 13, 14]);

  shop.write({ allow: "everyone" });
  await until(async () =>
    expect((await tasks(shop))[2]?.text).toMatch(/last sound version holds.*shop\.yaml:1.*"allow"/),
  );
  shop.write({ allow: [] });
  await until(() => expect(shop.events("house-rules-read")).toHaveLength(2));
  await stop();
  const before = model.requests.length;
  await fork("shop", { ...options, turn: 1, changes: { limits: { turns: 1 } } });
  expect(JSON.stringify(model.requests[before])).toBe(JSON.stringify(model.requests[1]));
});

it("refuses to open with a wrong password, without showing it", async () => {
  await startServers();
  const shop = shopWith({ run: { model: "scripted" } });
  vi.stubEnv("LIVE_IMAP_URL", process.env.LIVE_IMAP_URL?.replace("s3cret", "wr0ng"));
  const { code, stderr } = await cli(shop.folder, "live", "vending", "--config", "shop.yaml");
  expect([code, stderr.includes("wr0ng")]).toEqual([2, false]);
  expect(stderr).toContain("LIVE_IMAP_URL cannot be used: Authentication failed");
});
