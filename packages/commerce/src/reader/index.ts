export * from "./acts.ts";
export { isRightDraft, isUnmeantOrder, sameActs } from "./compare.ts";
export { createRuleReader } from "./rule-reader.ts";
export { ownText } from "./text.ts";
