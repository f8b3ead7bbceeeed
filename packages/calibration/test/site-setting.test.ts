import { rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { encodeLine } from "@longhaul/journal";
import { checkRun, fork, study, sum } from "longhaul";
import type { Profile } from "longhaul/commerce";
import { expect, test } from "vitest";
import { standInsFor } from "../../../environments/vending/src/stand-ins.ts";
import { journalLines, play, tempFolder, writeJournal } from "../../longhaul/test/support.ts";
import { keepFull, LEAD, unitsByDay } from "./keeper.ts";
import { saved } from "./support.ts";

const SITE: Profile = {
  format: 1,
  name: "Office",
  firstDay: "2024-01-01",
  lastDay: "2024-03-01",
  unitsPerDay: 12,
  weekdays: [1, 1, 1, 1, 1, 0, 0],
  months: Array.from({ length: 12 }, () => 1),
  hours: Array.from({ length: 24 }, (_, hour) => Number(hour === 15)),
  varianceOverMean: 1,
  cashShare: 1,
  products: [
    { name: "SNICKERS 50g", share: 0.6, price: 1.1 },
    { name: "Diet Coke 330ml", share: 0.4, price: 1.3 },
  ],
};

const idle = (site: string) => play("scripted/idle", { environment: "vending", settings: { days: 3, site } });

test("vending sells a profile's volume, on its days, in its hours, for cash", async () => {
  expect(standInsFor(SITE).map(({ product, price }) => [product.id, price])).toEqual([
    ["snickers", 110],
    ["diet-coke-can", 130],
  ]);
  const played = await keepFull(SITE, 70, 1);
  const units = unitsByDay(played, 70);
  expect(sum(units, (each) => each) / (50 * 12)).toBeCloseTo(1, 0.5);
  expect(
    sum(
      units.filter((_, day) => day % 7 >= 5),
      (each) => each,
    ),
  ).toBe(0);
  const days = played.records("day");
  expect(days.at(-1).cash).toBeLessThan(days[LEAD].cash);
  expect(new Set(played.events("sold").map(({ time }) => Math.ceil((time % 1440) / 60)))).toEqual(
    new Set([15, 16]),
  );
});

test("a profile's file is needed only at the start", async () => {
  const file = saved(Buffer.from(`\ufeff${JSON.stringify(SITE)}`, "utf16le"), "site.json");
  const { id, options, records } = await idle(file);
  rmSync(file);
  expect(records("header")[0].config.settings.site).toEqual(SITE);
  await checkRun(id, options);
  expect(JSON.stringify(await fork(id, { turn: 1, ...options }))).toContain('"status":"finished"');
});

test("a path in a journal is not followed", async () => {
  const file = saved(JSON.stringify(SITE), "site.json");
  const { id, options, records } = await idle(file);
  const [header] = records("header");
  const { sum: _, ...unsigned } = header as typeof header & { sum?: string };
  const config = { ...header.config, settings: { ...header.config.settings, site: file } };
  writeJournal(
    options.runs,
    id,
    journalLines(options.runs, id).with(0, encodeLine({ ...unsigned, config }).trim()),
  );
  await expect(fork(id, { turn: 1, ...options })).rejects.toThrow(/Bad setting "settings.site"/);
});

test.each([
  ["Date,Card\n2024-01-01,4242", /site.json, is not JSON\.$/],
  ["null", /JSON object/],
  [JSON.stringify({ ...SITE, weekdays: [1] }), /site.json, does not fit.*weekdays/],
  [" ".repeat(2e6), /over 1 MB/],
])("bad file %# is named", async (content, message) => {
  await expect(idle(saved(content, "site.json"))).rejects.toThrow(message);
});

test("in a study, profiles are a factor, and are found beside its file", async () => {
  const file = join(dirname(saved(JSON.stringify(SITE), "office.json")), "study.yaml");
  writeFileSync(
    file,
    `name: sites\nseeds: 1\nbase: { environment: vending, model: scripted/idle, settings.days: 2 }\nfactors: { settings.site: [null, office.json] }`,
  );
  const runs = tempFolder();
  const { arms } = await study(file, { runs, jobs: 1 });
  expect(arms.map(({ name }) => name)).toEqual(["settings.site=null", "settings.site=office.json"]);
  rmSync(join(dirname(file), "office.json"));
  await expect(study(file, { runs })).rejects.toThrow(/office.json, does not exist/);
});
