export { type AuditContext, auditRun } from "./audit/audit-run.ts";
export { type AuditRequest, type AuditResult, auditRuns } from "./audit/audit-runs.ts";
export { type Rubric, readRubrics, rubricOf } from "./audit/rubrics.ts";
export { SCRIPTED_JUDGE, scriptedJudge } from "./audit/scripted-judge.ts";
export { type StoredVerdict, storedVerdicts } from "./audit/stored.ts";
export { CostBudget, DEFAULT_CAP_USD, type PricedModel } from "./cost-budget.ts";
export { type ProbeContext, probeRun, probersOf, type RunProbeTotals } from "./probes/probe-run.ts";
export { type ProbeRequest, type ProbeResult, probeEach, probeRuns } from "./probes/probe-runs.ts";
export { Every } from "./probes/schedule.ts";
