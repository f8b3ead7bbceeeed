export { type CalibrateOptions, type Calibration, calibrate } from "./calibrate.ts";
export * from "./fit/index.ts";
export { digestOf, siteFitter } from "./fit/running.ts";
export { SalesTotals } from "./fit/totals.ts";
export * from "./sales/index.ts";
