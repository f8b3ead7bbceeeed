import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Chance } from "longhaul";
import { expect, it } from "vitest";
import { compareArms, estimateOf } from "../src/statistics.ts";

const SERVICE = fileURLToPath(new URL("../../../scripts/services/python.sh", import.meta.url));

const REFERENCE = `
import json, sys
import numpy as np
from scipy import stats
from statsmodels.stats.multitest import multipletests
base, *others = map(np.array, json.load(sys.stdin))
tests = [stats.ttest_rel(other, base) for other in others]
holm = multipletests([test.pvalue for test in tests], method="holm")[1]
figures = [np.median(base), *stats.ttest_1samp(base, 0).confidence_interval()]
for test, corrected in zip(tests, holm):
    figures += [*test.confidence_interval(), test.pvalue, corrected]
print(json.dumps(figures))`;

it.each([2, 3, 10, 40])("gives the intervals and tests of scipy and statsmodels, at %i seeds", (seeds) => {
  const chance = Chance.fromSeed("statistics", seeds);
  const effects = [0, 0, 0.4, -0.9, 3];
  const columns = effects.map((effect, arm) =>
    Array.from(
      { length: seeds },
      (_, seed) => 50 + 5 * chance.of(seed).normal() + effect + chance.of(seed, arm).normal(),
    ),
  );
  const scores = new Map(columns.map((column, arm) => [String(arm), new Map(column.entries())]));
  const base = estimateOf(columns[0]!)!;
  const ours = compareArms([...scores.keys()], "0", scores).flatMap(({ difference, p, pHolm }) => [
    ...difference!.interval!,
    p,
    pHolm,
  ]);

  const python = execFileSync(SERVICE).toString().trim();
  const theirs: number[] = JSON.parse(
    execFileSync(python, ["-c", REFERENCE], { input: JSON.stringify(columns) }).toString(),
  );
  expect([base.median, ...base.interval!, ...ours]).toEqual(
    theirs.map((figure) => expect.closeTo(figure, 5)),
  );
});
