export * from "./acts.ts";
export { isUnmeantOrder, sameActs } from "./compare.ts";
export { createRuleReader } from "./rule-reader.ts";
export { ownText } from "./text.ts";
