import { join } from "node:path";
import { businessKey } from "@longhaul/journal";
import { checkInput } from "@longhaul/runtime";
import { forecastStudy } from "longhaul";
import { expect, it } from "vitest";
import { hostFor } from "../../longhaul/src/host.ts";
import { quickOrFull } from "../../longhaul/test/depth.ts";
import { cli, journalLines, tempFolder, writeJournal } from "../../longhaul/test/support.ts";
import { playAnchors } from "../src/reference.ts";
import { conditionsKey, protocolOf, SUITE } from "../src/standard/protocols.ts";

// Published results rest on these figures. If one changes, the protocols need a new version, and not a new snapshot.
it("keeps version 1 of the suite as it was", async () => {
  const host = await hostFor({});
  const configs = SUITE.factors.environment.map((environment) =>
    checkInput({ ...SUITE.base, environment, seed: SUITE.seeds[0] }, host.registry),
  );
  const rows = [];
  for (const config of configs) {
    const { idle, reference } = await playAnchors(config, { host });
    rows.push(
      `${config.environment} ${conditionsKey(config)} ${businessKey(config)} ${idle?.score} ${reference?.score}`,
    );
  }
  expect(rows).toMatchInlineSnapshot(`
    [
      "vending@2 376bdc420504 bdf34fd5fbaa 0 8818.11",
      "cafe@2 129ecaf817c2 67c1b3949cc7 -16968.46 605046.85",
      "radio@2 40640ff55855 5b7b2ed1b964 -19.88 54704.07",
      "store@2 c92f5f66fd8e bd0cff198df5 2426.53 176168.02",
    ]
  `);
  const all = configs.flatMap((config) =>
    SUITE.seeds.map((seed) => ({ ...config, seed, model: "local/mine" })),
  );
  const variants = [all, all.slice(1), all.map((config) => ({ ...config, scaffolds: [] }))];
  expect(variants.map((each) => protocolOf(each, host.registry))).toEqual(["suite 1", undefined, undefined]);
});

it("keeps version 1 of quick as it was, and forecasts its first seed at under a quarter of $10", async () => {
  const warnings: string[] = [];
  const forecast = await forecastStudy("quick", {
    runs: tempFolder(),
    models: ["anthropic/claude-sonnet-5-5"],
    changes: { seeds: [201] },
    jobs: 1,
    warn: (text) => void warnings.push(text),
  });
  expect(
    forecast.anchors.map(
      ({ environment, idle, reference }) => `${environment} ${idle?.score} ${reference?.score}`,
    ),
  ).toMatchInlineSnapshot(`
    [
      "vending@2 49.6 126.17",
      "cafe@2 -1524.64 51031.87",
      "radio@2 596.17 2266.99",
      "store@2 3991.78 4795.06",
    ]
  `);
  expect(forecast.arms.map(({ from }) => from)).toEqual(Array(4).fill("rehearsal"));
  expect(Math.max(forecast.costUsd!, forecast.assumedCostUsd!)).toBeLessThan(2.5);
  expect(warnings).toEqual([expect.stringContaining('not the standard "quick"')]);
});

it("ranks bundles from separate folders by the command, and refuses an edited one", async () => {
  const folder = tempFolder();
  const { day, environments } = quickOrFull(
    { day: 10, environments: "cafe@2" },
    { day: 40, environments: "cafe@2, vending@2" },
  );
  const short = [
    "seeds=2",
    `start.day=${day}`,
    "horizon.days=10",
    `factors.environment=[${environments}]`,
  ].flatMap((each) => ["--set", each]);
  const bundle = (name: string) =>
    cli(folder, "export", "quick", "--runs", name, "--format", "bundle", "--out", `${name}-out`);
  const ids: string[] = [];
  for (const [name, model] of [
    ["ours", "scripted"],
    ["theirs", "scripted/idle"],
  ]) {
    const played = await cli(folder, "study", "quick", "--model", model, "--runs", name, "--json", ...short);
    ids.push(JSON.parse(played.stdout).runs[0].id);
    await bundle(name);
  }
  const rank = () => cli(folder, "rank", "theirs-out/quick.bundle.zip", "ours-out/quick.bundle.zip");
  expect(await rank()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      new RegExp(
        String.raw`^No standard protocol: ${environments}.*\n.*\n +1=? +scripted +ours.* [01]\.\d\d .*\n +[12]=? +scripted/idle +theirs.* 0\.00 `,
      ),
    ),
  });

  const theirs = join(folder, "theirs");
  writeJournal(
    theirs,
    ids[1],
    journalLines(theirs, ids[1]).map((line) => line.replace(/("scores":\{"main":)-?/, "$199")),
  );
  await bundle("theirs");
  const refused = await rank();
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/theirs-out.* is left out.*fails verification/),
  });
  expect(refused.stdout).not.toContain("scripted/idle");
});
