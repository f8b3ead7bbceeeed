export { call, offers, replyOf } from "./calls.ts";
export type { Decision, Observation, PlannedCall, SideJob, Situation, Slip } from "./contract.ts";
export { moneyAfter, numberIn, parseMoney, parseNumber, timeStampIn } from "./figures.ts";
export { genericOperators } from "./generic.ts";
export { changedNotes, formatNotes } from "./notes.ts";
export { defineOperator, REMIND, withSideJob } from "./operator.ts";
export { storeAmong, TO_DO } from "./stores.ts";
