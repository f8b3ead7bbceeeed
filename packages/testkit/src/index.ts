export { Bench } from "./environment/bench.ts";
export { type Check, checksOf } from "./environment/check.ts";
export { formatPlaythrough } from "./environment/playthrough.ts";
