import { describe, it } from "vitest";
import { expectSound, SCAFFOLDS, STRATEGIES } from "./matrix.ts";

const SETS = [...SCAFFOLDS.map((name) => [name]), SCAFFOLDS];

describe.each(STRATEGIES)("%s plays 60 days, resumes, forks and replays", (name) => {
  for (const [at, scaffolds] of SETS.entries())
    it(`with ${scaffolds.join(", ")}`, () => expectSound(name, scaffolds, STRATEGIES.indexOf(name) + at));
});
