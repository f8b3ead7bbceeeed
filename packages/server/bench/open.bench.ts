// Opens a long run and a short one in Chromium, and jumps to the last turn, each time from a new server.
import { run, view } from "longhaul";
import { chromium } from "playwright-core";
import type { Figure } from "../../../scripts/bench/figure.ts";

const REPEATS = 7;

export default async function (runs: string): Promise<Figure[]> {
  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
  async function open(turns: number): Promise<number> {
    const viewer = await view({ runs, port: 0 });
    const page = await browser.newPage();
    const start = performance.now();
    await page.goto(new URL(`#/run/t${turns}`, viewer.url).href);
    await page.getByLabel("Last turn").click({ timeout: 300_000 });
    await page.locator(".turn[aria-current]", { hasText: `Turn ${turns}` }).waitFor();
    const ms = performance.now() - start;
    await page.close();
    await viewer.close();
    return ms;
  }
  const times = new Map([500, 50_000].map((turns) => [turns, [] as number[]]));
  for (const turns of times.keys()) {
    const config = {
      environment: "vending",
      model: "scripted",
      settings: { days: null, startingCash: 100_000 },
      limits: { turns },
    };
    await run(config, { runs, id: `t${turns}` });
    await open(turns);
  }
  for (let repeat = 0; repeat < REPEATS; repeat++)
    for (const [turns, taken] of times) taken.push(await open(turns));
  await browser.close();
  const [short = 0, long = 0] = [...times.values()].map(
    (taken) => taken.toSorted((a, b) => a - b)[REPEATS >> 1],
  );
  return [
    {
      name: "Opening 50,000 turns and jumping to the last, over 500",
      measured: long / short,
      unit: "×",
      reference: `${Math.round(long)} ms and ${Math.round(short)} ms`,
      target: { under: 2 },
    },
  ];
}
