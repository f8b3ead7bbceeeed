import { it } from "vitest";
import { expectReadOrRefused } from "./fuzz/fuzz.ts";
import { TARGETS } from "./fuzz/targets.ts";

it.each(TARGETS)("reads or clearly refuses mutants of $name", (target) =>
  expectReadOrRefused(target, 1, target.cases),
);
