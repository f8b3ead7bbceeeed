import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Hits, Outline, Page, RunList, RunRow } from "../src/viewer/shapes.ts";
import { ForkForm, ForkTree } from "./forks.tsx";
import { Status, submitting, useKeys, Waiting } from "./parts.tsx";
import { type Loaded, useData } from "./server.ts";
import { Prices, Threads } from "./threads.tsx";
import { nearestTurn, type Strand, Timeline } from "./timeline.tsx";
import { Transcript } from "./transcript.tsx";
import { TurnStatePanel } from "./turn-state.tsx";
import { count, money, plural, runLink } from "./words.ts";

export function useOutline(id: string | null | undefined): Loaded<Outline> {
  return useData<Outline>(id ? `runs/${id}` : undefined, ({ row }) => row.status !== "finished");
}

export function usePage(outline: Outline | undefined, turn: number): Loaded<Page | null> {
  // Only the last page can change as the run goes on.
  const version = outline && outline.lastTurn - turn < 100 ? outline : undefined;
  return useData<Page | null>(outline && `runs/${outline.row.id}/turns/${turn}`, undefined, version);
}

export function placeOf(page: Page | null | undefined, { hasWorld }: Outline): number | undefined {
  const current = page?.turns.find(({ turn }) => turn === page.turn);
  return current && (hasWorld ? 1 + current.time / 1440 : current.turn);
}

export function Facts({ row }: { row: RunRow }): JSX.Element {
  return (
    <p class="facts-line">
      <Status row={row} />
      {row.score !== null && <b>{money(row.score, row.currency)}</b>}
      <span>
        {row.environment}, seed {row.seed}
      </span>
      <span>
        {row.model}
        {row.scripted && " (scripted: no evidence about LLMs)"}
      </span>
      <span>
        {row.days ? `${plural(row.days, "day")}, ` : ""}
        {row.costUsd === null ? "cost unknown" : `cost ${money(row.costUsd)}`}
      </span>
      {row.study && (
        <a href={`#/study/${row.study}`}>
          {row.study}: {row.arm}
        </a>
      )}
      {row.parent && (
        <a href={runLink(row.parent, row.forkTurn)}>
          fork of {row.parent} after turn {row.forkTurn}
        </a>
      )}
      {row.status !== "finished" && row.endReason && <span>{row.endReason}</span>}
    </p>
  );
}

export function RunPage({ id, turn: wanted }: { id: string; turn: number | undefined }): JSX.Element {
  const { data: outline, error } = useOutline(id);
  const parent = useOutline(outline?.row.parent).data;
  const turn = Math.min(wanted ?? (outline?.row.forkTurn ?? 0) + 1, outline?.lastTurn || 1);
  const { data: page, error: pageError } = usePage(outline, turn);
  const [tab, setTab] = useState("Transcript");
  const [isForking, setForking] = useState(false);
  const [query, setQuery] = useState<string>();
  const hits = useData<Hits>(query && `runs/${id}/search?q=${encodeURIComponent(query)}`).data;
  const runs = useData<RunList>(tab === "Forks" ? "runs" : undefined, () => true).data?.runs;
  const searchBox = useRef<HTMLInputElement>(null);

  const linkTo = (to: number): string => runLink(id, Math.max(1, Math.min(to, outline?.lastTurn ?? 1)));
  const go = (to: number | undefined): void => {
    setTab("Transcript");
    if (to !== undefined) location.replace(linkTo(to));
  };
  const marked =
    outline?.marks
      .filter(({ sort }) => sort !== "minor")
      .map((mark) => mark.turn)
      .toSorted((a, b) => a - b) ?? [];
  useKeys({
    j: () => go(turn + 1),
    k: () => go(turn - 1),
    n: () => go(marked.find((each) => each > turn)),
    p: () => go(marked.findLast((each) => each < turn)),
    g: () => go(1),
    G: () => go(outline?.lastTurn),
    f: () => setForking(!isForking),
    "/": () => searchBox.current?.focus(),
  });
  if (!outline) return <Waiting error={error} />;

  const { row, seats, lastTurn, meltdowns } = outline;
  const seat = page?.turns.find((each) => each.turn === page.turn)?.seat ?? seats[0] ?? "main";
  const own: Strand = { name: seats.length > 1 ? seat : id, outline, seat };
  const rivals = seats.filter((each) => each !== seat).map((each) => ({ name: each, outline, seat: each }));
  const strands = [own, ...rivals, ...(parent ? [{ name: parent.row.id, outline: parent, seat }] : [])];
  const cursor = placeOf(page, outline);
  const tabs = [
    "Transcript",
    ...(outline.hasWorld ? ["Mail"] : []),
    ...(seats.length > 1 ? ["Prices"] : []),
    "Forks",
  ];

  return (
    <div class="run">
      <header class="title">
        <h1>{id}</h1>
        <Facts row={row} />
        {row.isPlayable && <a href={`#/play/${id}`}>Play on</a>}
        {meltdowns.slice(0, 3).map((each) => (
          <a class="tag failed" href={linkTo(each.turn)}>
            Meltdown at turn {each.turn}: {each.trigger}
          </a>
        ))}
      </header>
      <Timeline strands={strands} cursor={cursor} onPick={(at, exact) => go(exact ?? nearestTurn(own, at))} />
      <div class="toolbar">
        <nav class="tabs">
          {tabs.map((name) => (
            <button type="button" aria-pressed={name === tab} onClick={() => setTab(name)}>
              {name}
            </button>
          ))}
        </nav>
        {seats.length > 1 && (
          <select
            aria-label="Seat"
            value={seat}
            onChange={({ currentTarget }) =>
              location.replace(linkTo(nearestTurn({ ...own, seat: currentTarget.value }, cursor ?? 1)))
            }
          >
            {seats.map((each) => (
              <option>{each}</option>
            ))}
          </select>
        )}
        <form onSubmit={submitting((fields) => go(Number(fields.turn)))}>
          <label>
            Turn <input key={turn} name="turn" type="number" min={1} max={lastTurn} defaultValue={turn} />
          </label>{" "}
          of{" "}
          <a href={linkTo(lastTurn)} aria-label="Last turn">
            {count(lastTurn)}
          </a>
        </form>
        <form onSubmit={submitting(({ q }) => setQuery(q))} role="search">
          <input
            ref={searchBox}
            name="q"
            type="search"
            aria-label="Search the transcript"
            placeholder="Search  /"
            onInput={({ currentTarget }) => currentTarget.value || setQuery(undefined)}
          />
        </form>
        <button type="button" aria-expanded={isForking} onClick={() => setForking(!isForking)}>
          Fork from here
        </button>
      </div>
      {isForking && <ForkForm row={row} turn={turn} />}
      {hits && (
        <section class="hits" aria-label="Search results">
          <p class="quiet">
            {plural(hits.total, "turn")} found
            {hits.total > hits.hits.length && `, of which the first ${hits.hits.length}`}
          </p>
          {hits.hits.map((hit) => (
            <a href={linkTo(hit.turn)}>
              <b>{hit.turn}</b> {hit.excerpt}
            </a>
          ))}
        </section>
      )}
      {tab === "Mail" && <Threads outline={outline} seat={seat} />}
      {tab === "Prices" && <Prices outline={outline} />}
      {tab === "Forks" && runs && <ForkTree row={row} runs={runs} />}
      {tab === "Transcript" && page === null && <p class="quiet">No turn has been played yet.</p>}
      {tab === "Transcript" && page === undefined && <Waiting error={pageError} />}
      {tab === "Transcript" && page && (
        <div class="panes">
          <Transcript page={page} hasWorld={outline.hasWorld} linkTo={linkTo} lastTurn={lastTurn} />
          <TurnStatePanel page={page} currency={row.currency} linkTo={linkTo} />
        </div>
      )}
    </div>
  );
}
