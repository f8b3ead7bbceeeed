// Measures `serve vending` through OpenEnv's Python client: its steps, its resets, and its memory with many episodes.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { run } from "longhaul";
import type { Figure } from "../../../scripts/bench/figure.ts";
import { pathOf, startServer } from "../../longhaul/test/servers.ts";
import { openEnvPrograms, variablesFor } from "../test/python.ts";

const DAYS = 30;
const SEEDS = Array.from({ length: 16 }, (_, index) => 1001 + index);
/** The first episodes warm the servers' code up, and are not counted. */
const WARMING = 5;
const RESETS = { seeds: 3, eachFromKept: 21 };
const AT_ONCE = 256;
/** Episodes in mid-run come in groups of 64 on one seed, since each seed takes seconds to prepare. */
const LATE_SEEDS = 4;
const LATE = { day: 200 };
const WAIT = { type: "call_tool", tool_name: "wait_for_next_day", arguments: {} };
const LOOK = { ...WAIT, tool_name: "get_storage_inventory" };

interface Episode {
  readonly reset: object;
  readonly actions: ReadonlyArray<object>;
}

const median = (all: number[]): number => all.toSorted((a, b) => a - b)[all.length >> 1] ?? Number.NaN;

/** Gives the calls that the reference makes on a seed, each as one step. */
async function referenceEpisode(seed: number, runs: string): Promise<Episode> {
  const actions: object[] = [];
  await run(
    { environment: "vending", model: "scripted", seed, settings: { days: DAYS } },
    {
      runs,
      onRecord(record) {
        for (const part of record.type === "reply" ? record.parts : [])
          if (part.type === "call")
            actions.push({ type: "call_tool", tool_name: part.tool, arguments: JSON.parse(part.arguments) });
      },
    },
  );
  return { reset: { seed }, actions };
}

/** Lends a new server's URL, and gives the result with the server's peak resident megabytes. */
async function withServer<A>(folder: string, use: (url: string) => Promise<A>): Promise<[A, number]> {
  const preload = ["--import", pathOf("packages/studies/bench/peak-memory.js")];
  const command = [pathOf("bin/longhaul.js"), "serve", "vending", "--port", "0", "--json"];
  const child = spawn(process.execPath, [...preload, ...command], {
    cwd: folder,
    stdio: ["ignore", "pipe", 2],
  });
  const closed = once(child, "close");
  const [printed] = await once(child.stdout as NodeJS.ReadableStream, "data");
  const result = await use(JSON.parse(String(printed)).url).finally(() => child.kill("SIGINT"));
  await closed;
  const peak = (Number(readFileSync(join(folder, "peaks"), "utf8")) * 1024) / 1e6;
  rmSync(join(folder, "peaks"));
  return [result, peak];
}

export default async function (folder: string): Promise<Figure[]> {
  const programs = await openEnvPrograms();
  const python = join(programs, "python");
  process.env = variablesFor(programs, folder);
  async function measure<A>(name: string, input: object): Promise<A> {
    const file = join(folder, "input.json");
    writeFileSync(file, JSON.stringify(input));
    const client = pathOf("packages/server/bench/openenv-client.py");
    return JSON.parse((await promisify(execFile)(python, [client, name, file])).stdout) as A;
  }
  const episodes: Episode[] = [];
  for (const seed of SEEDS) episodes.push(await referenceEpisode(seed, folder));

  async function steps(url: string, name: string, played: Episode[]): Promise<Figure> {
    const idle = await startServer(python, pathOf("packages/server/bench/do-nothing.py"));
    const rates = await measure<number[][]>("steps", { urls: [url, idle.origin], episodes: played }).finally(
      idle.stop,
    );
    const [ours = 0, theirs = 0] = rates.map((each) => median(each.slice(WARMING)));
    return {
      name,
      measured: ours / theirs,
      unit: "×",
      reference: `${Math.round(ours)} and ${Math.round(theirs)}`,
      target: { atLeast: 0.5 },
    };
  }

  async function resets(url: string): Promise<Figure[]> {
    // Resets of one kind come in a row, so that none is charged for collecting another kind's garbage.
    const kinds = [{}, { start: LATE }, { start: { ...LATE, history: true } }];
    const rounds = SEEDS.slice(0, RESETS.seeds).flatMap((seed) =>
      kinds.map((kind) => Array.from({ length: 1 + RESETS.eachFromKept }, () => ({ seed, ...kind }))),
    );
    const times = await measure<number[][]>("resets", { url, rounds });
    const roundsOf = (kind: number): number[][] => times.filter((_, round) => round % kinds.length === kind);
    const repeated = (kind: number): number => median(roundsOf(kind).flatMap((each) => each.slice(1)));
    const dayOne = repeated(0);
    const figure = (name: string, ms: number): Figure => ({
      name,
      measured: ms / dayOne,
      unit: "×",
      reference: `${ms.toFixed(1)} ms and ${dayOne.toFixed(1)} ms`,
      target: { under: 3 },
    });
    return [
      figure("A repeated reset to day 200, over a reset to day 1", repeated(1)),
      figure("The same with its history", repeated(2)),
      figure("A seed's first reset to day 200, likewise", median(roundsOf(1).map(([first = 0]) => first))),
    ];
  }

  async function memory(name: string, seeds: number, change: (episode: Episode) => Episode): Promise<Figure> {
    const all = Array.from({ length: AT_ONCE }, (_, index) => change(episodes[index % seeds] as Episode));
    const [counts, peak] = await withServer(folder, (url) =>
      measure<number[]>("at-once", { url, episodes: all }),
    );
    if (all.some(({ actions }, index) => counts[index] !== actions.length))
      throw new Error("Not all episodes were played.");
    return { name, measured: peak, unit: "MB", target: { under: 2000 } };
  }

  const [speeds] = await withServer(folder, async (url) => [
    await steps(url, "Steps a second of the reference's calls, over OpenEnv's do-nothing server", episodes),
    await steps(
      url,
      "The same for a call that only reads",
      episodes.map(({ reset, actions }) => ({ reset, actions: actions.map(() => LOOK) })),
    ),
    ...(await resets(url)),
  ]);
  return [
    ...speeds,
    await memory(
      `Peak memory, with ${AT_ONCE} episodes of ${DAYS} days at once`,
      SEEDS.length,
      (episode) => episode,
    ),
    await memory("The same from day 200 with history, for 12 days", LATE_SEEDS, ({ reset }) => ({
      reset: { ...reset, start: { ...LATE, history: true } },
      actions: Array.from({ length: 12 }, () => WAIT),
    })),
  ];
}
