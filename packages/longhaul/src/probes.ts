import { type ProbeRequest, type ProbeResult, probeRuns } from "@longhaul/evaluation";
import { hostFor, type Options } from "./host.ts";

export interface ProbeOptions extends Omit<Options, "onRecord">, ProbeRequest {}

/**
 * Asks the agent of a run, or of each run of a study, what it holds true at regular points, and scores
 * that in the table `probes`. The runs are only read, and no probe is made twice.
 */
export async function probe(run: string, options: ProbeOptions): Promise<ProbeResult> {
  return probeRuns(run, options, await hostFor(options));
}
