import { expect, it } from "vitest";
import { examplesIn, FILES } from "../fit/corpus.ts";
import { train } from "../fit/train.ts";
import { WEIGHTS } from "../src/reader/weights.ts";

it("ships the weights that the fixtures give", () => {
  const fitted = train(FILES.flatMap(examplesIn));
  const stale = Object.keys({ ...fitted, ...WEIGHTS }).filter((head) => fitted[head] !== WEIGHTS[head]);
  expect(stale, "run `npm run fit -w @longhaul/commerce`").toEqual([]);
});
