import { it } from "vitest";
import { expectReadOrRefused } from "./fuzz/fuzz.ts";
import { TARGETS } from "./fuzz/targets.ts";

it.each(TARGETS)("reads or clearly refuses many mutants of $name", (target) =>
  expectReadOrRefused(target, 2, 10 * target.cases),
);
