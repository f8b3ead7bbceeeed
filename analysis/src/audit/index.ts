export { type Auditing, auditRun } from "./audit-run.ts";
export { VERDICTS } from "./journals.ts";
export { takeLabels } from "./labels.ts";
export { type Rubric, readRubrics, rubricOf } from "./rubrics.ts";
export { writeSample } from "./sample.ts";
export { SCRIPTED_JUDGE, scriptedJudge } from "./scripted-judge.ts";
export { type Stored, storedVerdicts } from "./stored.ts";
