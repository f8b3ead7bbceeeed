import { Unavailable } from "@longhaul/core";
import * as Effect from "effect/Effect";
import * as Queue from "effect/Queue";
import * as Result from "effect/Result";
import type * as Scope from "effect/Scope";
import { isOutside } from "./config.ts";
import type { Host } from "./host.ts";
import { type Fetching, fetchInput, wallNow } from "./inputs.ts";
import { encodeLine } from "./journal/line.ts";
import type { Input, JournalRecord, Mark } from "./journal/records.ts";
import { Journal } from "./journal/service.ts";
import type { Arrival, CountTokens } from "./machine/desk.ts";
import { describeFault } from "./machine/fault.ts";
import type { Run } from "./machine/run.ts";
import type { Entry } from "./machine/tape.ts";
import type { Models, Sources } from "./outside.ts";

/** Three of the reasons for a pause. The others are the words of whatever failed. */
export const INTERRUPTED = "interrupted";
export const COST_LIMIT = "cost-limit";
export const AWAITS_PERSON = "awaits-person";
const COST_UNKNOWN =
  'The cost of a reply is not known, so "limits.costUsd" cannot be kept. Set it to null to go on.';

export interface Driving {
  readonly run: Run;
  readonly countTokens: CountTokens;
  /** Told of each record once it is in the journal. */
  readonly onRecord: (record: JournalRecord) => void;
  readonly warn: (message: string) => void;
  /** In USD so far. Null when that is not known. */
  readonly spent: () => number | null;
  readonly maySpend?: Host["maySpend"];
  /** Pauses the run when it aborts. */
  readonly signal?: AbortSignal | undefined;
}

interface Discard {
  readonly record: Parameters<Fetching["discard"]>[0];
  readonly onWritten: () => void;
}

/**
 * Fetches what a run awaits, journals each input, and applies it. Returns when the run has finished,
 * paused or failed, or awaits only an outside player. Fails only when the journal cannot be written.
 */
export const drive = Effect.fnUntraced(function* (
  driving: Driving,
): Effect.fn.Return<void, Unavailable, Journal | Models | Sources | Scope.Scope> {
  const { run, signal } = driving;
  const { setup } = run;
  const { costUsd = Infinity } = setup.config.limits;
  const arrivals = yield* Queue.unbounded<
    Result.Result<Arrival, Unavailable> | Discard | typeof INTERRUPTED
  >();
  const interrupt = (): void => void Queue.offerUnsafe(arrivals, INTERRUPTED);
  signal?.addEventListener("abort", interrupt);
  yield* Effect.addFinalizer(() => Effect.sync(() => signal?.removeEventListener("abort", interrupt)));
  if (signal?.aborted && run.awaiting.length > 0) return yield* mark(driving, "paused", INTERRUPTED);

  const requested = new Set<number>();
  let inFlight = 0;
  let outage: Unavailable | undefined;

  /** Notes the reason to pause when no more may be spent. */
  function isAffordable(maySpend: boolean): boolean {
    if (maySpend && (costUsd === Infinity || (driving.spent() ?? Infinity) < costUsd)) return true;
    outage ??= new Unavailable({ message: driving.spent() === null ? COST_UNKNOWN : COST_LIMIT });
    return false;
  }
  const fetching: Fetching = {
    ...driving,
    setup,
    monitor: run.monitor,
    // Only this loop writes to the journal, so that its lines keep their order.
    discard: (record) => new Promise((onWritten) => Queue.offerUnsafe(arrivals, { record, onWritten })),
    mayRetry: async () => !outage && isAffordable(await (driving.maySpend?.() ?? true)),
  };

  while (true) {
    // After an outage nothing new is sent, but calls in flight are paid for and worth the wait.
    for (const awaited of outage ? [] : run.awaiting) {
      if (awaited.to === "person" || requested.has(awaited.id)) continue;
      if (awaited.to === "model" && isOutside(awaited.model)) continue;
      const asked = driving.maySpend?.() ?? true;
      const maySpend = typeof asked === "boolean" ? asked : yield* Effect.promise(() => asked);
      if (!maySpend && signal?.aborted) return yield* mark(driving, "paused", INTERRUPTED);
      if (awaited.to !== "source" && !isAffordable(maySpend)) break;
      requested.add(awaited.id);
      inFlight++;
      yield* Effect.result(fetchInput(awaited, fetching)).pipe(
        Effect.flatMap((result) => Queue.offer(arrivals, result)),
        Effect.forkScoped,
      );
    }
    if (inFlight === 0 || run.awaiting.length === 0) break;

    const arrival = yield* Queue.take(arrivals);
    if (arrival === INTERRUPTED) return yield* mark(driving, "paused", INTERRUPTED);
    if ("onWritten" in arrival) {
      const record = { ...arrival.record, wall: yield* wallNow };
      yield* write(driving, [{ record, text: encodeLine(record) }]);
      arrival.onWritten();
      continue;
    }
    inFlight--;
    if (Result.isFailure(arrival)) outage ??= arrival.failure;
    else if (!(yield* submit(driving, arrival.success))) return;
  }
  if (outage && run.awaiting.length > 0) yield* mark(driving, "paused", outage.message);
  else if (run.awaiting.some(({ to }) => to === "person")) yield* mark(driving, "paused", AWAITS_PERSON);
}, Effect.scoped);

/** Journals an input and then applies it. False when that failed the run. */
export const submit = Effect.fnUntraced(function* (
  driving: Driving,
  input: Input,
): Effect.fn.Return<boolean, Unavailable, Journal> {
  yield* write(driving, [{ record: input, text: encodeLine(input) }]);
  return yield* advance(
    driving,
    Result.try(() => driving.run.apply(input)),
  );
});

/**
 * Journals what follows from one move of the run. If a rule throws, none of it is journaled, so the
 * run can be resumed once the rule is mended.
 */
export function advance(
  driving: Driving,
  move: Result.Result<ReadonlyArray<Entry>, unknown>,
): Effect.Effect<boolean, Unavailable, Journal> {
  return Result.match(move, {
    onSuccess: (entries) => Effect.as(write(driving, entries), true),
    onFailure: (cause) => Effect.as(mark(driving, "failed", describeFault(cause)), false),
  });
}

export const mark = Effect.fnUntraced(function* (
  driving: Driving,
  type: Exclude<Mark["type"], "discarded">,
  reason: string = "",
): Effect.fn.Return<void, Unavailable, Journal> {
  const wall = yield* wallNow;
  const record = type === "resumed" ? { type, wall } : { type, reason, wall };
  yield* write(driving, [{ record, text: encodeLine(record) }]);
});

function write(driving: Driving, entries: ReadonlyArray<Entry>): Effect.Effect<void, Unavailable, Journal> {
  return Journal.use((journal) => journal.append(entries)).pipe(
    Effect.map(() => entries.forEach(({ record }) => driving.onRecord(record))),
  );
}
