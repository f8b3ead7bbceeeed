/** Scores each fresh file with weights fitted to all the other files, and lists the mail that is misread. */
import { isUnmeantOrder, sameActs } from "../src/reader/compare.ts";
import { unpack } from "../src/reader/model.ts";
import { createReader } from "../src/reader/rule-reader.ts";
import { CATALOGUE, casesIn, examplesIn, FILES, isFresh } from "./corpus.ts";
import { train } from "./train.ts";

const examples = FILES.map((file) => ({ file, own: examplesIn(file) }));
const results = FILES.filter(isFresh).flatMap((heldOut) => {
  const weights = train(examples.flatMap(({ file, own }) => (file === heldOut ? [] : own)));
  const read = createReader(CATALOGUE, unpack(weights));
  return casesIn(heldOut).map((each) => ({ ...each, actual: read(each) }));
});

const misread = results.filter(({ acts, actual }) => !sameActs(acts, actual));
const unmeant = misread.filter(({ acts, actual }) => isUnmeantOrder(acts, actual));
for (const each of misread)
  console.log(each.id, unmeant.includes(each) ? "unmeant order" : "misread", JSON.stringify(each.actual));
console.log(
  `${results.length - misread.length} of ${results.length} right; ${unmeant.length} unmeant orders`,
);
