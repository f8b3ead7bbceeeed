import { BadInput } from "@longhaul/core";
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import { type Limits, type RunConfig } from "./config.ts";
import { AWAITS_PERSON, advance } from "./driver.ts";
import type { Host } from "./host.ts";
import { wallNow } from "./inputs.ts";
import { claimFolder, findRun, journalPath, numberedFolders, packedJournalPath } from "./journal/folder.ts";
import { encodeLine, JournalError } from "./journal/line.ts";
import { withLock } from "./journal/lock.ts";
import { type Membership } from "./journal/records.ts";
import { Run } from "./machine/run.ts";
import { createJournal, play } from "./play.ts";
import { type Registry } from "./registry.ts";
import { restore } from "./restore.ts";
import { Session } from "./session.ts";
import { configurationKeysIn, type RunInput, resolveLimits } from "./setup/input.ts";
import { checkModels } from "./setup/readiness.ts";
import { resolveSetup } from "./setup/run-setup.ts";
import { type RunSummary, Tally } from "./summary.ts";

export async function startRun(
  input: RunInput,
  id: string | undefined,
  host: Host,
  study?: Membership,
): Promise<RunSummary> {
  const setup = resolveSetup(input, host.registry);
  checkModels(setup, setup.config.limits, host.registry);
  const run = new Run(setup, host.countTokens, study?.repeat);
  // Any other fault is a plugin's, and fails the run.
  const firstMove = Result.try(() => run.start());
  if (Result.isFailure(firstMove) && firstMove.failure instanceof BadInput) throw firstMove.failure;
  const folder =
    id === undefined
      ? numberedFolders(host.runsDir, setup.environment.name)()
      : claimFolder(host.runsDir, id);
  return withLock(folder, async () => {
    const header = createJournal(folder, setup, host, study ? { study } : {});
    await host.relay?.([{ record: header, text: encodeLine(header) }]);
    const tally = new Tally(folder.id, header);
    return play({ folder, run, tally }, host, (driving) => advance(driving, firstMove));
  });
}

/**
 * A configuration with its defaults filled in. Throws `BadInput` as `startRun` would. With `limits`,
 * it also checks that the models can be reached, and priced if those or its own have a cost limit.
 */
export function checkInput(input: unknown, registry: Registry, limits?: Limits): RunConfig {
  const setup = resolveSetup(input, registry);
  if (limits) checkModels(setup, { costUsd: setup.config.limits.costUsd ?? limits.costUsd }, registry);
  return setup.config;
}

export async function resumeRun(
  id: string,
  changes: Pick<RunInput, "limits">,
  host: Host,
): Promise<RunSummary> {
  const stray = configurationKeysIn(changes).find((key) => key !== "limits");
  if (stray !== undefined) {
    throw new BadInput({
      message: `A resume can change only "limits", not "${stray}". To go on with anything else changed, make a fork.`,
    });
  }
  const { limits } = changes;
  const { summary } = await new Session(id, host).continue(({ run, tally }) => {
    if (limits === undefined) return undefined;
    const input = {
      type: "limits",
      limits: resolveLimits(tally.config.limits, limits),
      wall: Effect.runSync(wallNow),
    } as const;
    if (run.accepts(input)) return input;
    throw new BadInput({ message: `Run "${id}" did not end at a limit, so a new limit cannot continue it.` });
  });
  return summary;
}

/** Replays a run and writes nothing. Throws a `JournalError` that names the first record to differ. */
export async function checkRun(id: string, host: Host): Promise<RunSummary & { readonly lines: number }> {
  const folder = findRun(host.runsDir, id);
  const isPacked = journalPath(folder) === packedJournalPath(folder);
  const { tally, lines, unwritten } = await restore(folder, host);
  const { status, endReason } = tally.summary;
  // What follows from a failed run's last input is left out on purpose. Only a finished run is packed.
  const isAtRest = status === "failed" || (Result.isSuccess(unwritten) && unwritten.success.length === 0);
  if (!isAtRest || (isPacked && status !== "finished")) {
    const why =
      endReason === AWAITS_PERSON
        ? "It has yet to act on a person's answer"
        : "It was cut short, or is still being written";
    throw new JournalError({
      line: lines + 1,
      message: `The journal ends at line ${lines}, but the run goes on. ${why}. To complete it: longhaul resume ${id}`,
    });
  }
  return { ...tally.summary, lines };
}
