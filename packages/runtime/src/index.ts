export { reviewRun } from "./detection/review.ts";
export { AWAITS_PERSON, COST_LIMIT, INTERRUPTED } from "./driver.ts";
export { latestTurn } from "./forks/parent.ts";
export { type ForkInput, type ForkPreview, previewFork } from "./forks/plan.ts";
export { forkRun, startFork } from "./forks/play.ts";
export { Game, type Reply, type RewardKind, type Stepped, type Told } from "./game/game.ts";
export { type GameInput, type GameOptions, openGame, planGame } from "./game/open.ts";
export type { MidRunStarts, StartInput } from "./game/start.ts";
export type { FirstMove } from "./game/unjournaled.ts";
export { changedHarness } from "./harness/check.ts";
export type * from "./harness/contract.ts";
export { allowHarnessesIn } from "./harness/permission.ts";
export type { Host } from "./host.ts";
export { costOf, wallNow, wallSince } from "./inputs.ts";
export { type AwaitedReply } from "./machine/pending-requests.ts";
export type { EncodedRecord } from "./machine/replay-log.ts";
export { Run } from "./machine/run.ts";
export { askOnce, type Caller, type Question, replyOutsideRun, requestOf } from "./outside.ts";
export * from "./overlay.ts";
export { readPendingAnswers, removePendingAnswer, withLiveRunLock } from "./pending-answers.ts";
export * from "./registry.ts";
export { REFERENCE, type Rehearsed, rehearse } from "./rehearsal.ts";
export { type Visit } from "./replay.ts";
export { restore, restoreAfter } from "./restore.ts";
export * from "./runs.ts";
export { examineModel, type ModelCheck } from "./serving/check-model.ts";
export { cutContextAdvice, SideCallSizes } from "./serving/input-growth.ts";
export { MOST_DISCARDS } from "./serving/monitor.ts";
export * from "./session.ts";
export { checkKnown } from "./setup/agent-setup.ts";
export { labelOfCommand, needsOwnLoop, SCRIPT } from "./setup/harness.ts";
export { decode, type RunInput } from "./setup/input.ts";
export { parseSets, withPath } from "./setup/path.ts";
export { modelsIn } from "./setup/readiness.ts";
export { restoreSetup } from "./setup/run-setup.ts";
export { modelAmong, unplayedModel } from "./setup/seats.ts";
export { type Begun, startingPoint } from "./snapshots/starting-point.ts";
export { ACCOUNT_SUFFIX, Account, type Budget, describeBudget } from "./spending/account.ts";
export {
  costsMoney,
  defaultBudget,
  type Judge,
  modelsCalledIn,
  namesSpendingLimit,
  withoutDefaults,
} from "./spending/default-limit.ts";
export { ASSUMED, assumedUse, forecastCostOf } from "./spending/forecast.ts";
export { accountOf, type Payer, payerKey, payerOf, payingStudy } from "./spending/payer.ts";
export { modelsAtSharedPrice, withoutPrice } from "./spending/prices.ts";
export * from "./tasks.ts";
export * from "./transcript/import.ts";
export type { Exchange, Recorded, RecordedReply } from "./transcript/transcript.ts";
export { fallbackIn } from "./warnings.ts";
