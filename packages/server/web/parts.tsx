/** This module holds the small components and hooks that every page uses. */
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { RunRow } from "../src/viewer/shapes.ts";

export function Problem({ error }: { error: string | undefined }): JSX.Element | null {
  return error === undefined ? null : (
    <p class="problem" role="alert">
      {error}
    </p>
  );
}

export function Waiting({ error }: { error: string | undefined }): JSX.Element {
  return error === undefined ? <p class="quiet">Reading…</p> : <Problem error={error} />;
}

export function Status({ row: { status, endReason, censored } }: { row: RunRow }): JSX.Element {
  const word = censored ? "censored" : endReason === "bankrupt" ? endReason : status;
  return (
    <span class={`tag ${word}`} title={endReason ?? undefined}>
      {word}
    </span>
  );
}

export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
      {hint && <small>{hint}</small>}
    </label>
  );
}

/** Makes a handler for a form's `onSubmit`. Empty fields are left out. */
export function submitting(
  use: (fields: Record<string, string>, data: FormData) => void,
): (event: SubmitEvent) => void {
  return (event) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget as HTMLFormElement, event.submitter);
    use(Object.fromEntries([...data].filter(([, value]) => value !== "")) as Record<string, string>, data);
  };
}

/** Binds keyboard shortcuts, which act anywhere but in a form field. */
export function useKeys(keys: Readonly<Record<string, () => void>>): void {
  const latest = useRef(keys);
  latest.current = keys;
  useEffect(() => {
    function press(event: KeyboardEvent): void {
      const isTyping = (event.target as Element).closest("input, textarea, select") !== null;
      const act = latest.current[event.key];
      if (!act || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
}

export interface Column<Row> {
  readonly name: string;
  readonly value: (row: Row) => string | number | null;
  readonly show?: (row: Row) => ComponentChildren;
  readonly isNumber?: boolean;
}

const ROWS_AT_ONCE = 200;

export function Table<Row>({
  label,
  columns,
  rows,
}: {
  label: string;
  columns: ReadonlyArray<Column<Row>>;
  rows: ReadonlyArray<Row>;
}): JSX.Element {
  const [order, setOrder] = useState<{ name: string; sign: number }>();
  const [most, setMost] = useState(ROWS_AT_ONCE);
  const by = columns.find(({ name }) => name === order?.name);
  function compare(a: Row, b: Row): number {
    const [first = null, second = null] = [a, b].map((row) => by?.value(row));
    if (first === null || second === null) return Number(first === null) - Number(second === null);
    const gap =
      typeof first === "number"
        ? first - Number(second)
        : first.localeCompare(String(second), "en", { numeric: true });
    return gap * (order?.sign ?? 1);
  }
  return (
    <div class="scroll">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ name, isNumber }) => (
              <th
                class={isNumber ? "number" : ""}
                aria-sort={order?.name === name ? (order.sign > 0 ? "ascending" : "descending") : undefined}
              >
                <button
                  type="button"
                  onClick={() => setOrder({ name, sign: order?.name === name ? -order.sign : 1 })}
                >
                  {name}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows
            .toSorted(compare)
            .slice(0, most)
            .map((row) => (
              <tr>
                {columns.map(({ value, show = value, isNumber }) => (
                  <td class={isNumber ? "number" : ""}>{show(row)}</td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
      {rows.length > most && (
        <button type="button" onClick={() => setMost(most * 5)}>
          Show more of {rows.length}
        </button>
      )}
    </div>
  );
}
