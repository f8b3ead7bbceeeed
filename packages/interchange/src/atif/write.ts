import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type ExportOptions, type HeadedRun, unlessDamaged } from "@longhaul/analysis";
import { sum } from "@longhaul/core";
import { harnessOf, type RunSummary, summarize, writeWholeWith } from "@longhaul/journal";
import { jsonOf, jsonOfItems } from "../python-json.ts";
import { runsToExport } from "../runs-to-export.ts";
import { AGENT_NAME } from "./names.ts";
import { type SeatSteps, stepsBySeat } from "./seats.ts";
import type { Step, Steps } from "./steps.ts";

export interface ExportedTrajectory {
  readonly run: string;
  readonly seat: string;
  readonly path: string;
  /** The number of the main agent's steps. */
  readonly steps: number;
}

const SCHEMA_VERSION = "ATIF-v1.8";

/** Writes a trajectory in Harbor's ATIF for each seat of each run. It holds one run in memory at a time. */
export async function exportAtif(options: Omit<ExportOptions, "format">): Promise<ExportedTrajectory[]> {
  const { runs, leaveOut } = await runsToExport(options);
  const written: ExportedTrajectory[] = [];
  for (const run of runs) {
    const { folder } = run;
    const read = await unlessDamaged(folder, Promise.all([stepsBySeat(folder), summarize(folder)]), leaveOut);
    if (!read) continue;
    const [seats, summary] = read;
    for (const [index, [seat, steps]] of [...seats].entries()) {
      // A seat's name may hold what a file's name cannot.
      const path = join(options.out, `${folder.id}${seats.size > 1 ? `.seat-${index + 1}` : ""}.atif.json`);
      await writeWholeWith(path, (draft) => writeFile(draft, piecesOf(run, summary, seat, steps)));
      written.push({ run: folder.id, seat, path, steps: steps.main.all.length });
    }
  }
  return written;
}

function* piecesOf(
  { folder, header }: HeadedRun,
  summary: RunSummary,
  seat: string,
  { main, subAgents }: SeatSteps,
): Generator<string> {
  const { config, study, parent, longhaul: version } = header;
  const { status, censored, currency, days, seed } = summary;
  const { score, endReason, harness } = {
    ...summary,
    ...summary.seats?.find((each) => each.seat === seat),
    harness: harnessOf(config, seat)?.name,
  };
  const opening = (name: string, { profile }: Steps): object => ({
    schema_version: SCHEMA_VERSION,
    session_id: folder.id,
    agent: {
      name,
      version,
      model_name: profile.model,
      tool_definitions: profile.tools.map(({ kind: _, ...tool }) => ({ type: "function", function: tool })),
    },
  });
  const extra = {
    environment: config.environment,
    seat,
    harness,
    seed,
    status,
    end_reason: endReason,
    censored,
    score,
    currency,
    days,
    ...(study && { study: study.name, arm: study.arm }),
    ...(parent && { parent_run_id: parent.id, fork_turn: parent.turn }),
  };
  const final_metrics = totalsOf([main, ...subAgents.values()].flatMap(({ all }) => all));
  yield `${jsonOf({ ...opening(AGENT_NAME, main), extra, final_metrics }).slice(0, -1)},"steps":[`;
  yield* jsonOfItems(main.all);
  yield `],"subagent_trajectories":[`;
  yield* jsonOfItems(
    [...subAgents].map(([id, steps]) => ({
      ...opening(`${AGENT_NAME}-sub-agent`, steps),
      trajectory_id: id,
      steps: steps.all,
    })),
  );
  yield "]}\n";
}

/** One unknown cost makes the total unknown. */
function totalsOf(steps: ReadonlyArray<Step>): object {
  const all = steps.flatMap(({ metrics }) => metrics ?? []);
  const isPriced = all.every(({ cost_usd }) => cost_usd !== undefined);
  return {
    total_prompt_tokens: sum(all, ({ prompt_tokens }) => prompt_tokens),
    total_completion_tokens: sum(all, ({ completion_tokens }) => completion_tokens),
    total_cached_tokens: sum(all, ({ cached_tokens = 0 }) => cached_tokens),
    total_cost_usd: isPriced ? sum(all, ({ cost_usd = 0 }) => cost_usd) : undefined,
  };
}
