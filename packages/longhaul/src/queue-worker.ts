import { fork } from "node:child_process";
import { once } from "node:events";
import { integer, setting } from "@longhaul/core";
import { type RunSummary } from "@longhaul/journal";
import { decode } from "@longhaul/runtime";
import { work } from "@longhaul/studies";
import { WORKER_SCRIPT } from "./entry-points.ts";
import { hostFor, type Options } from "./host.ts";

const ENTRY = WORKER_SCRIPT as URL;
const canFork = (plugins: ReadonlyArray<unknown>): plugins is ReadonlyArray<string> =>
  WORKER_SCRIPT !== undefined && plugins.every((plugin) => typeof plugin === "string");

export interface WorkerOptions extends Pick<Options, "plugins" | "warn"> {
  /** A Redis or Valkey server, as `redis://HOST:PORT`. */
  readonly queue: string;
  /** How many processes play, each one scripted run at a time. One when left out. */
  readonly jobs?: number | undefined;
  /** The most runs that wait on their models at once, over all of them. */
  readonly inFlight?: number | undefined;
  /** Hands the runs back to other workers when it aborts. */
  readonly signal?: AbortSignal;
  /** Told once it is connected. */
  readonly onReady?: () => void;
  /** Told of each run that finishes, pauses or fails here. */
  readonly onEnd?: (summary: RunSummary) => void;
}

/** What a further process is told, by message so that the URL is in no list of processes. */
export type Assignment = Pick<WorkerOptions, "queue" | "plugins" | "inFlight">;
export type Report = { readonly warning: string } | { readonly summary: RunSummary };

const roomFields = { jobs: setting(integer(1, 1024), 1, ""), inFlight: setting(integer(1, 10_000), 64, "") };

/** Plays the runs of any study on a queue, until its signal aborts. */
export async function worker(options: WorkerOptions): Promise<void> {
  const { queue, plugins = [], onReady, onEnd = () => {} } = options;
  const given = JSON.parse(JSON.stringify({ jobs: options.jobs, inFlight: options.inFlight })) as unknown;
  const { jobs: wanted, inFlight } = decode(roomFields, given, { noun: "option" });
  const host = await hostFor(options);
  const warn = (message: string): void => host.warn?.(message);
  if (wanted > 1 && !canFork(plugins))
    warn("The worker runs in one process. To use more, give its plugins as files.");
  const jobs = canFork(plugins) ? Math.min(wanted, inFlight) : 1;
  const share = Math.floor(inFlight / jobs);
  const exits: Array<Promise<unknown>> = [];

  function recruit(): void {
    const child = fork(ENTRY, ["queue"], { execArgv: [], stdio: ["ignore", 2, 2, "ipc"] });
    child.on("message", (report: Report) =>
      "warning" in report ? warn(report.warning) : onEnd(report.summary),
    );
    child.on("exit", (code, signal) => {
      if (code !== 0) warn(`Process ${child.pid} of this worker stopped (${signal ?? `exit code ${code}`}).`);
    });
    child.send({ queue, plugins, inFlight: share } satisfies Assignment, () => {});
    host.signal?.addEventListener("abort", () => child.connected && child.disconnect());
    exits.push(once(child, "exit"));
  }

  await work({
    url: queue,
    host,
    inFlight: inFlight - share * (jobs - 1),
    onEnd,
    onReady() {
      for (let count = 1; count < jobs && !host.signal?.aborted; count++) recruit();
      onReady?.();
    },
  });
  await Promise.allSettled(exits);
}
