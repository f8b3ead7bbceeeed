import { groupBy, sum } from "@longhaul/core";
import * as Plot from "@observablehq/plot";
import type { Select } from "../sql/query.ts";
import { estimateOf } from "../statistics/estimate.ts";
import type { StudyAnalysis } from "../study/result.ts";
import { colourOf, draw, MOST_SERIES, OTHER, panelsOf } from "./canvas.ts";
import type { Figure } from "./document.ts";
import { armNames } from "./figures.ts";
import { compact } from "./numbers.ts";
import { OF_PLAYER_0 } from "./subjects.ts";

/* Figures over simulated time, of the runs in `members`. */

const MOST_POINTS = 120;
const MOST_LINES = 40;
const MOST_TOOLS = 7;
const MOST_PERIODS = 26;

const SHOWN = `(FROM members WHERE panel < ${MOST_SERIES})`;

/** Each run's score on evenly spaced days. A scored run that ended early keeps its last one. */
const BALANCES = `
  WITH shown AS ${SHOWN},
    span AS (SELECT max(days) AS last, ceil(max(days) / ${MOST_POINTS})::INTEGER AS step FROM shown),
    grid AS (SELECT unnest(list_distinct(list_append(range(1, last, step), last))) AS day FROM span WHERE last > 0),
    scores AS (SELECT run_id, day, days.score FROM days ${OF_PLAYER_0} SEMI JOIN shown USING (run_id))
  SELECT run_id AS id, panel, seed, grid.day, status = 'finished' AND NOT censored AS "isScored",
    CASE WHEN grid.day >= shown.days AND "isScored" THEN shown.score ELSE scores.score END AS value
  FROM shown CROSS JOIN grid LEFT JOIN scores USING (run_id, day)
  WHERE value IS NOT NULL ORDER BY panel, seed, id, grid.day`;

interface Balance {
  readonly id: string;
  readonly panel: number;
  readonly seed: number;
  readonly day: number;
  readonly isScored: boolean;
  readonly value: number;
}

export async function balanceFigure(select: Select, study: StudyAnalysis): Promise<Figure[]> {
  const balances = await select<Balance>(BALANCES);
  if (balances.length === 0) return [];
  const scored = balances.filter(({ isScored }) => isScored);
  const means = [...groupBy(scored, ({ panel, day }) => `${panel} ${day}`).values()].map((points) => {
    const { panel, day } = points[0] as Balance;
    const seeds = [...groupBy(points, ({ seed }) => seed).values()];
    const estimate = estimateOf(seeds.map((repeats) => sum(repeats, ({ value }) => value) / repeats.length));
    return { panel, day, mean: estimate?.mean, low: estimate?.interval?.[0], high: estimate?.interval?.[1] };
  });
  const drawn = new Set(
    [...groupBy(balances, ({ panel }) => panel).values()].flatMap((own) =>
      [...new Set(own.map(({ id }) => id))].slice(0, MOST_LINES),
    ),
  );
  const { place, layout, titles } = panelsOf(armNames(study));
  const colour = ({ panel }: { panel: number }): string => colourOf(panel);
  const lines = (isScored: boolean): Plot.Markish =>
    Plot.lineY(
      balances.filter((point) => point.isScored === isScored && drawn.has(point.id)),
      {
        ...place,
        x: "day",
        y: "value",
        z: "id",
        stroke: colour,
        strokeWidth: 0.8,
        strokeOpacity: isScored ? 0.4 : 0.8,
        ...(!isScored && { strokeDasharray: "3 3" }),
      },
    );
  const svg = draw({
    ...layout,
    x: { label: "Day", tickFormat: "d" },
    y: {
      label: `Score so far (${study.currency})`,
      grid: true,
      zero: true,
      nice: true,
      ticks: 5,
      tickFormat: compact,
    },
    marks: [
      Plot.areaY(means, { ...place, x: "day", y1: "low", y2: "high", fill: colour, fillOpacity: 0.15 }),
      lines(true),
      lines(false),
      Plot.lineY(means, { ...place, x: "day", y: "mean", stroke: colour, strokeWidth: 2.5 }),
      titles,
    ],
  });
  const caption = [
    `Balance over time: a thin line for each run${drawn.size < new Set(balances.map(({ id }) => id)).size ? ` (the first ${MOST_LINES} of each arm)` : ""}, and the mean over seeds with its 95% band.`,
    "A run that ends early, as by bankruptcy, keeps its last value.",
    scored.length < balances.length ? "Dashed runs are not scored, and are in no mean." : "",
  ];
  return [{ id: "balance", caption: caption.join(" ").trim(), svg }];
}

/** Calls a day in each period, over the days that an arm's runs played in it. */
const TOOL_USE = `
  WITH shown AS ${SHOWN},
    span AS (SELECT ceil(max(days) / ${MOST_PERIODS})::INTEGER AS step FROM shown),
    played AS (
      SELECT panel, (day - 1) // step AS period, count(*) AS days, min(day) - 1 AS since, max(day) AS until
      FROM days ${OF_PLAYER_0} JOIN shown USING (run_id), span GROUP BY ALL),
    calls AS (SELECT panel, (day - 1) // step AS period, tool FROM tool_calls ${OF_PLAYER_0} JOIN shown USING (run_id), span),
    top AS (SELECT tool, row_number() OVER (ORDER BY count(*) DESC, tool) AS rank FROM calls GROUP BY tool)
  SELECT panel, since, until, least(rank - 1, ${MOST_TOOLS}) AS rank, if(top.rank > ${MOST_TOOLS}, '${OTHER}', tool) AS tool,
    count(*) / any_value(days) AS rate
  FROM calls JOIN top USING (tool) JOIN played USING (panel, period) GROUP BY ALL ORDER BY rank, panel, since`;

export async function toolUseFigure(select: Select, study: StudyAnalysis): Promise<Figure[]> {
  const uses = await select<{ panel: number; rank: number; tool: string }>(TOOL_USE);
  if (uses.length === 0) return [];
  const { place, layout, titles } = panelsOf(armNames(study));
  const ranks = [...new Map(uses.map(({ rank, tool }) => [rank, tool]))];
  const fill = ({ rank, tool }: { rank: number; tool: string }): string =>
    colourOf(
      ranks.findIndex(([each]) => each === rank),
      tool,
    );
  const svg = draw(
    {
      ...layout,
      x: { label: "Day", tickFormat: "d" },
      y: { label: "Calls a day", grid: true, nice: true, ticks: 5 },
      marks: [
        Plot.rectY(uses, { ...place, x1: "since", x2: "until", y: "rate", fill, insetRight: 0.5 }),
        titles,
      ],
    },
    ranks.map(([, tool]) => tool),
  );
  return [{ id: "tools", caption: "Tool calls a day, over the runs that were still playing.", svg }];
}
