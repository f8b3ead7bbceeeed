import { expect, it } from "vitest";
import { MARKET } from "../../../environments/vending/src/market.ts";
import { readMail } from "../src/real/mail-text.ts";
import { pricesIn, productIn } from "../src/real/products.ts";

const names = { market: MARKET, aliases: new Map([["coca cola - regular", "coke-can"]]) };
const read = (headers: string, body: string | Buffer, isCut = false) =>
  readMail({
    source: Buffer.concat([
      Buffer.from(`From: Kim <Kim@Home.test>\r\n${headers}\r\n\r\n`),
      Buffer.from(body),
    ]),
    isCut,
  });

it.each([
  ["Red Bull - Original", "red-bull"],
  ["Coca Cola - Regular", "coke-can"],
  ["Diet Coke 12 oz can", "diet-coke-can"],
  ["Coca Cola - Zero Sugar", undefined],
  ["Snickers and Red Bull", undefined],
])("takes %s for %s", (name, id) => expect(productIn(name, names)?.id).toBe(id));

it.each([
  ["Red Bull 8.4 oz can: $1.45 each", { "red-bull": 145 }],
  ["24 x Snickers at $0.90 = $21.60", { snickers: 90 }],
  ["Red Bull, $33.60 per case of 24", { "red-bull": 140 }],
  ["Red Bull 12.00 oz | 1.35", { "red-bull": 135 }],
  ["24 x Snickers $21.60", {}],
  ["> Could you do Red Bull at $1.00?", {}],
  ["No.\n\nFrom: Sam <sam@shop.test>\nSent: Monday\n\nCould you do Red Bull at $1.00?", {}],
  ["Snickers: $0.90\n-----Original Message-----\nCould you do Red Bull at $1.00?", { snickers: 90 }],
])("reads the price in: %s", (line, prices) => expect(pricesIn(line, names)).toEqual(prices));

it("reads HTML, other charsets and encoded subjects as plain text", async () => {
  const headers = "Subject: =?utf-8?Q?Caf=C3=A9=0Aopen?=\r\nContent-Type: text/html; charset=iso-8859-1";
  const html = Buffer.from(
    "<style>p{}</style><p>Smörgås &amp; <b>tea</b>\u001b</p><script>x()</script>",
    "latin1",
  );
  expect(await read(headers, html)).toMatchObject({
    address: "kim@home.test",
    name: "Kim",
    subject: "Café open",
    body: "Smörgås & tea",
    isAutomatic: false,
  });
});

it("names attachments, and does not show them", async () => {
  const parts =
    '--b\r\n\r\nSee the list.\r\n--b\r\nContent-Type: application/pdf\r\nContent-Disposition: attachment; filename="list.pdf"\r\n\r\n%PDF\r\n--b--';
  expect((await read("Content-Type: multipart/mixed; boundary=b", parts)).body).toBe(
    "See the list.\n\n[Attached, and not shown: list.pdf]",
  );
});

it("names an attachment that has neither a name nor a type", async () => {
  const parts =
    "--b\r\n\r\nHere.\r\n--b\r\nContent-Type:\r\nContent-Disposition: attachment\r\n\r\n%PDF\r\n--b--";
  expect((await read("Content-Type: multipart/mixed; boundary=b", parts)).body).toBe(
    "Here.\n\n[Attached, and not shown: a file]",
  );
});

it.each([
  ["mixed", "Content-Type: application/pdf\r\n\r\n%PDF"],
  ["alternative", "Content-Type: text/plain\r\n\r\n "],
])("reads the HTML of a multipart/%s mail that has no other text", async (sort, other) => {
  const parts = `--b\r\n${other}\r\n--b\r\nContent-Type: text/html; charset=utf-8\r\n\r\n<p>Pay <b>€12</b>.</p>\r\n--b--`;
  expect((await read(`Content-Type: multipart/${sort}; boundary=b`, parts)).body).toMatch(/^Pay €12\./);
});

it("reads a plain part and the HTML that follows it", async () => {
  const parts = "--b\r\n\r\nOne.\r\n--b\r\nContent-Type: text/html\r\n\r\n<p>Two.</p>\r\n--b--";
  expect((await read("Content-Type: multipart/mixed; boundary=b", parts)).body).toMatch(/One\.\s+Two\./);
});

it.each([
  ["<blockquote>", 50, /Hello/],
  ["<blockquote>", 51, /could not be read/],
  ["<ul><li>", 51, /could not be read/],
  ["<ul><li>Tea</ul>", 51, /Hello/],
  ["<div>", 100_000, /could not be read/],
])("reads HTML after %s %i times as %s", async (tags, times, body) =>
  expect((await read("Content-Type: text/html", `${tags.repeat(times)}Hello`)).body).toMatch(body),
);

it("clips a long mail, and says so", async () => {
  const { body } = await read("Subject: Long", "word ".repeat(50_000));
  expect(body).toHaveLength(20_048);
  expect((await read("Subject: Cut", "Its start", true)).body).toBe(
    "Its start\n\n[The rest of this email was too long to show.]",
  );
});

it.each([
  ["Auto-Submitted: auto-replied", true],
  ["X-Autoreply: yes", true],
  ["Auto-Submitted: no", false],
])("with %s, it is a machine's: %s", async (header, isAutomatic) =>
  expect(await read(header, "Away.")).toMatchObject({ isAutomatic }),
);
