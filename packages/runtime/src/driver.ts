import { Unavailable } from "@longhaul/core";
import {
  encodeLine,
  type Input,
  isFree,
  isOutside,
  type JournalRecord,
  paidFor,
  type RecordOf,
  type RunTally,
} from "@longhaul/journal";
import * as Effect from "effect/Effect";
import * as Queue from "effect/Queue";
import * as Result from "effect/Result";
import type * as Scope from "effect/Scope";
import { describeFault } from "./fault.ts";
import type { HarnessPlayers } from "./harness/players.ts";
import type { Host } from "./host.ts";
import { type FetchContext, fetchInput, type Note, wallNow } from "./inputs.ts";
import { Journal } from "./journal-service.ts";
import type { Arrival, Awaited, CountTokens } from "./machine/pending-requests.ts";
import type { EncodedRecord } from "./machine/replay-log.ts";
import type { Run } from "./machine/run.ts";
import type { Models, Sources } from "./outside.ts";
import type { Payer } from "./spending/payer.ts";

/** These are three of the reasons for a pause. Any other reason is the message of whatever failed. */
export const INTERRUPTED = "interrupted";
export const COST_LIMIT = "cost-limit";
export const AWAITS_PERSON = "awaits-person";
const COST_UNKNOWN =
  'The cost of a reply is not known, so "limits.costUsd" or a study\'s "budgetUsd" cannot be kept. Set it to null to go on.';

export interface DriverContext {
  readonly run: Run;
  readonly countTokens: CountTokens;
  /** This is called with each record once the record is in the journal. */
  readonly onRecord: (record: JournalRecord) => void;
  readonly warn: (message: string) => void;
  readonly tally: RunTally;
  readonly harnesses: HarnessPlayers;
  /** The run's place in the account of the study that pays for it, if one does. */
  readonly payer: Payer | undefined;
  /** The host's own veto on spending, such as a limit that several forks share, or a queue worker's lease. */
  readonly maySpend?: Host["maySpend"];
  /** The run pauses when this signal aborts. */
  readonly signal?: AbortSignal | undefined;
}

interface Fetched {
  readonly awaited: Awaited;
  readonly result: Result.Result<Arrival, Unavailable>;
}

interface Noted {
  readonly record: Note;
  readonly onWritten: () => void;
}

/**
 * Fetches what a run awaits, journals each input, and applies it. Returns when the run has finished,
 * paused or failed, or awaits only an outside player. Fails only when the journal cannot be written.
 */
export const drive = Effect.fnUntraced(function* (
  driver: DriverContext,
): Effect.fn.Return<void, Unavailable, Journal | Models | Sources | Scope.Scope> {
  const { run, signal } = driver;
  const { setup } = run;
  const arrivals = yield* Queue.unbounded<Fetched | Noted | typeof INTERRUPTED>();
  const interrupt = (): void => void Queue.offerUnsafe(arrivals, INTERRUPTED);
  signal?.addEventListener("abort", interrupt);
  yield* Effect.addFinalizer(() => Effect.sync(() => signal?.removeEventListener("abort", interrupt)));
  yield* Effect.addFinalizer(() => Effect.promise(() => driver.harnesses.close()));
  if (signal?.aborted && run.awaiting.length > 0) return yield* mark(driver, "paused", INTERRUPTED);

  const requested = new Set<number>();
  const inFlight = new Set<Awaited>();
  /** The study whose budget pauses the run, if that is the cause. */
  let budgetOf: string | undefined;
  /** Why the run must pause: an input could not be fetched, or nothing more may be spent. The first cause is kept. */
  let pauseCause: Unavailable | undefined;

  /** Whether the awaited input may be paid for. If not, this notes the reason to pause. */
  function isAffordable(awaited: Awaited, hostAllows: boolean): boolean {
    const { costUsd = Infinity, paidTokens = Infinity } = setup.config.limits;
    const { tally } = driver;
    const account = isPaid(run, awaited) ? driver.payer?.account : undefined;
    // A cost must be known only under a limit in USD: the run's own, or a study's budget that the user named.
    const needsCost = costUsd < Infinity || account?.namedUsd !== undefined;
    const spentUsd = needsCost ? tally.summary.costUsd : 0;
    const whyStudyCannotPay = account?.obstacle;
    if (
      hostAllows &&
      spentUsd !== null &&
      spentUsd < costUsd &&
      tally.paid.tokens < paidTokens &&
      !whyStudyCannotPay
    )
      return true;
    if (whyStudyCannotPay && !pauseCause) {
      driver.warn(whyStudyCannotPay);
      budgetOf = account?.name;
    }
    pauseCause ??= new Unavailable({
      message: spentUsd === null && !whyStudyCannotPay ? COST_UNKNOWN : COST_LIMIT,
    });
    return false;
  }
  function pauseAtOnce(): Effect.Effect<void, Unavailable, Journal> {
    const cutOff = [...inFlight].filter((awaited) => isPaid(run, awaited)).length;
    return mark(driver, "paused", INTERRUPTED, cutOff > 0 ? { cutOff } : {});
  }
  const fetchingFor = (awaited: Awaited): FetchContext => ({
    ...driver,
    setup,
    monitor: run.monitor,
    // Only this loop writes to the journal, so that its lines keep their order.
    note: (record) => new Promise((onWritten) => Queue.offerUnsafe(arrivals, { record, onWritten })),
    mayRetry: async () => !pauseCause && isAffordable(awaited, await (driver.maySpend?.() ?? true)),
  });

  while (true) {
    // Once the run must pause, nothing new is sent, but calls in flight are paid for and worth the wait.
    for (const awaited of pauseCause ? [] : run.awaiting) {
      if (awaited.to === "person" || requested.has(awaited.id)) continue;
      if (awaited.to === "model" && isOutside(awaited.model)) continue;
      const asked = driver.maySpend?.() ?? true;
      const hostAllows = typeof asked === "boolean" ? asked : yield* Effect.promise(() => asked);
      if (!hostAllows && signal?.aborted) return yield* pauseAtOnce();
      if (awaited.to !== "source" && !isAffordable(awaited, hostAllows)) break;
      requested.add(awaited.id);
      inFlight.add(awaited);
      const context = fetchingFor(awaited);
      const fetching: ReturnType<typeof fetchInput> =
        driver.harnesses.moveFor(awaited, context) ?? fetchInput(awaited, context);
      yield* Effect.result(fetching).pipe(
        Effect.flatMap((result) => Queue.offer(arrivals, { awaited, result })),
        Effect.forkScoped,
      );
    }
    if (inFlight.size === 0 || run.awaiting.length === 0) break;

    const arrival = yield* Queue.take(arrivals);
    if (arrival === INTERRUPTED) return yield* pauseAtOnce();
    if ("onWritten" in arrival) {
      const record = { wall: wallNow(), ...arrival.record };
      yield* write(driver, [{ record, text: encodeLine(record) }]);
      arrival.onWritten();
      continue;
    }
    const { awaited, result } = arrival;
    inFlight.delete(awaited);
    if (Result.isFailure(result)) pauseCause ??= result.failure;
    else if (!(yield* submit(driver, result.success))) return;
  }
  if (pauseCause && run.awaiting.length > 0) yield* mark(driver, "paused", pauseCause.message, { budgetOf });
  else if (run.awaiting.some(({ to }) => to === "person")) yield* mark(driver, "paused", AWAITS_PERSON);
}, Effect.scoped);

/** Whether fetching the awaited input may cost money. */
export function isPaid({ setup }: Run, awaited: Awaited): boolean {
  if (awaited.to !== "model") return awaited.to === "embedder";
  return !isOutside(awaited.model) && !isFree(setup.config, awaited.model);
}

/** Journals an input and then applies it. Gives false if that failed the run. */
export const submit = Effect.fnUntraced(function* (
  driver: DriverContext,
  input: Input,
): Effect.fn.Return<boolean, Unavailable, Journal> {
  yield* write(driver, [{ record: input, text: encodeLine(input) }]);
  return yield* advance(
    driver,
    Result.try(() => driver.run.apply(input)),
  );
});

/**
 * Journals what follows from one move of the run. If a rule throws, none of it is journaled, so the
 * run can be resumed once the rule is mended.
 */
export function advance(
  driver: DriverContext,
  move: Result.Result<ReadonlyArray<EncodedRecord>, unknown>,
): Effect.Effect<boolean, Unavailable, Journal> {
  return Result.match(move, {
    onSuccess: (entries) => Effect.as(write(driver, entries), true),
    onFailure: (cause) => Effect.as(mark(driver, "failed", describeFault(cause)), false),
  });
}

export const mark = Effect.fnUntraced(function* (
  driver: DriverContext,
  type: "paused" | "failed" | "resumed",
  reason: string = "",
  details: Pick<RecordOf<"paused">, "cutOff" | "budgetOf"> = {},
): Effect.fn.Return<void, Unavailable, Journal> {
  const wall = wallNow();
  const record = type === "resumed" ? { type, ...details, wall } : { type, reason, ...details, wall };
  yield* write(driver, [{ record, text: encodeLine(record) }]);
});

function write(
  driver: DriverContext,
  entries: ReadonlyArray<EncodedRecord>,
): Effect.Effect<void, Unavailable, Journal> {
  const { payer } = driver;
  // The account is charged before the journal is written, so that it never shows less than was paid.
  if (payer) for (const { record } of entries) payer.account.charge(payer.key, paidFor(record));
  return Journal.use((journal) => journal.append(entries)).pipe(
    Effect.map(() => entries.forEach(({ record }) => driver.onRecord(record))),
  );
}
