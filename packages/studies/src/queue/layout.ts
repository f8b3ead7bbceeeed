// What a coordinator and its workers keep in Redis.
import { createHash } from "node:crypto";
import type { Parent } from "@longhaul/journal";
import type { Host } from "@longhaul/runtime";

export const PREFIX = "longhaul";

/** What must be the same wherever a study's runs are played. */
export interface Build {
  readonly version: string;
  /** The plugins' hashes by name. A plugin that is built in, or was given as an object, has an empty one. */
  readonly plugins: Readonly<Record<string, string>>;
}

export function buildOf({ version, registry }: Host): Build {
  const plugins = registry.plugins.map(({ name, hash = "" }) => [name, hash] as const);
  return { version, plugins: Object.fromEntries(plugins.toSorted(([a], [b]) => (a < b ? -1 : 1))) };
}

/** A scripted run takes a core, and any other mostly waits, so a worker takes each at its own rate. */
export type Lane = "scripted" | "served";

/** Each build has BullMQ queues of its own, so that a worker never meets a run that it must not play. */
export function queueName(build: Build, lane: Lane): string {
  return `${lane}-${digestOf(build)}`;
}

/** A BullMQ job's data. Its id is the ticket. */
export interface JobData {
  readonly scope: string;
}

/** A scope is one study in one runs folder. */
export function studyKeys(scope: string): Record<"study" | "tickets" | "lineages", string> {
  const study = `${PREFIX}:study:${scope}`;
  return {
    /** A hash: `spent` and `tokens`, perhaps `budget`, `tokenBudget` and `namedBudget`, and the coordinator's standing `order`. */
    study,
    /** A hash of tickets by run id. */
    tickets: `${study}:tickets`,
    /** A hash of what its forks inherit, packed, by `lineageName`. */
    lineages: `${study}:lineages`,
  };
}

/** The name is the same for all trials that fork one turn. */
export function lineageName({ id, hash }: Parent): string {
  return digestOf([id, hash]);
}

/** A ticket is one stay of a run in the queue. It is never used again. */
export function runKeys(ticket: string): Record<"run" | "journal" | "warnings", string> {
  const run = `${PREFIX}:run:${ticket}`;
  return {
    /** A hash: `job`, `queue`, `cost`, `tokens`, the `epoch` of its one writer, and at last `end`, empty or an error. */
    run,
    /** A list of all its lines, since the next worker must replay them. */
    journal: `${run}:journal`,
    /** A set of the warnings that the coordinator has yet to see. */
    warnings: `${run}:warnings`,
  };
}

/** What the coordinator tells all workers of a study. Redis keeps it in the field `order`. */
export type StopCommand = "stop-spending" | "interrupt";

/** How many lines travel in one command. */
export const BATCH = 2000;

export function digestOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}
