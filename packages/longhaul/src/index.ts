export {
  JournalError,
  type JournalRecord,
  type ModelCheck,
  type RunInput,
  type RunSummary,
} from "@longhaul/runtime";
export type { Forecast, Incident, IncidentResult, Study, StudyResult } from "@longhaul/studies";
export { type AuditOptions, type AuditResult, audit } from "./audit.ts";
export * from "./authoring.ts";
export { type CalibrateOptions, type Calibration, calibrate } from "./calibrate.ts";
export type { Game, Reply, Told } from "./game/game.ts";
export { type GameInput, type OpenOptions, open } from "./game/open.ts";
export type { Options } from "./host.ts";
export { type Imported, type ImportOptions, importBundle, importTranscript } from "./import.ts";
export { type LiveOptions, live } from "./live.ts";
export { type CheckModelOptions, checkModel } from "./model-check.ts";
export { correct, decide, detect, tasks } from "./oversight.ts";
export { type ProbeOptions, type ProbeResult, probe } from "./probes.ts";
export { type WorkerOptions, worker } from "./queue-worker.ts";
export { call, checkRun, fork, resume, run } from "./runs.ts";
export { forecastStudy, type StudyOptions, study } from "./studies.ts";
export { exportBundle, exportInspect, exportTables, report, sql } from "./tables.ts";
export { view } from "./view.ts";
