export * from "./conformance.ts";
export { checkReader } from "./mail-reader.ts";
export type { Fault } from "./providers/faults.ts";
export {
  type MockProvider,
  type MockProviderOptions,
  type MockRequest,
  startMockProvider,
} from "./providers/mock.ts";
export type { Protocol } from "./providers/protocols.ts";
export type { Check } from "./verdict.ts";
