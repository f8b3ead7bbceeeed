import { once } from "node:events";
import { mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { BadInput } from "@longhaul/core";
import { type JournalRecord, runFolder } from "@longhaul/journal";
import { REAL_WORLD } from "@longhaul/runtime";
import { run } from "longhaul";
import { expect, it, onTestFinished, vi } from "vitest";
import { parse } from "yaml";
import { vending } from "../../../environments/vending/src/vending.ts";
import { tempFolder } from "../../longhaul/test/support.ts";
import type { RealWorldAnswer } from "../src/business/protocol.ts";
import { openingOf, RealWorld, readLiveFile } from "../src/real/index.ts";

const OPENED = Date.parse("2026-03-02T12:00Z");

/** Points both variables at a server that turns everybody away, each time in other words. */
async function startBusyServer() {
  let count = 0;
  const server = createServer((socket) => {
    socket.on("error", () => {}).write("* OK [CAPABILITY IMAP4rev1] Ready\r\n");
    socket.on("data", (line) => socket.write(`${String(line).split(" ")[0]} NO Busy, ticket ${++count}\r\n`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const place = `shop%40shop.test:secret@127.0.0.1:${(server.address() as AddressInfo).port}`;
  vi.stubEnv("LIVE_IMAP_URL", `imap://${place}`).stubEnv("LIVE_SMTP_URL", `smtp://${place}`);
  onTestFinished(() => void (server.close(), vi.unstubAllEnvs()));
}

/** The real world of a business whose journal is a list, and whose clock the test sets. */
async function shop() {
  await startBusyServer();
  vi.setSystemTime(OPENED);
  onTestFinished(() => void vi.useRealTimers());
  const folder = tempFolder();
  mkdirSync(join(folder, "sales"));
  const fileWith = (sales = {}) =>
    readLiveFile({ about: "x", cash: 1, sales: { folder: "sales", ...sales } }, vending, folder);
  const header = { type: "header", wall: { at: new Date().toISOString() } };
  const journal: object[] = [{ ...header, config: { live: {}, settings: { startDate: "2026-03-02" } } }];
  let [file, world] = [fileWith() as ReturnType<typeof fileWith> | undefined, undefined as RealWorld];
  function load() {
    if (!file) throw new BadInput({ message: "A slip." });
    return file;
  }
  function restart() {
    world?.close();
    world = new RealWorld({ folder: runFolder(folder, "shop"), load, warn() {} });
    for (const record of journal) world.see(record as JournalRecord, false);
  }
  async function ask(): Promise<RealWorldAnswer> {
    const [id, value] = [journal.length, JSON.parse(JSON.stringify(await world.fetch({ until: 0 })))];
    journal.push({ type: "ask", id, question: { to: "source", source: REAL_WORLD } });
    journal.push({ type: "answer", request: id, value });
    for (const record of journal.slice(id)) world.see(record as JournalRecord, true);
    return value;
  }
  restart();
  onTestFinished(() => world.close());
  return {
    restart,
    /** Null spoils the file. */
    edit: (sales: object | null) => void (file = sales ? fileWith(sales) : undefined),
    drop(name: string, lines: string[], second = 1) {
      writeFileSync(join(folder, "sales", name), lines.join("\n"));
      utimesSync(join(folder, "sales", name), second, second);
    },
    async news() {
      const answers = [await ask(), await ask()];
      return {
        amounts: answers.flatMap(({ rows = [] }) => rows.map(({ amount }) => amount)),
        troubles: answers.flatMap(({ troubles = [] }) => troubles),
      };
    },
  };
}

it("enters no row again when the owner changes how exports are read", async () => {
  const { drop, edit, news, restart } = await shop();
  const lines = ["Date,Product,Amount,Klockan", "2026-03-02,Snickers,1.50,09:15"];
  drop("a.csv", lines);
  expect((await news()).amounts).toEqual([150]);
  edit({ columns: { time: "Klockan" } });
  restart();
  expect((await news()).amounts).toEqual([]);
  drop("b.csv", [...lines, "2026-03-02,Snickers,1.75,10:15"]);
  restart();
  expect((await news()).amounts).toEqual([175]);
});

it("enters a row that a wrong order of dates had put before day 1, once that is mended", async () => {
  const { drop, edit, news } = await shop();
  edit({ dateOrder: "dmy" });
  drop("a.csv", ["Date,Product,Amount", "03/02/2026,Snickers,1.50"]);
  await news();
  edit({ dateOrder: "mdy" });
  expect((await news()).amounts).toEqual([150]);
});

it("keeps from the books a figure that would overflow them", async () => {
  const { drop, news } = await shop();
  drop("a.csv", ["Date,Product,Amount", "2026-03-02,Snickers,4111111111111111", "2026-03-02,Snickers,2"]);
  expect(await news()).toEqual({
    amounts: [200],
    troubles: [expect.stringContaining("line 2 (a figure over")],
  });
});

it("tells of a trouble once, and again when it comes back", async () => {
  const { drop, edit, news, restart } = await shop();
  for (const day of [1, 2]) {
    drop("sales.csv", ["Please log in."], day * 86_400);
    edit(null);
    expect((await news()).troubles).toEqual([
      expect.stringContaining("A slip."),
      expect.stringMatching(/sales\.csv.* was not read/),
    ]);
    edit({});
    restart();
    expect((await news()).troubles).toEqual([]);
  }
});

it("makes one task of a mailbox that stays away, whatever its server says", async () => {
  const { news } = await shop();
  const told = [];
  for (const hours of [0, 7, 8, 9]) {
    vi.setSystemTime(OPENED + hours * 3_600_000);
    told.push(...(await news()).troubles);
  }
  expect(told).toEqual([expect.stringMatching(/not been readable since day 1: Busy/)]);
});

it("allows nobody once the last address has been deleted from the list", () => {
  const content = parse("about: x\ncash: 1\nsales: { folder: sales }\nallow:\n  # - kim@home.test\n");
  expect(readLiveFile(content, vending, tempFolder()).rules.allow).toEqual([]);
});

it("opens a business from the example file", async () => {
  const content = parse(
    readFileSync(new URL("../../../docs/examples/library.yaml", import.meta.url), "utf8"),
  );
  const file = readLiveFile(content, vending, tempFolder());
  expect(file.rules.directory[0]?.terms?.prices).toEqual({ "red-bull": 145, "coke-can": 55, snickers: 95 });
  const world = { name: REAL_WORLD, fetch: () => Promise.reject(new Error("Opened.")) };
  const options = { runs: tempFolder(), plugins: [{ name: "test", sources: [world] }], warn() {} };
  const summary = await run({ ...openingOf(file, true), environment: "vending" }, options);
  expect(summary).toMatchObject({ status: "paused", endReason: "real-world: Opened." });
});
