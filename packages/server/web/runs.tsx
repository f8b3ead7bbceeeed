import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { RunList, RunRow } from "../src/viewer/shapes.ts";
import { type Column, Status, Table, useKeys, Waiting } from "./parts.tsx";
import { useData } from "./server.ts";
import { count, money, plural, runLink } from "./words.ts";

type Group = readonly [name: string, runs: RunRow[]];

const numeric = <Row,>(
  name: string,
  value: (row: Row) => number | null,
  show: Column<Row>["show"] = (row) => value(row)?.toLocaleString("en-US"),
): Column<Row> => ({ name, value, show, isNumber: true });
const isScored = ({ status, censored, score }: RunRow): boolean =>
  status === "finished" && !censored && score !== null;

function meanScore([, runs]: Group): number | null {
  const scores = runs.filter(isScored).map(({ score }) => score ?? 0);
  return scores.length === 0 ? null : scores.reduce((total, score) => total + score) / scores.length;
}

function costOf([, runs]: Group): number | null {
  return runs.some(({ costUsd }) => costUsd === null)
    ? null
    : runs.reduce((total, { costUsd }) => total + (costUsd ?? 0), 0);
}

/**
 * Groups runs by arm. Runs of one arm that differ in their set-up, as after a resume under another limit, get
 * a row each.
 */
function armsOf(runs: ReadonlyArray<RunRow>): Group[] {
  return [...Map.groupBy(runs, ({ arm }) => arm ?? "")].flatMap(([arm, own]) => {
    const setups = [...Map.groupBy(own, ({ setup }) => setup)];
    return setups.map(
      ([setup, alike]): Group => [setups.length > 1 ? `${arm} (setup ${setup})` : arm, alike],
    );
  });
}

const OF_GROUPS: ReadonlyArray<Column<Group>> = [
  numeric<Group>(
    "Finished",
    ([, runs]) => runs.filter(({ status }) => status === "finished").length,
    ([, runs]) =>
      `${count(runs.filter(({ status }) => status === "finished").length)} of ${count(runs.length)}`,
  ),
  numeric<Group>("With a meltdown", ([, runs]) => runs.filter(({ meltdown }) => meltdown !== null).length),
  numeric<Group>("Cost", costOf, (group) => money(costOf(group)) || "unknown"),
];
const OF_STUDIES: ReadonlyArray<Column<Group>> = [
  { name: "Study", value: ([name]) => name, show: ([name]) => <a href={`#/study/${name}`}>{name}</a> },
  numeric<Group>("Arms", ([, runs]) => new Set(runs.map(({ arm }) => arm)).size),
  ...OF_GROUPS,
];
const OF_ARMS: ReadonlyArray<Column<Group>> = [
  { name: "Arm", value: ([name]) => name },
  numeric<Group>("Mean score", meanScore, (group) => money(meanScore(group), group[1][0]?.currency)),
  ...OF_GROUPS,
];

export function RunsPage({ study }: { study?: string | undefined }): JSX.Element {
  const { data, error } = useData<RunList>("runs", () => true);
  const [filter, setFilter] = useState("");
  const [chosen, setChosen] = useState<string[]>([]);
  const filterBox = useRef<HTMLInputElement>(null);
  useKeys({ "/": () => filterBox.current?.focus() });
  if (!data) return <Waiting error={error} />;

  const words = filter.toLowerCase().split(/\s+/);
  const textOf = (row: RunRow): string =>
    [row.id, row.arm, row.environment, row.model, row.status, row.endReason, row.meltdown && "meltdown"]
      .join(" ")
      .toLowerCase();
  const all = data.runs.filter((row) => study === undefined || row.study === study);
  const runs = all
    .filter((row) => words.every((word) => textOf(row).includes(word)))
    .toSorted((a, b) => (b.startedAt ?? "z").localeCompare(a.startedAt ?? "z"));
  const members = runs.filter((row) => row.study !== null);
  const groups = study === undefined ? [...Map.groupBy(members, (row) => row.study ?? "")] : armsOf(members);
  const toggle = (id: string): void =>
    setChosen(chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen, id].slice(-2));
  const columns: Column<RunRow>[] = [
    {
      name: "Run",
      value: ({ id }) => id,
      show: ({ id, status, endReason }) =>
        status === "damaged" ? (
          <>
            {id}
            <small>{endReason}</small>
          </>
        ) : (
          <span class="whole">
            <input
              type="checkbox"
              aria-label={`Compare ${id}`}
              checked={chosen.includes(id)}
              onChange={() => toggle(id)}
            />{" "}
            <a href={runLink(id)}>{id}</a>
          </span>
        ),
    },
    { name: "Status", value: ({ status }) => status, show: (row) => <Status row={row} /> },
    study === undefined
      ? { name: "Environment", value: ({ environment }) => environment }
      : { name: "Arm", value: ({ arm }) => arm },
    { name: "Model", value: ({ model }) => model },
    numeric<RunRow>("Seed", ({ seed }) => seed),
    numeric<RunRow>(
      "Score",
      ({ score }) => score,
      ({ score, currency }) => money(score, currency),
    ),
    numeric<RunRow>("Days", ({ days }) => days),
    numeric<RunRow>("Turns", ({ turns }) => turns),
    numeric<RunRow>(
      "Cost",
      ({ costUsd }) => costUsd,
      ({ costUsd }) => money(costUsd),
    ),
    numeric<RunRow>(
      "Meltdown",
      ({ meltdown }) => meltdown,
      ({ id, meltdown }) =>
        meltdown !== null && (
          <a class="bad" href={runLink(id, meltdown)}>
            turn {meltdown}
          </a>
        ),
    ),
  ];

  return (
    <>
      <header class="title">
        <h1>{study ?? "Runs"}</h1>
        <span class="quiet">
          {plural(all.length, "run")}
          {data.pending > 0 && `, and ${data.pending} being read`}
        </span>
        <input
          ref={filterBox}
          type="search"
          aria-label="Filter"
          placeholder="Filter  /"
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
        {chosen.length === 2 && (
          <a class="button primary" href={`#/compare/${chosen.join("/")}`}>
            Compare
          </a>
        )}
      </header>
      {all.length + data.pending === 0 && (
        <p>
          There are no runs here yet. Start one with <code>longhaul run vending --model scripted</code>, or{" "}
          <a href="#/play">play</a>.
        </p>
      )}
      {groups.length > 0 && (
        <Table
          label={study === undefined ? "Studies" : "Arms"}
          columns={study === undefined ? OF_STUDIES : OF_ARMS}
          rows={groups}
        />
      )}
      {study !== undefined && (
        <p class="quiet">
          Means are of finished, uncensored runs. For intervals and tests:{" "}
          <code>longhaul report {study}</code>
        </p>
      )}
      {runs.length > 0 && <Table label="Runs" columns={columns} rows={runs} />}
      {all.some(({ scripted }) => scripted) && (
        <p class="quiet">A scripted player's results are no evidence about LLMs.</p>
      )}
    </>
  );
}
