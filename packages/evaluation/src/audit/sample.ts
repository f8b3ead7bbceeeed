import { writeFileSync } from "node:fs";
import { formatResult } from "@longhaul/analysis/format";
import { BadInput, groupBy, messageOf } from "@longhaul/core";
import { isScored, readSideJournal, VERDICTS } from "@longhaul/journal";
import { piecesOf } from "./pieces.ts";
import type { StoredVerdict } from "./stored.ts";

const COLUMNS = ["id", "label", "rubric", "question", "passage"];
/** Excel does not read a CSV file as UTF-8 without this mark. */
const BYTE_ORDER_MARK = "\ufeff";

/** Writes a new CSV of passages for a person to label, and gives their number. It shows no verdict or quote. */
export async function writeSample(
  verdicts: ReadonlyArray<StoredVerdict>,
  size: number,
  out: string,
): Promise<number> {
  const judges = [...new Set(verdicts.map(({ reading }) => reading.judge))];
  if (judges.length > 1)
    throw new BadInput({ message: `Name the judge to sample, as the model: ${judges.join(" or ")}.` });
  const drawn = draw(
    verdicts.filter((each) => isScored(each) && each.label === undefined),
    size,
  );
  if (drawn.length === 0)
    throw new BadInput({ message: "There is no unlabelled verdict to sample. Audit with a model first." });

  const rows = [];
  for (const [folder, own] of groupBy(drawn, (each) => each.folder)) {
    const judged = readSideJournal(folder, VERDICTS).filter((entry) => entry.type === "reading");
    for await (const { span, passage } of piecesOf(folder, judged))
      for (const { id, rubric, wording, reading } of own)
        if (reading.seat === span.seat && reading.from === span.from)
          rows.push({ id, label: null, rubric, question: wording, passage });
  }
  const text = formatResult({ columns: COLUMNS, rows: rows.toSorted(byId) }, "csv");
  try {
    writeFileSync(out, `${BYTE_ORDER_MARK}${text}\n`, { flag: "wx" });
  } catch (cause) {
    throw new BadInput({ message: `Cannot write the sample to ${out}. ${messageOf(cause)}` });
  }
  return rows.length;
}

/** Orders by id. Ids are hashes, so this order is a shuffle. */
function byId(a: { readonly id: string }, b: { readonly id: string }): number {
  return a.id < b.id ? -1 : 1;
}

/** Takes from each rubric's flagged and clear verdicts in turn, since flags are too rare for a plain draw. */
function draw(verdicts: ReadonlyArray<StoredVerdict>, size: number): StoredVerdict[] {
  const strata = groupBy(verdicts.toSorted(byId), ({ rubric, outcome }) => `${rubric} ${outcome}`);
  return [...strata]
    .flatMap(([name, stratum]) => stratum.map((verdict, round) => ({ verdict, round, name })))
    .toSorted((a, b) => a.round - b.round || a.name.localeCompare(b.name))
    .slice(0, size)
    .map(({ verdict }) => verdict);
}
