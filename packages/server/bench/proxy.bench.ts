import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { run } from "longhaul";
import type { Benchmark } from "../../../scripts/bench/figure.ts";
import { startInstant } from "../../models/bench/instant.ts";

const TURNS = 1000;

/** The window has filled after the first quarter of the turns. */
function steadyMedian(times: ReadonlyArray<number>): number {
  const steady = times.slice(times.length / 4).toSorted((a, b) => a - b);
  return steady[steady.length >> 1] as number;
}

const proxy: Benchmark = async (runs) => {
  const provider = await startInstant();
  process.env.LOCAL_BASE_URL = provider.url;
  const script = fileURLToPath(new URL("timing-harness.js", import.meta.url));
  const harness = { command: [process.execPath, script, provider.url, String(TURNS)] };
  const config = { environment: "vending", model: "local/instant", price: { input: 0, output: 0 }, harness };
  // In the sandbox the harness could not reach the provider for the bare request. Its way to the proxy is the same.
  const options = { runs, id: "timed", unconfined: true, warn() {} };
  const { turns, endReason } = await run({ ...config, limits: { turns: TURNS } }, options);
  provider.close();
  if (turns !== TURNS) throw new Error(`The run stopped after ${turns} turns: ${endReason}`);

  const written = readFileSync(join(runs, "timed/harness/main/work/times.json"), "utf8");
  const times = JSON.parse(written) as Record<"bare" | "proxied", number[]>;
  const [bare, proxied] = [steadyMedian(times.bare), steadyMedian(times.proxied)];
  return [
    {
      name: "Time that the proxy adds, over a bare request",
      measured: (proxied - bare) / bare,
      unit: "×",
      reference: `${(proxied - bare).toFixed(2)} ms, ${bare.toFixed(2)} ms`,
      target: { under: 1 },
    },
  ];
};
export default proxy;
