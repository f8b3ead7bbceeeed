export {
  type Check,
  type Fault,
  type MockProvider,
  type MockProviderOptions,
  type MockRequest,
  type Protocol,
  startMockProvider,
} from "@longhaul/testkit";
export {
  type CheckOptions,
  checkEnvironment,
  checkMemory,
  type MemoryCheckOptions,
  playthrough,
} from "./conformance.ts";
