import { cpSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BadInput, dayOf, integer, type Json, messageOf } from "@longhaul/core";
import {
  findRun,
  isScripted,
  journalPath,
  type RunConfig,
  type RunFolder,
  readHeader,
  readJournal,
  runFolder,
} from "@longhaul/journal";
import { checkInput, decode, type Host, latestTurn, startRun } from "@longhaul/runtime";
import * as Schema from "effect/Schema";
import { changed, hashOf } from "../plan.ts";
import type { CheckedIncident } from "./definition.ts";

/** The run and turn that an incident's trials are forks of. */
export interface Start {
  readonly run: string;
  readonly turn: number;
  readonly config: RunConfig;
  /** Whose runs folder has that run. */
  readonly host: Host;
}

const NAMING = { noun: "incident key", prefix: "start." };
const turn = Schema.optionalKey(integer(0, 1e9));

/**
 * A new warm-up is played in a folder of its own, so that a bad incident or a forecast writes nothing.
 * It joins the runs if `use` succeeds and `keeps` is set.
 */
export async function withStart<A>(
  { name, start }: CheckedIncident,
  host: Host,
  keeps: boolean,
  use: (start: Start) => Promise<A>,
): Promise<A> {
  if ("run" in start) return use(await storedStart(start, host));
  const { config, days, chosen } = warmUpOf(start, host);
  const id = `${name}-warm-up-${hashOf(JSON.stringify(config))}`;
  const startIn = async (own: Host): Promise<Start> => {
    const after = await lastTurnOf(runFolder(own.runsDir, id), days);
    return { run: id, turn: chosen ?? after, config, host: own };
  };
  const kept = runFolder(host.runsDir, id);
  if (journalPath(kept) !== undefined) return use(await startIn(host));

  const scratch = { ...host, signal: undefined, runsDir: mkdtempSync(join(tmpdir(), "longhaul-warm-up-")) };
  try {
    const { status, endReason } = await startRun(config, id, scratch);
    if (status !== "finished")
      throw new BadInput({ message: `The warm-up in "start" ${status}: ${endReason}` });
    const used = await use(await startIn(scratch));
    if (keeps) keep(runFolder(scratch.runsDir, id), host.runsDir);
    return used;
  } finally {
    rmSync(scratch.runsDir, { recursive: true, force: true });
  }
}

async function storedStart(start: Readonly<Record<string, Json>>, host: Host): Promise<Start> {
  const { run, turn: chosen } = decode({ run: Schema.String, turn }, start, NAMING);
  const folder = findRun(host.runsDir, run);
  if (chosen !== undefined) return { run, turn: chosen, config: (await readHeader(folder)).config, host };
  // The latest turn of a run that is still playing would be another each time.
  throw new BadInput({
    message: `Beside "start.run", give the turn to fork. The latest is ${await latestTurn(folder)}.`,
  });
}

function warmUpOf(
  start: Readonly<Record<string, Json>>,
  { registry }: Host,
): { config: RunConfig; days: number; chosen: number | undefined } {
  if (!("environment" in start))
    throw new BadInput({ message: `"start" needs a run and a turn, or an environment and days to warm up.` });
  const { days: _, turn: __, ...rest } = start;
  const own = Object.fromEntries(Object.entries(start).filter(([key]) => !(key in rest)));
  const { days, turn: chosen } = decode({ days: integer(0, 10_000), turn }, own, NAMING);
  // The next day is played too, since a fork begins at a request that its parent made.
  const config = checkInput(
    { ...changed({ model: "scripted" }, rest), incident: { lastDay: days + 1 } },
    registry,
  );
  const models = [config, ...(config.seats ?? [])].flatMap(({ model }) => model ?? []);
  if (models.every(isScripted)) return { config, days, chosen };
  throw new BadInput({
    message: `"start.model" must be scripted. To start from a model's own play, run it first, and give its run and turn.`,
  });
}

/** The turn before the first request of the day after. */
async function lastTurnOf(folder: RunFolder, day: number): Promise<number> {
  let last = 0;
  for await (const lines of readJournal(folder)) {
    for (const { record } of lines) {
      if (record.type === "turn") last = record.turn;
      if (record.type === "request" && dayOf(record.time) > day) return last;
    }
  }
  throw new BadInput({
    message: `The warm-up ended within its "start.days", so no day is left for the incident.`,
  });
}

/** All of it or none, whenever this process ends. */
function keep({ id, path }: RunFolder, runsDir: string): void {
  const arriving = join(runsDir, `.${id}.${process.pid}`);
  try {
    cpSync(path, arriving, { recursive: true });
    renameSync(arriving, runFolder(runsDir, id).path);
  } catch (cause) {
    throw new BadInput({ message: `Cannot write to the folder ${runsDir}: ${messageOf(cause)}` });
  }
}
