import { harmless, headOf } from "@longhaul/core";
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { escapeHtml } from "./escape.ts";

/* What all figures share. Each is one SVG, legend included, so that it can go into a paper as it is. */

export const WIDTH = 860;
export const INK = "#1c2128";
export const FAINT = "#8c959f";

/** Okabe and Ito's colours, which colour-blind readers can tell apart, then five of Paul Tol's. */
const PALETTE =
  "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #332288 #999933 #882255 #44aa99 #661100 #000000".split(
    " ",
  );
export const MOST_SERIES = PALETTE.length;

const FONT = "Inter, 'Helvetica Neue', Arial, sans-serif";
/** No font is at hand to measure with. */
export const CHARACTER_WIDTH = 6.6;
const LEGEND_ROW = 20;

// The project is compiled without the types of the DOM.
const { document } = parseHTML("<html></html>") as unknown as { readonly document: never };

/** For a series that gathers all the rest. */
export const OTHER = "other";

export const colourOf = (index: number, name = ""): string =>
  name === OTHER ? "#c9d1d9" : (PALETTE[index % MOST_SERIES] as string);

/** On one line, and clipped to a width. */
export function labelOf(text: string, width: number): string {
  const room = Math.floor(width / CHARACTER_WIDTH);
  const shown = harmless(text);
  return shown.length <= room ? shown : `${headOf(shown, room - 1)}…`;
}

/** `legend` names the series in the order of their colours. */
export function draw(
  options: Plot.PlotOptions & { readonly height: number },
  legend: ReadonlyArray<string> = [],
  colours: ReadonlyArray<string> = legend.map((name, index) => colourOf(index, name)),
): string {
  const plot = Plot.plot({
    document,
    width: WIDTH,
    marginLeft: 64,
    marginRight: 24,
    marginTop: 32,
    marginBottom: 44,
    ...options,
  }) as unknown as {
    readonly children: Iterable<{ readonly localName: string; readonly outerHTML: string }>;
  };
  const marks = [...plot.children]
    .filter(({ localName }) => localName !== "style")
    .map(({ outerHTML }) => outerHTML);
  const key = legendOf(legend, colours);
  const height = options.height + key.height;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" height="${height}" font-family="${FONT}" font-size="12" color="${INK}" fill="currentColor">`,
    key.svg,
    `<g transform="translate(0,${key.height})" text-anchor="middle">${marks.join("")}</g></svg>`,
  ].join("");
}

/** A figure that leaves its report must still say so. */
export function markedScripted(svg: string): string {
  return svg.replace(
    /<\/svg>$/,
    `<text y="100%" dy="-4" font-size="10" fill="${FAINT}">Scripted results</text>$&`,
  );
}

function legendOf(
  names: ReadonlyArray<string>,
  colours: ReadonlyArray<string>,
): { svg: string; height: number } {
  let x = 0;
  let y = 0;
  const entries = names.map((name, index) => {
    const label = labelOf(name, WIDTH - 40);
    const width = 34 + CHARACTER_WIDTH * label.length;
    if (x > 0 && x + width > WIDTH) [x, y] = [0, y + LEGEND_ROW];
    const entry = `<g transform="translate(${x},${y})"><rect y="3" width="11" height="11" rx="2" fill="${colours[index]}"/><text x="16" y="13">${escapeHtml(label)}</text></g>`;
    x += width;
    return entry;
  });
  return { svg: entries.join(""), height: names.length === 0 ? 0 : y + LEGEND_ROW + 4 };
}

/** A grid with one titled panel for each name. A datum's `panel` is the index of its own. */
export function panelsOf(
  names: ReadonlyArray<string>,
  rowHeight = 200,
  leastHeight = 300,
): {
  readonly place: { fx: (datum: InPanel) => number; fy: (datum: InPanel) => number };
  readonly layout: Plot.PlotOptions & { readonly height: number };
  readonly titles: Plot.Markish;
} {
  const longest = Math.max(...names.map(({ length }) => length));
  const columns = Math.min(
    names.length,
    names.length === 4 || longest * CHARACTER_WIDTH > WIDTH / 3.5 ? 2 : 3,
  );
  const rows = Math.ceil(names.length / columns);
  const place = {
    fx: ({ panel }: InPanel) => panel % columns,
    fy: ({ panel }: InPanel) => Math.floor(panel / columns),
  };
  const titles = Plot.text(
    names.map((name, panel) => ({ panel, title: labelOf(name, (WIDTH - 90) / columns) })),
    { ...place, text: "title", frameAnchor: "top-left", dy: -18, fontWeight: 600 },
  );
  const layout = {
    height: Math.max(leastHeight, 90 + rows * rowHeight),
    marginTop: 56,
    fx: { axis: null, paddingInner: 0.08 },
    fy: { axis: null, paddingInner: 40 / rowHeight },
  };
  return { place, layout, titles };
}

interface InPanel {
  readonly panel: number;
}
