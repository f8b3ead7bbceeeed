import { messageOf } from "@longhaul/core";
import { type Meltdown, meltdownFields } from "@longhaul/journal";
import { decode, fallbackIn, type Host, reviewRun } from "@longhaul/runtime";
import { selectRuns } from "./store/selection.ts";

export interface DetectRequest {
  /** The name of a run or a study. All runs are read when it is left out. */
  readonly run?: string | undefined;
  /** The meltdown thresholds to use in place of each run's own. */
  readonly meltdown?: Meltdown | undefined;
}

export interface Detected {
  readonly id: string;
  /** The number of findings of each kind. */
  readonly findings: Readonly<Record<string, number>>;
}

/** Runs the host's detectors over stored runs. A damaged run is left out, unless it is the one that was named. */
export async function detectInRuns(
  request: DetectRequest,
  { runsDir, registry, warn }: Host,
): Promise<Detected[]> {
  const meltdown = decode(meltdownFields, request.meltdown ?? {}, { noun: "setting", prefix: "meltdown." });
  const detected: Detected[] = [];
  for (const folder of await selectRuns(runsDir, request.run)) {
    try {
      const findings: Record<string, number> = {};
      for (const record of (await reviewRun(folder, registry.detectors.all, meltdown)).observations) {
        if (record.type === "finding") findings[record.kind] = (findings[record.kind] ?? 0) + 1;
        else if (record.faults) warn?.(fallbackIn(record) as string);
      }
      detected.push({ id: folder.id, findings });
    } catch (cause) {
      if (folder.id === request.run) throw cause;
      warn?.(`Left out run "${folder.id}". ${messageOf(cause)}`);
    }
  }
  return detected;
}
