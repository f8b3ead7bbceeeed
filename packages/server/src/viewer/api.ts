import { formatResult, namedQueries, type Querier, withQuerier } from "@longhaul/analysis";
import { BadInput, integer, type Json, messageOf, setting, text, whenAborted } from "@longhaul/core";
import { findRun, isLive, readHeader } from "@longhaul/journal";
import {
  decideTask,
  decode,
  forkRun,
  type Host,
  openTasks,
  parseSets,
  resumeRun,
  withPath,
} from "@longhaul/runtime";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import * as Schema from "effect/Schema";
import { Catalogue } from "./catalogue.ts";
import { Games, playables } from "./games.ts";
import { PagedRuns, pageOf, search } from "./paged-run.ts";
import type { Rows } from "./shapes.ts";

export interface Call {
  /** The parts of the path that the route's wildcards matched. */
  readonly words: ReadonlyArray<string>;
  readonly query: URLSearchParams;
  readonly body: unknown;
  /** The signal aborts when the page stops waiting. */
  readonly signal: AbortSignal;
}

/** The handlers by method and path. A POST needs the token. */
export type Routes = Readonly<Record<string, (call: Call) => unknown>>;

const MOST_ROWS = { shown: 2000, saved: 1_000_000 };
const { String: Text, optionalKey: optional } = Schema;
const NAMING = { noun: "field" };
const lines = setting(text(100_000), "", "");
const forkFields = { turn: integer(0, 1e9), model: optional(Text), say: optional(Text), set: lines };
const verdictFields = { task: Text, approved: Schema.Boolean, note: Text, set: lines };

/** Parses changes that are written one `path=value` to a line, as `--set` takes them. */
function changesIn(set: string): Array<[string, Json]> {
  return parseSets(set.split("\n").filter((line) => line.trim() !== ""));
}

/** Stops the query if the page stops waiting for it. */
const queryUntilAborted = Effect.fnUntraced(function* (
  querier: Querier,
  sql: string,
  mostRows: number,
  signal: AbortSignal,
) {
  // The interrupt is repeated, because one that comes before the statement has begun does nothing.
  const keepInterrupting = Effect.repeat(
    Effect.sync(() => querier.interrupt()),
    Schedule.spaced(50),
  );
  yield* Effect.forkChild(Effect.andThen(whenAborted(signal), keepInterrupting));
  return yield* Effect.promise(() => querier.query(sql, mostRows));
});

export function routesFor(host: Host): Routes {
  const { runsDir } = host;
  const [catalogue, pagedRuns, games] = [new Catalogue(runsDir), new PagedRuns(), new Games(host)];
  const pagedRunOf = ({ words: [id = ""] }: Call) => pagedRuns.of(findRun(runsDir, id));
  const warn = (cause: unknown): void => host.warn?.(messageOf(cause));

  async function rowsFor({ body, signal }: Call, most: number): Promise<Rows> {
    const { sql } = decode({ sql: text(100_000) }, body, NAMING);
    const warnings: string[] = [];
    const { columns, rows } = await withQuerier(
      { runs: runsDir, warn: (warning) => warnings.push(warning) },
      (querier) => Effect.runPromise(queryUntilAborted(querier, sql, most + 1, signal)),
    );
    return { columns, rows: rows.slice(0, most), isCut: rows.length > most, warnings };
  }

  /** Starts a fork, and answers once it has begun. The fork plays on for as long as the server runs. */
  function fork({ words: [parent = ""], body }: Call): Promise<{ id: string }> {
    const { model, set, ...input } = decode(forkFields, body, NAMING);
    const changes = changesIn(set).reduce<unknown>(
      (tree, [path, value]) => withPath(tree, path, value),
      model ? { model } : {},
    );
    return new Promise((resolve, reject) => {
      forkRun(
        parent,
        { ...input, changes: changes as object },
        { ...host, onRecord: (_, { id }) => resolve({ id }) },
      ).catch(reject);
    });
  }

  async function decide({ body }: Call): Promise<object> {
    const { task: id, set, ...verdict } = decode(verdictFields, body, NAMING);
    const task = await decideTask(runsDir, id, { ...verdict, changes: Object.fromEntries(changesIn(set)) });
    const { config, study } = await readHeader(findRun(runsDir, task.run));
    // A study's run goes on with its study, which paces its spending.
    if (!isLive(config) && !study) resumeRun(task.run, {}, host).catch(warn);
    return task;
  }

  return {
    "GET runs": () => catalogue.list(),
    "GET runs/*": async (call) => (await pagedRunOf(call)).get("outline"),
    "GET runs/*/mail": async (call) => (await pagedRunOf(call)).get("mail"),
    "GET runs/*/prices": async (call) => (await pagedRunOf(call)).get("prices"),
    "GET runs/*/turns/*": async (call) =>
      pageOf(await pagedRunOf(call), Math.trunc(Number(call.words[1])) || 1),
    "GET runs/*/search": async (call) =>
      search(await pagedRunOf(call), call.query.get("q") ?? "", call.signal),
    "POST runs/*/fork": fork,
    "GET queries": () => namedQueries(),
    "POST sql": (call) => rowsFor(call, MOST_ROWS.shown),
    async "POST sql/csv"(call) {
      const { columns, rows, isCut } = await rowsFor(call, MOST_ROWS.saved);
      if (isCut)
        throw new BadInput({
          message: "That is over a million rows. Save them with: longhaul sql --format csv",
        });
      return formatResult({ columns: [...columns], rows: [...rows] }, "csv");
    },
    "GET tasks": () => openTasks(runsDir, warn),
    "POST tasks": decide,
    "GET games": () => playables(host),
    "POST games": ({ body }) => games.start(body),
    "POST games/*": ({ words: [id = ""] }) => games.look(id),
    "POST games/*/move": ({ words: [id = ""], body }) => games.move(id, body),
    "POST games/*/answer": ({ words: [id = ""], body }) => games.answer(id, body),
  };
}
