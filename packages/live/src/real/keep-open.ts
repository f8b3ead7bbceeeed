import { whenAborted } from "@longhaul/core";
import type { RunSummary } from "@longhaul/journal";
import { AWAITS_PERSON, COST_LIMIT, type Host, openTasks, resumeRun } from "@longhaul/runtime";
import * as Effect from "effect/Effect";

/** How often to look whether a person has answered. */
const ANSWER_CHECK_MS = 2000;
/** How long to wait before trying again after an outage: a minute at first, and at most a day. */
const FIRST_RETRY_MS = 60_000;
const LONGEST_RETRY_MS = 86_400_000;

/** Resumes a live run whenever it pauses. Another run would wait for a user to do that, but a business cannot. */
export const keepOpen = Effect.fnUntraced(function* (
  first: RunSummary,
  host: Host,
): Effect.fn.Return<RunSummary> {
  const { signal } = host;
  let summary = first;
  let retryMs = FIRST_RETRY_MS;
  while (summary.status === "paused" && summary.endReason !== COST_LIMIT) {
    const wait =
      summary.endReason === AWAITS_PERSON
        ? waitForPerson(summary, host)
        : waitOutOutage(summary, retryMs, host);
    yield* Effect.raceFirst(whenAborted(signal), wait);
    if (signal?.aborted) break;

    const before = summary;
    summary = yield* Effect.promise(() => resumeRun(before.id, {}, host));
    // A try that was paid for and got nowhere, as when the provider refuses, must not be repeated each minute.
    if (summary.turns > before.turns) retryMs = FIRST_RETRY_MS;
    else if (summary.inputTokens > before.inputTokens) retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
  }
  return summary;
});

const waitForPerson = Effect.fnUntraced(function* ({ id }: RunSummary, { runsDir, warn = () => {} }: Host) {
  warn("A guard has asked a person, and the business waits for the answer: longhaul tasks");
  yield* Effect.promise(() => openTasks(runsDir, warn)).pipe(
    Effect.delay(ANSWER_CHECK_MS),
    // A guard's question has an id that ends in a bare number. The business's other tasks do not stop it.
    Effect.repeat({ while: (tasks) => tasks.some((task) => task.run === id && /:\d+$/.test(task.id)) }),
  );
});

const waitOutOutage = Effect.fnUntraced(function* (
  { endReason }: RunSummary,
  retryMs: number,
  { warn }: Host,
) {
  warn?.(`The business is paused, and will try again by itself: ${endReason}`);
  yield* Effect.sleep(retryMs);
});
