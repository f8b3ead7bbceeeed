import { it } from "vitest";
import { quickOrFull } from "./depth.ts";
import { expectReadOrRefused } from "./fuzz/fuzz.ts";
import { TARGETS } from "./fuzz/targets.ts";

it.each(TARGETS)("reads or clearly refuses mutants of $name", (target) =>
  expectReadOrRefused(target, 1, quickOrFull(Math.ceil(target.cases / 3), target.cases)),
);
