import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { pathOf } from "./servers.ts";
import { cli, tempFolder } from "./support.ts";

const catalogue = [{ id: "milk", name: "Whole milk 1 L", unitsPerCase: 6, note: "passed over" }];
const order = [{ type: "order", items: [{ product: "milk", units: 12 }] }];
const cases = [
  { id: "a", subject: "Order", body: "Please send 2 cases of Whole milk 1 L.", acts: order },
  { id: "b", subject: "Café", body: "Please send 12 x Whole milk 1 L.", acts: [{ type: "catalogue" }] },
  { id: "c", body: "Please send me your price list." },
];
const lines = cases.map((each) => JSON.stringify(each));

function folderWith(files: Record<string, string | Buffer>): string {
  const folder = tempFolder();
  for (const [name, content] of Object.entries({ "catalogue.json": JSON.stringify(catalogue), ...files })) {
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
const checkReader = (folder: string, ...more: string[]) =>
  cli(folder, "check", "reader", "cases.jsonl", "--catalogue", "catalogue.json", ...more);

describe("check reader", () => {
  it("scores labelled cases and gives the acts of all, from a file as Windows saves it", async () => {
    const folder = folderWith({ "cases.jsonl": Buffer.from(`\ufeff${lines.join("\r\n\r\n")}`, "utf16le") });
    const { code, stdout } = await checkReader(folder, "--json");
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      labelled: 2,
      correct: 1,
      unmeantOrders: 1,
      cases: [
        { id: "a", acts: order },
        { id: "b", acts: order },
        { id: "c", acts: [{ type: "catalogue" }] },
      ],
    });
  });

  it("scores a model in place of the rules", async () => {
    const plugin = `import { definePlugin, replyOf } from "longhaul";
      const reply = () => replyOf('Sure: {"acts": [{"type": "catalogue"}]}', []);
      export default definePlugin({ name: "p", models: [{ name: "lister", reply }] });`;
    const folder = folderWith({ "cases.jsonl": lines.join("\n"), "p.ts": plugin });
    const { stdout } = await checkReader(folder, "--model", "lister", "--plugin", "p.ts");
    expect(stdout).toContain(
      "1 of 2 right (50.0%), 0 more right as drafts, 0 unmeant orders, read by lister.",
    );
  });

  it("names the line that it cannot read", async () => {
    const { code, stderr } = await checkReader(folderWith({ "cases.jsonl": `${lines[0]}\n{"id": 2}` }));
    expect([code, stderr]).toEqual([2, 'Cannot read line 2 of cases.jsonl: The key "body" is missing.\n']);
  });
});

describe("check environment", () => {
  it("exits 1 and explains, for a plugin that breaks a rule", async () => {
    const plugin = `import { definePlugin, integer, setting, untilTomorrow } from "longhaul";
      const wait = { name: "wait", description: "", parameters: {}, minutes: untilTomorrow, run: () => "Zzz." };
      export default definePlugin({ name: "p", environments: [{
        name: "dice", version: 1, description: "", settings: { days: setting(integer(1, 9), 9, "") },
        tools: [wait], waitTool: "wait", create: () => ({}), briefing: () => "", score: () => Math.round(Math.random() * 1e9),
      }] });`;
    const { code, stdout } = await cli(
      folderWith({ "p.ts": plugin }),
      "check",
      "environment",
      "dice",
      "--plugin",
      "p.ts",
      "--days",
      "2",
    );
    expect(code).toBe(1);
    expect(stdout).toMatch(/^FAILED +determinism[\s\S]*Take luck only from `chance`/m);
  });

  const starter = readFileSync(pathOf("docs/examples/lemonade/index.ts"), "utf8");
  const afterSale = "const cash = cashOf(context);";

  // LINE stands for the line on which the mistake was made.
  it.each([
    [
      "changes the world in a tool",
      afterSale,
      "world.lastSale.cups++; $&",
      'after the tool "sell_lemonade", world.lastSale.cups .*`defineEvent`',
    ],
    [
      "calls Math.random",
      'chance.of("limit", day, who).between(0, 3)',
      "Math.random()",
      'Math.random.* "sell_lemonade" .*p.ts:LINE.*`chance`',
    ],
    ["reads the real clock", '"weather", day', "Math.sign(Date.now())", "Date.now.*p.ts:LINE.*`now`"],
    ["moves a fraction of a cent", "amount: takings", "amount: 2.5", "p.ts:LINE.*2.5.*`toMinor`"],
    ["emits and then refuses", afterSale, 'return refuse("No."); $&', '"sell_lemonade" .*Move each `refuse`'],
    [
      "keys luck on a counter",
      '"passers-by", day',
      '"passers-by", context.world.books.statement.length',
      'luck: .*"passers-by".*Key luck on the day',
    ],
    [
      "keeps state in its module",
      /function buyersAt.*/,
      "let visits = 0; $& if (++visits > 5) return 0;",
      'determinism: .*the tool "sell_lemonade"[^]*`let`',
    ],
    ["scores NaN", "score: cashOf", "score: ({ world }) => 2 * world.cash", '"score" is NaN.*misspelt field'],
  ])("says what to change, and where, in a starter that %s", async (_, from, to, complaint) => {
    const broken = starter.replace(from, to);
    const line = broken.split("\n").findIndex((text, at) => text !== starter.split("\n")[at]) + 1;
    const command = "check environment lemonade --plugin p.ts --days 12 --seeds 1";
    const { code, stdout } = await cli(folderWith({ "p.ts": broken }), ...command.split(" "));
    expect(stdout).toMatch(new RegExp(complaint.replace("LINE", String(line))));
    expect(code).toBe(1);
  });
});
