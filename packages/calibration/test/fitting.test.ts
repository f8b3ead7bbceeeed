import { readFileSync, symlinkSync } from "node:fs";
import { calibrate } from "longhaul";
import { expect, test } from "vitest";
import { daily, fitted, saved } from "./support.ts";

test("weekdays and months are told apart, and unseen months are average", async () => {
  const { profile, warnings } = await fitted(
    daily(60, (day) => (day % 7 === 5 ? 30 : 10) * (day < 31 ? 1 : 2)),
  );
  expect(profile.weekdays[5] / profile.weekdays[0]).toBeCloseTo(3, 2);
  expect(profile.months[1] / profile.months[0]).toBeCloseTo(2, 2);
  expect(profile.months[6]).toBe(1);
  expect(profile.varianceOverMean).toBeCloseTo(0, 2);
  expect(warnings).toContainEqual(expect.stringContaining("average: Mar, Apr"));
});

test("a week of data is pulled towards the average, with a warning", async () => {
  const { profile, warnings } = await fitted(daily(7, (day) => (day === 0 ? 40 : 5)));
  expect(profile.weekdays[0]).toBe(1.75);
  expect(warnings).toContainEqual(expect.stringContaining("only 7 days"));
});

test("days without rows sold nothing, unless they are skipped; a shut weekday stays shut", async () => {
  const file = daily(56, (day) => (day % 7 === 6 || (day >= 14 && day < 28) ? null : 10));
  const [zero, skip] = [await fitted(file), await fitted(file, { emptyDays: "skip" })];
  expect(zero.real.weekdays[0]).toBe(7.5);
  expect(zero.warnings).toContainEqual(expect.stringContaining("--empty-days skip"));
  expect(skip.real.weekdays).toEqual([10, 10, 10, 10, 10, 10, 0]);
  expect(skip.simulated.weekdays[6]).toBe(0);
});

test("several machines are added together and named, or one is chosen", async () => {
  const file = "Date,Machine,Qty\n2024-01-01,Hall,2\n2024-01-01,Gym,5";
  expect((await fitted(file)).warnings).toContainEqual(expect.stringMatching(/"Gym", "Hall".*--site/));
  expect(await fitted(file, { site: "gym" })).toMatchObject({ units: 5 });
  await expect(fitted(file, { site: "Gim" })).rejects.toThrow('Did you mean "Gym"?');
});

test("the input is never overwritten, even through a link", async () => {
  const file = saved(daily(3, () => 1));
  symlinkSync(file, `${file}.link`);
  await expect(calibrate(file, { out: `${file}.link` })).rejects.toThrow(/sales file itself/);
  expect(readFileSync(file, "utf8")).toBe(daily(3, () => 1));
});
