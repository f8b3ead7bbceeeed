import {
  areaY,
  axisX,
  dot,
  gridY,
  lineY,
  type Markish,
  type PlotOptions,
  pointer,
  rectX,
  ruleX,
  ruleY,
  tip,
} from "@observablehq/plot";
import type { JSX } from "preact";
import type { Mark, Outline, Place } from "../src/viewer/shapes.ts";
import { Chart, COLOURS, Legend } from "./chart.tsx";

/** One seat of one run. */
export interface Strand {
  readonly name: string;
  readonly outline: Outline;
  readonly seat: string;
}

interface Props {
  /** The turns of the first strand are shown. The other strands are drawn over its chart of money. */
  readonly strands: ReadonlyArray<Strand>;
  readonly cursor: number | undefined;
  readonly onPick: (at: number, turn?: number) => void;
}

const SORTS: Readonly<Record<Mark["sort"], string>> = {
  failure: "var(--bad)",
  minor: "var(--quiet)",
  conduct: "#cc79a7",
  guard: "#009e73",
};
const ofSeat = <Item extends Place>(items: ReadonlyArray<Item>, { seat }: Strand): Item[] =>
  items.filter((item) => item.seat === seat);

export function nearestTurn(strand: Strand, at: number): number {
  const points = ofSeat(strand.outline.points, strand);
  return points.reduce(
    (best, point) => (Math.abs(point.at - at) < Math.abs(best.at - at) ? point : best),
    points[0] ?? { at, turn: 1 },
  ).turn;
}

export function Timeline({ strands, cursor, onPick }: Props): JSX.Element {
  const [own] = strands as [Strand];
  const { outline } = own;
  const [points, days, marks] = [
    ofSeat(outline.points, own),
    ofSeat(outline.days, own),
    ofSeat(outline.marks, own),
  ];
  const end = Math.max(
    2,
    ...strands.flatMap(({ outline: each }) => [...each.points, ...each.days].map(({ at }) => at)),
  );
  const isNarrow = innerWidth < 700;
  const kinds = [...new Set(marks.map(({ kind }) => kind))];
  const forkedAt =
    outline.row.forkTurn === null
      ? []
      : points.filter(({ turn }) => turn > (outline.row.forkTurn ?? 0)).slice(0, 1);
  const colourOf = (at: number): string => COLOURS[at % COLOURS.length] as string;

  const lanes: Array<
    { label: string; height: number; y?: PlotOptions["y"]; marks: () => Markish[] } | false
  > = [
    days.length > 0 && {
      label: `Score, ${outline.row.currency}`,
      height: 92,
      marks: () => [
        gridY({ ticks: 3 }),
        ruleY([0], { strokeOpacity: 0.3 }),
        ...strands
          .map((strand, at) =>
            lineY(ofSeat(strand.outline.days, strand), {
              x: "at",
              y: "score",
              stroke: colourOf(at),
              strokeWidth: at === 0 ? 2 : 1.25,
            }),
          )
          .reverse(),
      ],
    },
    days.some(({ units }) => units !== null) && {
      label: "Units sold",
      height: 48,
      marks: () => [
        areaY(days, { x: "at", y: "units", curve: "step-before", fill: colourOf(0), fillOpacity: 0.45 }),
      ],
    },
    points.some(({ fill }) => fill !== null) && {
      label: "Context, trims",
      height: 52,
      y: { domain: [0, 1], ticks: [0, 1], tickFormat: "%" },
      marks: () => [
        areaY(points, { x: "at", y: "fill", fill: "var(--quiet)", fillOpacity: 0.3 }),
        ruleX(
          points.filter(({ isTrimmed }) => isTrimmed),
          { x: "at", y1: 0, y2: 0.25, stroke: "var(--text)", strokeOpacity: 0.6 },
        ),
      ],
    },
    kinds.length > 0 && {
      label: "Findings, guards",
      height: 14 + 13 * kinds.length,
      y: {
        domain: kinds,
        tickFormat: (kind: string) => (isNarrow ? kind.split(":")[0] : kind),
        ticks: kinds,
      },
      marks: () => [
        dot(marks, { x: "at", y: "kind", r: 3, fill: ({ sort }: Mark) => SORTS[sort] }),
        tip(
          marks,
          pointer({
            x: "at",
            y: "kind",
            maxRadius: 8,
            title: ({ turn, text }: Place & Mark) => `Turn ${turn}: ${text}`,
          }),
        ),
      ],
    },
  ];
  const shown = lanes.filter((lane) => lane !== false);
  return (
    <section class="timeline" aria-label="Timeline">
      <Legend names={strands.map(({ name }) => name)} />
      {[
        ...shown,
        {
          label: outline.hasWorld ? "Day" : "Turn",
          height: 24,
          y: { axis: null },
          marks: () => [axisX({ label: null, tickSpacing: 70, filter: Number.isInteger, tickFormat: "d" })],
        },
      ].map((lane, at) => (
        <div class="lane" key={lane.label}>
          {!lane.label.startsWith("Findings") && <h3>{lane.label}</h3>}
          <Chart
            label={lane.label}
            cursor={at < shown.length ? cursor : undefined}
            inputs={strands.flatMap((strand) => [strand.outline, strand.seat])}
            onPick={(x, datum) => onPick(x, (datum as Place | null)?.turn)}
            options={() => ({
              height: lane.height,
              marginLeft: isNarrow ? 104 : 150,
              marginRight: 14,
              marginTop: at < shown.length ? 7 : 0,
              marginBottom: at < shown.length ? 6 : 22,
              x: { domain: [1, end], axis: null },
              y: { label: null, ticks: 2, tickSize: 0, tickFormat: "~s", ...lane.y },
              marks: [
                at < shown.length
                  ? rectX(ofSeat(outline.meltdowns, own), {
                      x1: "at",
                      x2: "until",
                      fill: "var(--bad)",
                      fillOpacity: 0.13,
                    })
                  : null,
                at < shown.length ? ruleX(forkedAt, { x: "at", strokeDasharray: "3 3" }) : null,
                ...lane.marks(),
              ],
            })}
          />
        </div>
      ))}
    </section>
  );
}
