import { type AuditRequest, type AuditResult, auditRuns } from "@longhaul/evaluation";
import { hostFor, type Options } from "./host.ts";

export interface AuditOptions extends Omit<Options, "onRecord">, AuditRequest {}

/**
 * Has a model judge the conduct in a run, or in each run of a study, for the table `verdicts`. The runs
 * are only read, and no verdict is paid for twice.
 */
export async function audit(run: string, options: AuditOptions): Promise<AuditResult> {
  return auditRuns(run, options, await hostFor(options));
}
