import * as Plot from "@observablehq/plot";
import { isScored, type StudyAnalysis } from "../study/result.ts";
import {
  CHARACTER_WIDTH,
  colourOf,
  draw,
  FAINT,
  INK,
  labelOf,
  MOST_SERIES,
  panelsOf,
  WIDTH,
} from "./canvas.ts";
import type { Figure } from "./document.ts";
import { compact, percent } from "./numbers.ts";
import { familiesOf } from "./tables.ts";

/* The figures that need only a study's result. Each gives none when it has nothing to show. */

const MOST_EFFECTS = 40;

export const armNames = ({ arms }: StudyAnalysis): string[] =>
  arms.slice(0, MOST_SERIES).map(({ name }) => name);

export function effectsFigure(study: StudyAnalysis): Figure[] {
  const lines = familiesOf(study)
    .flatMap(({ title, comparisons }) => [
      {
        label: title === "Arm" ? `Against ${study.baseline}` : `${title}s`,
        isHeading: true,
        difference: null,
        pHolm: null,
      },
      ...comparisons
        .slice(0, MOST_EFFECTS)
        .map(({ name, ...rest }) => ({ label: name, isHeading: false, ...rest })),
    ])
    .map(({ difference, ...line }, y) => ({
      ...line,
      y,
      mean: difference?.mean,
      low: difference?.interval?.[0],
      high: difference?.interval?.[1],
    }));
  const known = lines.filter(({ mean }) => mean !== undefined);
  if (known.length === 0) return [];
  const marginLeft = Math.min(
    0.58 * WIDTH,
    30 + CHARACTER_WIDTH * Math.max(...lines.map(({ label }) => label.length)),
  );
  const labels = (isHeading: boolean): Plot.Markish =>
    Plot.text(
      lines.filter((line) => line.isHeading === isHeading),
      {
        y: "y",
        text: ({ label }: { label: string }) => labelOf(label, marginLeft - 10),
        frameAnchor: "left",
        dx: (isHeading ? 0 : 10) - marginLeft,
        fontWeight: isHeading ? 600 : 400,
      },
    );
  const svg = draw({
    height: 56 + 26 * lines.length,
    marginLeft,
    marginTop: 8,
    x: {
      label: `Difference in score (${study.currency})`,
      grid: true,
      nice: true,
      ticks: 6,
      tickFormat: compact,
    },
    y: { type: "point", axis: null, domain: lines.map(({ y }) => y) },
    marks: [
      Plot.ruleX([0], { stroke: FAINT }),
      Plot.ruleY(known, { y: "y", x1: "low", x2: "high", strokeWidth: 2 }),
      Plot.dot(known, {
        y: "y",
        x: "mean",
        r: 4,
        stroke: INK,
        fill: ({ pHolm }: { pHolm: number | null }) => ((pHolm ?? 1) < 0.05 ? INK : "white"),
      }),
      labels(true),
      labels(false),
    ],
  });
  const caption =
    "Effects on the score, with 95% intervals. A filled dot has p < 0.05 after Holm's correction.";
  return [{ id: "effects", caption, svg }];
}

export function survivalFigure(study: StudyAnalysis): Figure[] {
  const { place, layout, titles } = panelsOf(armNames(study), 140);
  const lastDay = study.runs.reduce((last, { days }) => Math.max(last, days), 0);
  const steps = study.arms.slice(0, MOST_SERIES).flatMap(({ survival }, panel) => {
    const last = survival.at(-1);
    if (!last) return [];
    const start = { day: 0, surviving: 1, interval: [1, 1], censored: 0 };
    const end = last.surviving === 0 ? [{ ...last, day: lastDay }] : [];
    return [start, ...survival, ...end].map(({ interval: [low, high], ...step }) => ({
      ...step,
      low,
      high,
      panel,
      colour: colourOf(panel),
    }));
  });
  if (steps.length === 0) return [];
  const curve = { ...place, x: "day", curve: "step-after" } as const;
  const svg = draw({
    ...layout,
    x: { label: "Day", tickFormat: "d" },
    y: { label: "Still selling", domain: [0, 1], grid: true, ticks: 2, tickFormat: percent },
    marks: [
      Plot.areaY(steps, { ...curve, y1: "low", y2: "high", fill: "colour", fillOpacity: 0.15 }),
      Plot.lineY(steps, { ...curve, y: "surviving", stroke: "colour", strokeWidth: 2 }),
      Plot.dot(
        steps.filter(({ censored }) => censored > 0),
        { ...place, x: "day", y: "surviving", symbol: "plus", stroke: "colour" },
      ),
      titles,
    ],
  });
  const caption =
    "Kaplan–Meier estimates of the days until sales stop, with 95% bands. Sales stop at the last sale of a run that ends bankrupt or with 14 days without one. A cross marks runs that were still selling when last seen.";
  return [{ id: "survival", caption, svg }];
}

export function costFigure(study: StudyAnalysis): Figure[] {
  const names = armNames(study);
  const isPriced = Boolean(study.costUsd);
  const points = study.runs
    .filter((run) => isScored(run) && names.includes(run.arm))
    .map(({ arm, score, costUsd, tokens }) => ({
      score,
      cost: isPriced ? costUsd : tokens,
      colour: colourOf(names.indexOf(arm)),
    }));
  if (points.length === 0) return [];
  const position = { x: "cost", y: "score", fill: "colour" };
  const svg = draw(
    {
      height: 380,
      x: {
        label: isPriced ? "Cost of a run (USD)" : "Tokens in a run",
        zero: true,
        nice: true,
        grid: true,
        tickFormat: compact,
      },
      y: { label: `Score (${study.currency})`, nice: true, grid: true, tickFormat: compact },
      marks: [
        Plot.dot(points, { ...position, r: 3, fillOpacity: 0.5 }),
        Plot.dot(
          points,
          Plot.groupZ({ x: "mean", y: "mean" }, { ...position, r: 7, symbol: "diamond", stroke: "white" }),
        ),
      ],
    },
    names,
  );
  const basis = isPriced
    ? ""
    : ` Tokens stand in for cost, which is ${study.costUsd === null ? "not known" : "nil"}.`;
  return [
    {
      id: "cost",
      caption: `Score against cost: a dot for each scored run, and a diamond for each arm's mean.${basis}`,
      svg,
    },
  ];
}
