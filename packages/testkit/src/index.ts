export { Bench } from "./environment/bench.ts";
export { type Check, checksOf } from "./environment/check.ts";
export { formatPlaythrough } from "./environment/playthrough.ts";
export type { Fault } from "./providers/faults.ts";
export {
  type MockProvider,
  type MockProviderOptions,
  type MockRequest,
  type Protocol,
  startMockProvider,
} from "./providers/mock.ts";
