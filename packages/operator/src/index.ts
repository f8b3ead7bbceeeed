export { genericOperators } from "./generic.ts";
export {
  type Decision,
  defineOperator,
  type Observation,
  type PlannedCall,
  replyOf,
  type Situation,
} from "./operator.ts";
export { type Slip } from "./slips.ts";
