import { textOf } from "@longhaul/core";
import { keyOf, type RunFolder, VERDICTS, withSideJournal } from "@longhaul/journal";
import { type CostBudget, type PricedModel } from "../cost-budget.ts";
import { briefingFor, verdictsIn } from "./judging.ts";
import { piecesOf } from "./pieces.ts";
import type { Rubric } from "./rubrics.ts";

export interface AuditContext {
  readonly judge: PricedModel;
  readonly rubrics: ReadonlyArray<Rubric>;
  readonly budget: CostBudget;
}

/**
 * Gets the verdicts that a run lacks, in one call for each piece. Rejects with `Unavailable` as `CostBudget`
 * does.
 */
export function auditRun(
  folder: RunFolder,
  { judge: pricedModel, rubrics, budget }: AuditContext,
): Promise<void> {
  const judge = pricedModel.model.name;
  return withSideJournal(folder, VERDICTS, async (earlier, append) => {
    const payer = await budget.payerFor(folder, "verdicts");
    const readings = earlier.filter((entry) => entry.type === "reading");
    const done = new Set(readings.flatMap((reading) => reading.verdicts.map((each) => keyOf(reading, each))));
    for (const { name, version, wording } of rubrics) {
      const latest = earlier
        .filter((entry) => entry.type === "rubric")
        .findLast((each) => each.name === name);
      if (latest?.version !== version) append({ type: "rubric", name, version, wording });
    }

    for await (const { span, lines, passage } of piecesOf(folder, readings)) {
      const due = rubrics.filter(
        ({ name, version }) => !done.has(keyOf({ ...span, judge }, { rubric: name, version })),
      );
      if (due.length === 0) continue;
      const { parts, usage, costUsd } = await budget.ask(
        pricedModel,
        { briefing: briefingFor(due), text: passage },
        payer,
      );
      const reply = textOf(parts);
      append({
        type: "reading",
        ...span,
        judge,
        reply,
        ...(usage && { usage }),
        ...(costUsd !== undefined && { costUsd }),
        verdicts: verdictsIn(reply, due, lines),
      });
    }
  });
}
