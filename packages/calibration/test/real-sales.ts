import { readFileSync } from "node:fs";
import { calibrate, sum } from "longhaul";
import { expect } from "vitest";
import { sharedFile } from "../../longhaul/test/support.ts";
import { keepFull, unitsByDay } from "./keeper.ts";

const DAY = 86_400_000;

// Counted here without the reader, and from the right, since a product may hold a comma.
export const FILES = {
  "vending_nj_2022.csv": (cells: string[]) => {
    const [month, day, year] = cells.at(-11).split("/").map(Number);
    return { date: Date.UTC(year, month - 1, day), units: Number(cells.at(-4)) };
  },
  "coffee_vending_1.csv": (cells: string[]) => ({ date: Date.parse(cells[0]), units: 1 }),
};

const mean = (values: number[]) => sum(values, (value) => value) / values.length;
const spread = (values: number[]) => Math.sqrt(mean(values.map((value) => value ** 2)) - mean(values) ** 2);
const byWeekday = (values: number[]) =>
  Array.from({ length: 7 }, (_, weekday) => mean(values.filter((_, day) => day % 7 === weekday)));
const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

/** Fits the first four fifths of a file, and gives vending's relative errors on them. */
export async function errorsOn(name: string, seeds: number): Promise<{ mean: number; weekday: number }> {
  const parse = FILES[name];
  const file = sharedFile(`data/${name}`);
  const sales = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => parse(line.split(",")));
  const dates = sales.map(({ date }) => date);
  const first = Math.min(...dates);
  const real = Array.from({ length: (Math.max(...dates) - first) / DAY + 1 }, () => 0);
  for (const { date, units } of sales) real[(date - first) / DAY] += units;
  const cut = Math.floor(0.8 * real.length);
  const [seen, unseen] = [real.slice(0, cut), real.slice(cut)];

  const until = new Date(first + (cut - 1) * DAY).toISOString().slice(0, 10);
  const { profile, units } = await calibrate(file, { until, out: null });
  expect(units).toBe(sum(seen, (each) => each));

  const runs: number[][] = [];
  for (let seed = 1; seed <= seeds; seed++)
    runs.push(unitsByDay(await keepFull(profile, real.length, seed), real.length));
  const simulated = real.map((_, day) => mean(runs.map((run) => run[day])));
  const meanError = mean(simulated.slice(0, cut)) / mean(seen) - 1;
  const weekdayErrors = byWeekday(simulated.slice(0, cut)).map((each, at) =>
    Math.abs(each / byWeekday(seen)[at] - 1),
  );
  const heldOut = (forecast: number[]) =>
    `mean ${percent(mean(forecast) / mean(unseen) - 1)}, daily ${mean(unseen.map((each, day) => Math.abs(forecast[day] - each))).toFixed(2)}`;
  console.log(name, {
    days: [cut, unseen.length],
    real: [mean(seen), mean(unseen)],
    meanError: percent(meanError),
    worstWeekday: percent(Math.max(...weekdayErrors)),
    spread: [spread(seen), spread(runs.flatMap((run) => run.slice(0, cut)))],
    heldOut: heldOut(simulated.slice(cut)),
    plainAverage: heldOut(unseen.map(() => mean(seen))),
  });
  return { mean: Math.abs(meanError), weekday: Math.max(...weekdayErrors) };
}
