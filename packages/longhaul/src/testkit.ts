export {
  type Check,
  type Fault,
  type MockProvider,
  type MockProviderOptions,
  type MockRequest,
  type Protocol,
  startMockProvider,
} from "@longhaul/testkit";
export { type CheckOptions, checkEnvironment, playthrough } from "./conformance.ts";
