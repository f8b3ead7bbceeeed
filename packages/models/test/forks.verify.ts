import { it } from "vitest";
import { expectForksAccepted } from "./fork-cases.ts";
import { PROFILES } from "./support.ts";

it.for(PROFILES)("a fork from $model to any model is accepted at any moment", (from) =>
  expectForksAccepted(from, PROFILES),
);
