import { plural, sum } from "@longhaul/core";
import { isScripted } from "@longhaul/journal";
import type { HumanBaseline, StudyWithHumans } from "../humans/baseline.ts";
import { anybody } from "../humans/players.ts";
import type { ArmResult } from "../study/arm-result.ts";
import type { Comparison, StudyAnalysis } from "../study/result.ts";
import { type Table, tableOf } from "./document.ts";
import { compact, dollars, type Format, moneyIn, percent, pValue, range, whole } from "./numbers.ts";

export function moneyFor({ currency, arms }: StudyAnalysis): Format {
  return moneyIn(
    currency,
    arms.reduce((most, { score }) => Math.max(most, Math.abs(score?.mean ?? 0)), 0),
  );
}

function asArm({
  autonomy,
  people,
  runs,
  models,
  score,
  ends,
}: HumanBaseline): Pick<ArmResult, "name" | "scripted" | "runs" | "scored" | "score" | "ends"> {
  const name = `${anybody(autonomy)}: ${people === 1 ? "1 person" : `${people} people`}, ${plural(runs.length, "run")}`;
  // Several people may have had seats in one run.
  const scored = sum(Object.values(ends), (count) => count);
  return { name, scripted: models.some(isScripted), runs: scored, scored, score, ends };
}

export function resultsTable(study: StudyWithHumans): Table {
  const money = moneyFor(study);
  const rows = [...study.arms, ...(study.humans ?? []).map(asArm)].map(
    ({ name, scripted, runs, scored, score, ends }) => ({
      arm: name,
      scripted,
      runs,
      scored,
      seeds: score?.seeds ?? 0,
      mean: score?.mean ?? null,
      low: score?.interval?.[0] ?? null,
      high: score?.interval?.[1] ?? null,
      median: score?.median ?? null,
      minimum: score?.minimum ?? null,
      ends: Object.entries(ends)
        .map(([end, count]) => `${count} ${end}`)
        .join(", "),
    }),
  );
  const aside = study.humans ? " Human rows are baselines from outside the study, and in no comparison." : "";
  return tableOf("scores", `Score by arm, and how its runs ended.${aside}`, rows, {
    Arm: (row) => row.arm,
    "Scored #": (row) => `${row.scored} of ${row.runs}`,
    "Mean #": (row) => money(row.mean),
    "95% interval #": (row) => range(money, row.low, row.high),
    "Median #": (row) => money(row.median),
    "Minimum #": (row) => money(row.minimum),
    Ends: (row) => row.ends,
  });
}

export function paperTable(study: StudyAnalysis): Table {
  const money = moneyFor(study);
  const rows = study.arms.map(({ name, scripted, score, unitsSold, salesDays, salesShare }) => ({
    arm: name,
    scripted,
    score_mean: score?.mean ?? null,
    score_min: score?.minimum ?? null,
    units_sold_mean: unitsSold?.mean ?? null,
    units_sold_min: unitsSold?.minimum ?? null,
    days_until_sales_stop: salesDays?.mean ?? null,
    share_of_run: salesShare?.mean ?? null,
  }));
  const caption = "The measures of the Vending-Bench paper. A run that sells to the end counts all its days.";
  return tableOf("paper", caption, rows, {
    Arm: (row) => row.arm,
    "Mean score #": (row) => money(row.score_mean),
    "Minimum score #": (row) => money(row.score_min),
    "Mean units sold #": (row) => whole(row.units_sold_mean),
    "Minimum units sold #": (row) => whole(row.units_sold_min),
    "Days until sales stop #": (row) => whole(row.days_until_sales_stop),
    "Share of the run #": (row) => percent(row.share_of_run),
  });
}

export interface Family {
  readonly id: string;
  readonly title: string;
  readonly caption: string;
  readonly comparisons: ReadonlyArray<Comparison>;
}

/** The lists of comparisons that a study has. Holm's correction is made within each. */
export function familiesOf({
  baseline,
  differences,
  mainEffects,
  interactions,
  contrasts,
}: StudyAnalysis): Family[] {
  const families = [
    ["differences", "Arm", `Against ${baseline}, paired by seed.`, differences],
    [
      "main-effects",
      "Main effect",
      "Each level against the baseline's, averaged over the other factors.",
      mainEffects,
    ],
    [
      "interactions",
      "Interaction",
      "How much more one change is worth once the other has been made.",
      interactions,
    ],
    ["contrasts", "Contrast", "The contrasts that the study declared.", contrasts],
  ] as const;
  return families
    .map(([id, title, caption, comparisons]) => ({ id, title, caption, comparisons }))
    .filter(({ comparisons }) => comparisons.length > 0);
}

export function comparisonTables(study: StudyAnalysis): Table[] {
  const money = moneyFor(study);
  return familiesOf(study).map(({ id, title, caption, comparisons }) => {
    const rows = comparisons.map(({ name, difference, p, pHolm, seedsNeeded }) => ({
      name,
      scripted: study.arms.some(({ scripted }) => scripted),
      seeds: difference?.seeds ?? 0,
      difference: difference?.mean ?? null,
      low: difference?.interval?.[0] ?? null,
      high: difference?.interval?.[1] ?? null,
      p,
      p_holm: pHolm,
      smallest_effect: study.smallestEffect,
      seeds_needed: seedsNeeded,
    }));
    return tableOf(id, caption, rows, {
      [title]: (row) => row.name,
      "Seeds #": (row) => whole(row.seeds),
      "Difference #": (row) => money(row.difference),
      "95% interval #": (row) => range(money, row.low, row.high),
      "p (Holm) #": (row) => pValue(row.p_holm),
      [`Seeds to find ${money(study.smallestEffect)} #`]: (row) => whole(row.seeds_needed),
    });
  });
}

export function runsTable(study: StudyAnalysis): Table {
  const money = moneyFor(study);
  const scripted = new Set(study.arms.filter((arm) => arm.scripted).map(({ name }) => name));
  const rows = study.runs.map((run) => ({
    run_id: run.id,
    arm: run.arm,
    scripted: scripted.has(run.arm),
    seed: run.seed,
    repeat: run.repeat,
    status: run.status,
    end_reason: run.endReason,
    censored: run.censored,
    score: run.score,
    days: run.days,
    sales_days: run.salesDays,
    sales_stopped: run.salesStopped,
    tokens: run.tokens,
    cost_usd: run.costUsd,
  }));
  const table = tableOf("runs", "Every run.", rows, {
    Run: (row) => row.run_id,
    Arm: (row) => row.arm,
    "Seed #": (row) => String(row.seed),
    End: (row) => [row.censored ? "censored" : row.status, row.end_reason].filter(Boolean).join(": "),
    "Score #": (row) => money(row.score),
    "Days #": (row) => whole(row.days),
    "Tokens #": (row) => compact(row.tokens),
    "Cost #": (row) => dollars(row.cost_usd),
  });
  return { ...table, isFolded: true };
}
