import { type PlotOptions, plot } from "@observablehq/plot";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** This is Okabe and Ito's palette, whose colours people with any colour vision can tell apart. */
export const COLOURS = [
  "#2b8cd6",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#d55e00",
  "#56b4e9",
  "#a3a300",
  "#8a8f98",
];

interface Props {
  readonly label: string;
  readonly options: () => PlotOptions;
  /** The chart is drawn again when one of these values changes. */
  readonly inputs: ReadonlyArray<unknown>;
  /** Where on the x axis a line stands. */
  readonly cursor?: number | undefined;
  /** This is called on a click, with the datum under it if there is one. */
  readonly onPick?: (x: number, datum: unknown) => void;
}

export function Chart({ label, options, inputs, cursor, onPick }: Props): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [figure, setFigure] = useState<ReturnType<typeof plot>>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.round(entry?.contentRect.width ?? 0)));
    observer.observe(box.current as Element);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width === 0) return undefined;
    const drawn = plot({ width, ariaLabel: label, ...options() });
    box.current?.append(drawn);
    setFigure(drawn);
    return () => drawn.remove();
  }, [width, ...inputs]);

  const scale = figure?.scale("x");
  function pick({ clientX }: MouseEvent): void {
    const x = scale?.invert?.(clientX - (box.current?.getBoundingClientRect().left ?? 0)) as
      | number
      | undefined;
    if (x !== undefined) onPick?.(x, figure?.value);
  }
  return (
    <div class={onPick ? "chart pickable" : "chart"} onClick={pick}>
      <div ref={box} />
      {cursor !== undefined && scale && (
        <i class="cursor" style={{ left: `${scale.apply(cursor) as number}px` }} />
      )}
    </div>
  );
}

export function Legend({ names }: { names: ReadonlyArray<string> }): JSX.Element | null {
  if (names.length < 2) return null;
  return (
    <p class="legend">
      {names.map((name, at) => (
        <span>
          <i style={{ background: COLOURS[at % COLOURS.length] }} />
          {name}
        </span>
      ))}
    </p>
  );
}
