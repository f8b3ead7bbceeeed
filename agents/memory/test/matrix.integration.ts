import { it } from "vitest";
import { expectSound, SCAFFOLDS } from "./matrix.ts";

it.each([
  ["summary", 0],
  ["recall", 4],
])(
  "%s with every scaffold plays vending against a strict mock, resumes, forks and replays",
  (name, rotation) => expectSound(name, SCAFFOLDS, rotation, 15),
);
