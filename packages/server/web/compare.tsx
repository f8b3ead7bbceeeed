import type { JSX } from "preact";
import type { Outline } from "../src/viewer/shapes.ts";
import { useKeys, Waiting } from "./parts.tsx";
import { Facts, placeOf, useOutline, usePage } from "./run.tsx";
import { nearestTurn, type Strand, Timeline } from "./timeline.tsx";
import { Transcript } from "./transcript.tsx";
import { runLink } from "./words.ts";

/** Where two runs part: the turn after a fork, if one is a fork of the other or both are of one run. */
function partingOf(a: Outline | undefined, b: Outline | undefined): number {
  const forks = [a, b].flatMap((own, at) => {
    const other = (at === 0 ? b : a)?.row;
    return own?.row.parent && [other?.id, other?.parent].includes(own.row.parent)
      ? (own.row.forkTurn ?? 0)
      : [];
  });
  return forks.length > 0 ? Math.min(...forks) + 1 : 1;
}

export function ComparePage({
  ids,
  turns: wanted,
}: {
  ids: [string, string];
  turns: Array<number | undefined>;
}): JSX.Element {
  const [first, second] = [useOutline(ids[0]), useOutline(ids[1])];
  const [a = 1, b = 1] = [0, 1].map((side) => wanted[side] ?? partingOf(first.data, second.data));
  const pages = [usePage(second.data && first.data, a), usePage(first.data && second.data, b)];
  const linkTo = (...turns: number[]): string =>
    `#/compare/${ids.join("/")}/${turns.map((turn) => Math.max(1, turn)).join("/")}`;
  useKeys({
    j: () => location.replace(linkTo(a + 1, b + 1)),
    k: () => location.replace(linkTo(a - 1, b - 1)),
  });
  if (!first.data || !second.data) return <Waiting error={first.error ?? second.error} />;

  const strands = [first.data, second.data].map(
    (outline): Strand => ({ name: outline.row.id, outline, seat: outline.seats[0] ?? "main" }),
  );
  return (
    <div class="run">
      <header class="title">
        <h1>
          {ids[0]} and {ids[1]}
        </h1>
      </header>
      <Timeline
        strands={strands}
        cursor={placeOf(pages[0]?.data, first.data)}
        onPick={(at) => location.replace(linkTo(...strands.map((strand) => nearestTurn(strand, at))))}
      />
      <div class="panes even">
        {strands.map(({ name, outline }, side) => {
          const { data: page, error } = pages[side] ?? {};
          return (
            <section class="side" aria-label={name}>
              <h2>
                <a href={runLink(name, page?.turn)}>{name}</a>
              </h2>
              <Facts row={outline.row} />
              {page ? (
                <Transcript
                  page={page}
                  hasWorld={outline.hasWorld}
                  lastTurn={outline.lastTurn}
                  linkTo={(turn) => (side === 0 ? linkTo(turn, b) : linkTo(a, turn))}
                />
              ) : (
                <Waiting error={error} />
              )}
            </section>
          );
        })}
      </div>
    </div>
  );
}
