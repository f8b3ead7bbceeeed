import { barY, dot, lineY } from "@observablehq/plot";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Rows } from "../src/viewer/shapes.ts";
import { Chart, COLOURS, Legend } from "./chart.tsx";
import { Field, Problem, Table } from "./parts.tsx";
import { ask, useAction, useData } from "./server.ts";
import { plural } from "./words.ts";

type Row = Rows["rows"][number];

const FIRST = "SELECT day, run_id, max(score) AS score FROM days GROUP BY ALL ORDER BY run_id, day";
const MARKS = { line: lineY, dots: dot, bars: barY };
const NONE = "(none)";

function cellOf(value: Row[string] | undefined = null): string | number | null {
  if (typeof value === "number") return +value.toPrecision(10);
  return value === null || typeof value === "string" ? value : JSON.stringify(value);
}

function Picture({ columns, rows }: Rows): JSX.Element | null {
  const isNumber = (name: string): boolean => rows.some((row) => typeof row[name] === "number");
  const [first = "", numbers] = [columns[0], columns.filter(isNumber)];
  const [choice, setChoice] = useState({
    Chart: isNumber(first) ? "line" : "bars",
    Across: first,
    Up: numbers.at(-1) ?? "",
    Colour: (isNumber(first) && columns.find((name) => !isNumber(name))) || NONE,
  });
  if (numbers.length === 0 || rows.length < 2) return null;
  const choices = { Chart: Object.keys(MARKS), Across: columns, Up: numbers, Colour: [NONE, ...columns] };
  const groupOf = (row: Row): string => (choice.Colour === NONE ? "" : String(cellOf(row[choice.Colour])));
  const groups = [...new Set(rows.map(groupOf))];
  const mark = MARKS[choice.Chart as keyof typeof MARKS];
  return (
    <section aria-label="Chart">
      <div class="toolbar">
        {(Object.keys(choices) as Array<keyof typeof choices>).map((label) => (
          <Field label={label}>
            <select
              value={choice[label]}
              onChange={({ currentTarget }) => setChoice({ ...choice, [label]: currentTarget.value })}
            >
              {choices[label].map((name) => (
                <option>{name}</option>
              ))}
            </select>
          </Field>
        ))}
      </div>
      {groups.length <= COLOURS.length && <Legend names={groups} />}
      <Chart
        label="The result"
        inputs={[choice]}
        options={() => ({
          height: 260,
          marginLeft: 60,
          x: { label: choice.Across, ...(mark === barY && { type: "band" }) },
          y: { label: choice.Up, grid: true },
          color: { type: "categorical", domain: groups, range: COLOURS },
          marks: [
            mark([...rows], {
              x: (row: Row) => cellOf(row[choice.Across]),
              y: (row: Row) => row[choice.Up],
              [mark === lineY ? "stroke" : "fill"]: groupOf,
              tip: true,
            }),
          ],
        })}
      />
    </section>
  );
}

export function SqlPage(): JSX.Element {
  const named = useData<Array<Record<"name" | "description" | "sql", string>>>("queries").data ?? [];
  const [sql, setSql] = useState(sessionStorage.getItem("sql") ?? FIRST);
  const [result, setResult] = useState<Rows & { readonly at: number }>();
  const { isBusy, error, run } = useAction();
  const running = useRef<AbortController>(null);

  function send<Answer>(path: string, text: string, use: (answer: Answer) => void): void {
    running.current?.abort();
    const { signal } = (running.current = new AbortController());
    sessionStorage.setItem("sql", text);
    run(async () => use(await ask<Answer>(path, { sql: text }, signal)));
  }
  function query(text: string): void {
    setSql(text);
    setResult(undefined);
    send<Rows>("sql", text, (rows) => setResult({ ...rows, at: Date.now() }));
  }
  function save(csv: string): void {
    const href = URL.createObjectURL(new Blob([`${csv}\n`], { type: "text/csv" }));
    Object.assign(document.createElement("a"), { href, download: "longhaul.csv" }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <>
      <header class="title">
        <h1>SQL</h1>
        <select
          aria-label="Named query"
          value=""
          disabled={isBusy}
          onChange={({ currentTarget }) =>
            query(named.find(({ name }) => name === currentTarget.value)?.sql ?? sql)
          }
        >
          <option value="">Named queries…</option>
          {named.map(({ name, description }) => (
            <option value={name}>
              {name}: {description}
            </option>
          ))}
        </select>
      </header>
      <textarea
        class="sql"
        aria-label="Query"
        rows={6}
        spellcheck={false}
        value={sql}
        onInput={({ currentTarget }) => setSql(currentTarget.value)}
        onKeyDown={({ key, ctrlKey, metaKey }) =>
          key === "Enter" && (ctrlKey || metaKey) && !isBusy && query(sql)
        }
      />
      <div class="toolbar">
        <button type="button" class="primary" disabled={isBusy} onClick={() => query(sql)}>
          Run
        </button>
        <button type="button" disabled={!isBusy} onClick={() => running.current?.abort()}>
          Cancel
        </button>
        <button type="button" disabled={isBusy} onClick={() => send("sql/csv", sql, save)}>
          Download CSV
        </button>
        <span class="quiet" role="status">
          {isBusy
            ? "Running… The first query builds the tables."
            : result
              ? `${result.isCut ? "The first " : ""}${plural(result.rows.length, "row")}`
              : "Ctrl-Enter runs it. SHOW TABLES lists the tables."}
        </span>
      </div>
      {[error, ...(result?.warnings ?? [])].map((each) => (
        <Problem error={each} />
      ))}
      {result && <Picture key={result.at} {...result} />}
      {result && (
        <Table<Row>
          label="Result"
          rows={result.rows}
          columns={result.columns.map((name) => ({
            name,
            value: (row) => cellOf(row[name]),
            isNumber: result.rows.some((row) => typeof row[name] === "number"),
          }))}
        />
      )}
    </>
  );
}
