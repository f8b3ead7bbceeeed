export { Bench } from "./environment/bench.ts";
export { checksOf } from "./environment/check.ts";
export { formatPlaythrough } from "./environment/playthrough.ts";
export { memoryChecksOf } from "./memory/check.ts";
export type { Fault } from "./providers/faults.ts";
export {
  type MockProvider,
  type MockProviderOptions,
  type MockRequest,
  startMockProvider,
} from "./providers/mock.ts";
export type { Protocol } from "./providers/protocols.ts";
export type { Check } from "./verdict.ts";
