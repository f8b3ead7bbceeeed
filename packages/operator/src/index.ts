export { call, replyOf } from "./calls.ts";
export type { Decision, Observation, PlannedCall, Situation, Slip } from "./contract.ts";
export { moneyAfter, numberIn, parseMoney, parseNumber, timeStampIn } from "./figures.ts";
export { genericOperators } from "./generic.ts";
export { changedNotes } from "./notes.ts";
export { defineOperator } from "./operator.ts";
