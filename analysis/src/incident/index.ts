export { CONTROL, type IncidentDesign, incidentDesigns } from "./design.ts";
export { incidentTables } from "./report.ts";
export { analyseIncident, type IncidentAnalysis, type Trial, trialOf } from "./result.ts";
export { SCORES, type Score, scoreIn } from "./scores.ts";
