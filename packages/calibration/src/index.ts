export * from "./fit/index.ts";
export { digestOf, siteFitter } from "./fit/running.ts";
export { Tally } from "./fit/tally.ts";
export * from "./sales/index.ts";
