import type { DuckDBResultReader } from "@duckdb/node-api";
import { BadInput, harmlessLines, type Json, messageOf } from "@longhaul/core";
import { type RunsOptions, withViews } from "../store/views.ts";
import { addFactorColumns } from "./factors.ts";
import { sqlOf } from "./named.ts";
import { confine, readOnlyStatement } from "./read-only.ts";
import { toJson } from "./values.ts";

export interface QueryResult {
  readonly columns: string[];
  readonly rows: Array<Record<string, Json>>;
}

export interface Querier {
  /** Runs one read-only statement, or a named query. With `mostRows`, it may stop soon after that many. */
  query(sql: string, mostRows?: number): Promise<QueryResult>;
  /** Makes the statement that is running fail. */
  interrupt(): void;
}

/** Runs one read-only statement, or a named query, on the tables of all runs. */
export function query(sql: string, options: RunsOptions): Promise<QueryResult> {
  return withQuerier(options, (querier) => querier.query(sql));
}

/** Lends the tables of all runs, as they stand at the first query, for any number of a user's queries. */
export function withQuerier<A>(options: RunsOptions, use: (querier: Querier) => Promise<A>): Promise<A> {
  return withViews(options, ({ db, attach }) => {
    let ready: Promise<void> | undefined;
    let isInterruptible = false;
    async function prepare(): Promise<void> {
      const { paths } = await attach();
      await addFactorColumns(db);
      await confine(db, paths);
      isInterruptible = true;
    }
    return use({
      async query(sql, mostRows = Infinity) {
        // First, so that a typing mistake does not wait for a cache to be built.
        const statement = await readOnlyStatement(db, sqlOf(sql)).catch(rethrowAsBadQuery);
        ready ??= prepare();
        await ready;
        const reading =
          mostRows < Infinity ? db.streamAndReadUntil(statement, mostRows) : db.runAndReadAll(statement);
        return reading.then(resultOf).catch(rethrowAsBadQuery);
      },
      interrupt() {
        if (isInterruptible) db.interrupt();
      },
    });
  });
}

/** Runs one of Longhaul's own queries, whose rows have a known shape. */
export type Select = <Row>(sql: string) => Promise<Row[]>;

/** Lends the tables of all runs, or of one run or study, for any number of queries. */
export function withSelect<A>(
  options: RunsOptions & { readonly run?: string | undefined },
  use: (select: Select) => Promise<A>,
): Promise<A> {
  return withViews(options, async ({ db, attach }) => {
    await attach();
    return use(async <Row>(sql: string) => resultOf(await db.runAndReadAll(sql)).rows as Row[]);
  });
}

/** DuckDB's messages quote the value at fault, which an agent may have written. */
function rethrowAsBadQuery(cause: unknown): never {
  const message = messageOf(cause).replace(/^Failed to extract statements: /, "");
  throw new BadInput({ message: harmlessLines(message) });
}

function resultOf(reader: DuckDBResultReader): QueryResult {
  const columns = keptApart(reader.columnNames());
  const rows = reader
    .convertRows(toJson)
    .map((values) => Object.fromEntries(columns.map((name, index) => [name, values[index] ?? null])));
  return { columns, rows };
}

/** `day, day` becomes `day, day_1`. */
function keptApart(names: ReadonlyArray<string>): string[] {
  const taken = new Set(names);
  return names.map((name, index) => {
    if (names.indexOf(name) === index) return name;
    let suffix = 1;
    while (taken.has(`${name}_${suffix}`)) suffix += 1;
    taken.add(`${name}_${suffix}`);
    return `${name}_${suffix}`;
  });
}
