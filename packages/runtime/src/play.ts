import { randomBytes } from "node:crypto";
import { messageOf, type Unavailable } from "@longhaul/core";
import {
  checkFree,
  FORMAT,
  type Header,
  type JournalRecord,
  JournalWriter,
  packJournal,
  type RunFolder,
  type RunSummary,
} from "@longhaul/journal";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { type DriverContext, drive } from "./driver.ts";
import { changedHarness, harnessFiles } from "./harness/check.ts";
import { HarnessPlayers } from "./harness/players.ts";
import type { Host } from "./host.ts";
import { wallNow } from "./inputs.ts";
import { Journal } from "./journal-service.ts";
import { layerOutside } from "./outside.ts";
import type { OpenRun } from "./restore.ts";
import { warningsOf } from "./setup/readiness.ts";
import type { RunSetup } from "./setup/run-setup.ts";
import { payerOf } from "./spending/payer.ts";
import { fallbackIn } from "./warnings.ts";

/**
 * Writes a new run's header into a claimed folder, after which the run can be resumed. The caller holds the
 * run's lock.
 */
export function createJournal(
  folder: RunFolder,
  setup: RunSetup,
  host: Host,
  origin: Pick<Header, "parent" | "study" | "imported" | "warnings" | "defaultLimits"> & {
    readonly parentUid?: string | undefined;
  },
  lines?: string,
): Header {
  checkFree(folder);
  const { parentUid, ...own } = origin;
  const warnings = warningsOf(setup, origin.parent !== undefined);
  for (const warning of warnings) host.warn?.(warning);
  const harnesses = harnessFiles(setup, host);
  const header: Header = {
    type: "header",
    format: FORMAT,
    config: setup.config,
    currency: setup.environment.currency ?? "USD",
    longhaul: host.version,
    plugins: host.registry.plugins.flatMap(({ name, hash }) => (hash === undefined ? [] : [{ name, hash }])),
    ...(Object.keys(harnesses).length > 0 && { harnesses }),
    ...(setup.environment.tables && { tables: setup.environment.tables }),
    ...(warnings.length > 0 && { warnings }),
    ...own,
    wall: {
      ...wallNow(),
      uid: randomBytes(8).toString("hex"),
      ...(parentUid && { parentUid }),
    },
  };
  JournalWriter.create(folder, header, lines);
  return header;
}

/** Opens the journal, makes a move, and drives the run from there. */
export async function play(
  open: OpenRun,
  host: Host,
  begin: (driver: DriverContext) => Effect.Effect<boolean, Unavailable, Journal>,
): Promise<RunSummary> {
  const { folder, run, tally } = open;
  const warn = (message: string): void => host.warn?.(message);
  const changed = changedHarness(tally.header, host);
  if (changed !== undefined) warn(`The harness "${changed}" has changed since run "${folder.id}" began.`);
  const onRecord = (record: JournalRecord): void => {
    tally.add(record);
    const fallback = fallbackIn(record);
    if (fallback !== undefined) warn(fallback);
    host.onRecord?.(record, tally.summary);
  };
  // A worker's runs are paid for through its coordinator.
  const hasNoAccount = host.relay !== undefined || !(tally.header.study ?? tally.header.parent);
  const payer = hasNoAccount ? undefined : await payerOf(folder, host);
  payer?.account.settle(payer.key, tally.paid);
  const driver = {
    run,
    onRecord,
    warn,
    countTokens: host.countTokens,
    signal: host.signal,
    maySpend: host.maySpend,
    tally,
    payer,
    harnesses: new HarnessPlayers(run, folder, host),
  };
  const journal = host.relay ? Journal.layerRelay(host.relay) : Journal.layerFile(folder);
  await Effect.suspend(() => begin(driver)).pipe(
    Effect.flatMap((isSound) => (isSound ? drive(driver) : Effect.void)),
    Effect.provide(Layer.merge(journal, layerOutside(host.registry, run.setup, warn))),
    // A failure to write the journal cannot be recorded in the journal.
    Effect.catch(({ message }) =>
      Effect.sync(() => onRecord({ type: "paused", reason: message, wall: wallNow() })),
    ),
    Effect.runPromise,
  );
  return finish(open, host);
}

export async function finish({ folder, tally }: OpenRun, host: Host): Promise<RunSummary> {
  if (tally.summary.status === "finished" && !host.relay) {
    await packJournal(folder).catch((cause) =>
      host.warn?.(`The journal stays unpacked: ${messageOf(cause)}`),
    );
  }
  return tally.summary;
}
