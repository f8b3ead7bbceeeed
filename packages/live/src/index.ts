export * from "./fit/index.ts";
export * from "./sales/index.ts";
