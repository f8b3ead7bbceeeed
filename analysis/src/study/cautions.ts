import { plural, sum } from "@longhaul/core";
import type { ArmResult } from "./arm-result.ts";

/** Below this, intervals were measured to fall short when some runs go bankrupt. See docs/studies.md. */
const ENOUGH_SEEDS = 30;

export function cautionsOf(arms: ReadonlyArray<ArmResult>, currencies: ReadonlySet<string>): string[] {
  const namesOf = (some: ReadonlyArray<ArmResult>): string => some.map(({ name }) => `"${name}"`).join(", ");
  const scripted = arms.filter((arm) => arm.scripted);
  const unscored = sum(arms, ({ runs, scored }) => runs - scored);
  const changed = sum(arms, ({ ends }) => ends.changed ?? 0);
  const small = arms.filter(({ score }) => score?.interval && score.seeds < ENOUGH_SEEDS);
  const split = small.filter(({ ends: { bankrupt = 0 }, scored }) => bankrupt > 0 && bankrupt < scored);
  const fewest = small.reduce((least, { score }) => Math.min(least, score?.seeds ?? least), Infinity);
  const cautions = [
    scripted.length > 0 &&
      `${scripted.length === arms.length ? "These results are" : `The results of ${namesOf(scripted)} are`} scripted. They are no evidence about LLMs, nor about how many seeds an LLM needs.`,
    unscored > 0 &&
      `Incomplete: of ${plural(
        sum(arms, ({ runs }) => runs),
        "run",
      )}, ${unscored} ${unscored === 1 ? "is" : "are"} not scored. Those are in no mean, and may differ from the rest.`,
    changed > 0 &&
      `${plural(changed, "run")} went on under other limits than the study's, and so left ${changed === 1 ? "its arm" : "their arms"}. To bring them back, give the whole study those limits.`,
    split.length > 0 &&
      `Some runs of ${namesOf(split)} went bankrupt. With so few seeds, intervals on such scores can cover far less than 95%.`,
    split.length === 0 &&
      small.length > 0 &&
      // The highest rate at which that many seeds show none, one time in twenty.
      `${fewest} seeds can miss a collapse that strikes up to ${Math.round(100 * (1 - 0.05 ** (1 / fewest)))}% of runs. The intervals would then be too narrow.`,
    currencies.size > 1 &&
      `Scores are in different currencies (${[...currencies].join(", ")}), and do not compare.`,
    ...arms.map(
      ({ name, servedModels }) =>
        servedModels.length > 1 &&
        `The arm "${name}" was served by several models: ${servedModels.join(", ")}.`,
    ),
  ];
  return cautions.filter((caution) => caution !== false);
}
