export { JournalError, type JournalRecord, type RunInput, type RunSummary } from "@longhaul/runtime";
export type { Forecast, Study, StudyResult } from "@longhaul/studies";
export * from "./authoring.ts";
export type { Options } from "./host.ts";
export { decide, detect, tasks } from "./oversight.ts";
export { type WorkerOptions, worker } from "./queue-worker.ts";
export { call, checkRun, fork, resume, run } from "./runs.ts";
export { forecastStudy, type StudyOptions, study } from "./studies.ts";
export { exportTables, report, sql } from "./tables.ts";
