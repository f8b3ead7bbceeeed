import { findRun, type Parent } from "@longhaul/journal";
import type { Host } from "../host.ts";
import type { EncodedRecord } from "../machine/replay-log.ts";
import { Run } from "../machine/run.ts";
import { restoreAfter } from "../restore.ts";
import type { RunSetup } from "../setup/run-setup.ts";
import { type Image, NotCopyable } from "./image.ts";
import { imageOfRun, runFrom } from "./run-image.ts";
import { allowsSnapshots } from "./validity.ts";

/** A run without a journal, which has made its first move. */
export interface Begun {
  readonly run: Run;
  /** The records of the first move. Runs from one starting point may share them. */
  readonly records: ReadonlyArray<EncodedRecord>;
}

type Origin = Pick<Parent, "id" | "turn" | "isHandover">;

/** Begins a run in memory, on day 1 or as a fork of a stored run. */
export async function beginRun(setup: RunSetup, parent: Origin | undefined, host: Host): Promise<Begun> {
  if (!parent) {
    const run = new Run(setup, host.countTokens);
    return { run, records: run.start() };
  }
  const folder = findRun(host.runsDir, parent.id);
  const { run } = await restoreAfter(
    folder,
    parent.turn,
    { ...host, warn: undefined },
    { detectors: setup.detectors },
  );
  run.stopForForkAfter(undefined);
  return { run, records: run.fork(setup, parent) };
}

/**
 * Begins a run once, and gives a function that makes any number of independent copies of it. A run that cannot be copied
 * is begun anew for each call, so the parent's folder must stay for as long as the function is used.
 */
export async function startingPoint(
  setup: RunSetup,
  parent: Origin | undefined,
  host: Host,
): Promise<() => Promise<Begun>> {
  const { run, records } = await beginRun(setup, parent, host);
  const image = imageIfPossible(run, host);
  if (!image) return () => beginRun(setup, parent, host);
  return () => Promise.resolve({ ...runFrom(image, setup, host.countTokens), records });
}

function imageIfPossible(run: Run, { registry, countTokens, warn }: Host): Image | undefined {
  if (!allowsSnapshots(registry) || !run.isBetweenTurns) return undefined;
  try {
    return imageOfRun({ run }, countTokens);
  } catch (cause) {
    if (!(cause instanceof NotCopyable)) throw cause;
    warn?.(`Each episode will be replayed from its start. ${cause.message}`);
    return undefined;
  }
}
