export type { Check } from "@longhaul/testkit";
export { type CheckOptions, checkEnvironment, playthrough } from "./conformance.ts";
