export { type Incident, incidentFields, isIncident, RecordingTool } from "./definition.ts";
export { checkIncident, type OpenIncident, openIncident, type Planning, withTrialNames } from "./plan.ts";
export { type IncidentResult, playIncident } from "./play.ts";
export { readyIncidents } from "./ready.ts";
