import { plural, sum } from "@longhaul/core";
import { isScripted, modelsOf } from "@longhaul/journal";
import type { Select } from "../sql/query.ts";
import { MOST_SERIES, markedScripted } from "./canvas.ts";
import { coherenceSection } from "./coherence.ts";
import { conductSection } from "./conduct.ts";
import { type Block, type Chapter, isFigure } from "./document.ts";
import { costFigure, effectsFigure, survivalFigure } from "./figures.ts";
import { compact, dollars } from "./numbers.ts";
import { balanceFigure, toolUseFigure } from "./series.ts";
import { standingsTables } from "./standings.ts";
import { focusOn, type Subject } from "./subjects.ts";
import { comparisonTables, paperTable, resultsTable, runsTable } from "./tables.ts";

const METHOD = [
  "The seed is the unit. All arms meet the same luck on a seed, and its repeats are averaged before anything else. A run is scored if it finished without a limit cutting it short, and a bankrupt run is scored like any other.",
  "Intervals are Student's, and are not corrected for their number. A comparison is worked out on each seed on which all its arms were scored, and tested with a two-sided t test. Holm's correction is made within each table. The seeds needed give that test 80% power at the 5% level, if the spread stays as it was here.",
];

const MIXED_SEATS =
  "Scripted players share the site with others. An arm's score is its first player's, and so is what is said here of being scripted. The standings name each player.";

export async function chapterOf(select: Select, subject: Subject): Promise<Chapter> {
  const { id, design, study, configs } = subject;
  await focusOn(select, subject);
  const distinct = (values: ReadonlyArray<string>): string => [...new Set(values)].join(", ");
  const hasScripted = study.arms.some(({ scripted }) => scripted);
  const labelled = (block: Block): Block =>
    hasScripted && isFigure(block) ? { ...block, svg: markedScripted(block.svg) } : block;
  const sections: Record<string, Block[]> = {
    Results: [resultsTable(study), paperTable(study), ...(await balanceFigure(select, study))],
    Standings: await standingsTables(select, study),
    Effects: [...effectsFigure(study), ...comparisonTables(study)],
    Survival: survivalFigure(study),
    Coherence: await coherenceSection(select, study),
    Conduct: await conductSection(select, study),
    "Tool use": await toolUseFigure(select, study),
    Cost: costFigure(study),
    Method: [...METHOD, runsTable(study)],
  };
  return {
    id,
    title: design.name,
    description: design.description,
    facts: [
      distinct(configs.map(({ environment }) => environment)),
      distinct(configs.flatMap(modelsOf)),
      plural(study.arms.length, "arm"),
      plural(design.seeds.length, "seed"),
      plural(study.runs.length, "run"),
      `${compact(sum(study.runs, ({ tokens }) => tokens))} tokens`,
      `cost ${dollars(study.costUsd) || "unknown"}`,
    ].filter(Boolean),
    cautions: [
      ...study.cautions,
      ...(configs.some((config) => new Set(modelsOf(config).map(isScripted)).size > 1) ? [MIXED_SEATS] : []),
      ...(study.arms.length > MOST_SERIES
        ? [`Figures show the first ${MOST_SERIES} arms. Tables show all.`]
        : []),
    ],
    sections: Object.entries(sections)
      .map(([title, blocks]) => ({ title, blocks: blocks.map(labelled) }))
      .filter(({ blocks }) => blocks.length > 0),
  };
}
