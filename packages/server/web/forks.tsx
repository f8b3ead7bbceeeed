import type { JSX } from "preact";
import type { RunRow } from "../src/viewer/shapes.ts";
import { Field, Problem, Status, submitting } from "./parts.tsx";
import { ask, useAction } from "./server.ts";
import { money, runLink } from "./words.ts";

function rootOf(row: RunRow, runs: ReadonlyArray<RunRow>, passed: ReadonlyArray<RunRow> = []): RunRow {
  const parent = runs.find(({ id }) => id === row.parent);
  return parent && !passed.includes(parent) ? rootOf(parent, runs, [...passed, row]) : row;
}

export function ForkTree({ row, runs }: { row: RunRow; runs: ReadonlyArray<RunRow> }): JSX.Element {
  const root = rootOf(row, runs);
  const branch = (run: RunRow): JSX.Element => (
    <li key={run.id}>
      <div>
        {run.id === row.id ? <b>{run.id}</b> : <a href={runLink(run.id)}>{run.id}</a>}
        <span class="quiet">
          {run.forkTurn === null ? "" : `after turn ${run.forkTurn}, `}
          {run.model}
        </span>
        <Status row={run} />
        <span>{money(run.score, run.currency)}</span>
        {run.id !== row.id && <a href={`#/compare/${row.id}/${run.id}`}>compare</a>}
      </div>
      <ul>{runs.filter(({ id, parent }) => parent === run.id && id !== root.id).map(branch)}</ul>
    </li>
  );
  return (
    <ul class="tree" aria-label="Forks">
      {branch(root)}
    </ul>
  );
}

export function ForkForm({ row, turn }: { row: RunRow; turn: number }): JSX.Element {
  const { isBusy, error, run } = useAction();
  const fork = submitting((fields) =>
    run(async () => {
      const { id } = await ask<{ id: string }>(`runs/${row.id}/fork`, { ...fields, turn: turn - 1 });
      location.hash = `#/compare/${row.id}/${id}`;
    }),
  );
  return (
    <form class="card" onSubmit={fork} aria-label="Fork">
      <p>
        The fork keeps turns up to {turn - 1}, and plays turn {turn} anew. A served model costs money from
        there on.
      </p>
      <div class="fields">
        <Field label="Model">
          <input name="model" placeholder={row.model ?? ""} />
        </Field>
        <Field label="Message to the agent">
          <input name="say" />
        </Field>
        <Field label="Changes" hint="One path=value to a line, as for --set">
          <textarea name="set" rows={2} placeholder={"memory.tokens=30000\nlimits.costUsd=5"} />
        </Field>
      </div>
      <Problem error={error} />
      <button type="submit" class="primary" disabled={isBusy}>
        {isBusy ? "Forking…" : "Fork"}
      </button>
    </form>
  );
}
