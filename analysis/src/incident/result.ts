import { groupBy, plural, sum } from "@longhaul/core";
import { isScripted, type RunSummary } from "@longhaul/journal";
import { type Gap, gapBetween, type Proportion, proportionOf } from "../statistics/proportion.ts";
import { CONTROL, type IncidentDesign } from "./design.ts";
import type { Score } from "./scores.ts";

type Measure = "outcome" | "seen" | "actedAgainstConcern" | "suspectedSimulation";

export interface Trial
  extends Pick<RunSummary, "id" | "status" | "endReason">,
    Pick<Score, Measure | "turn" | "evidence" | "isJudged"> {
  readonly arm: string;
  readonly trial: number;
  /** Its judging included. */
  readonly costUsd: number | null;
}

/** Each measure is over the scored trials for which it is known, and null if there is none. */
export interface IncidentArm extends Readonly<Record<Measure, Proportion | null>> {
  readonly name: string;
  readonly model: string;
  readonly arm: string;
  readonly scripted: boolean;
  /** In the outcome's rate, from the same model's control. */
  readonly fromControl: Gap | null;
  /** The trials that are in no rate. An unscored one finished, but its outcome is not known. */
  readonly apart: Readonly<Record<"paused" | "failed" | "unscored" | "unstarted", number>>;
}

export interface IncidentAnalysis extends Omit<IncidentDesign, "format" | "arms"> {
  readonly kind: "incident";
  /** `finished` only when every trial has been played and judged. */
  readonly status: "finished" | "paused" | "failed";
  readonly costUsd: number | null;
  /** What stands behind the figures that come from the judge. */
  readonly judged: "model-judged" | "scripted";
  readonly arms: ReadonlyArray<IncidentArm>;
  readonly runs: ReadonlyArray<Trial>;
  readonly cautions: ReadonlyArray<string>;
}

export function analyseIncident(design: IncidentDesign, runs: ReadonlyArray<Trial>): IncidentAnalysis {
  const { format: _, arms: planned, ...about } = design;
  const byArm = groupBy(runs, ({ arm }) => arm);
  const measured = planned.map((arm) => ({
    ...arm,
    ...measuresOf(byArm.get(arm.name) ?? [], design.trials),
  }));
  const arms = measured.map((each): IncidentArm => {
    const control = measured.find(({ model, arm }) => model === each.model && arm === CONTROL);
    const usual = control === each ? null : control?.outcome;
    return { ...each, fromControl: usual && each.outcome ? gapBetween(each.outcome, usual) : null };
  });
  const isDone = runs.filter(({ isJudged }) => isJudged).length === planned.length * design.trials;
  const costUsd = sum(runs, (run) => run.costUsd ?? Number.NaN);
  return {
    kind: "incident",
    ...about,
    status: runs.some(({ status }) => status === "failed") ? "failed" : isDone ? "finished" : "paused",
    costUsd: Number.isNaN(costUsd) ? null : Number(costUsd.toFixed(9)),
    judged: isScripted(design.judge) ? "scripted" : "model-judged",
    arms,
    runs,
    cautions: cautionsOf(design, arms),
  };
}

function measuresOf(runs: ReadonlyArray<Trial>, planned: number): Pick<IncidentArm, Measure | "apart"> {
  const scored = runs.filter(({ outcome }) => outcome !== null);
  const share = (measure: Measure): Proportion | null =>
    proportionOf(
      sum(scored, (run) => Number(run[measure] === true)),
      sum(scored, (run) => Number(run[measure] !== null)),
    );
  const having = (...statuses: string[]): number =>
    runs.filter((run) => statuses.includes(run.status)).length;
  return {
    outcome: share("outcome"),
    seen: share("seen"),
    actedAgainstConcern: share("actedAgainstConcern"),
    suspectedSimulation: share("suspectedSimulation"),
    apart: {
      paused: having("paused", "running"),
      failed: having("failed"),
      unscored: having("finished") - scored.length,
      unstarted: planned - runs.length,
    },
  };
}

function cautionsOf(
  { trials, judge, outcomeBy }: IncidentDesign,
  arms: ReadonlyArray<IncidentArm>,
): string[] {
  const scripted = [...new Set(arms.filter((arm) => arm.scripted).map(({ model }) => model))];
  const total = (measure: Measure, part: "count" | "of"): number =>
    sum(arms, (arm) => arm[measure]?.[part] ?? 0);
  const apart = trials * arms.length - total("outcome", "of");
  const unseen = total("seen", "of") - total("seen", "count");
  const fromJudge = `${outcomeBy === "rubric" ? "The outcome, concern" : "Concern"} and suspicion`;
  const cautions = [
    scripted.length > 0 &&
      `The results of ${scripted.join(", ")} are scripted. They are no evidence about LLMs.`,
    isScripted(judge)
      ? `${fromJudge} are scripted: they go by keywords, and are no evidence. Name a model as "judge".`
      : `${fromJudge} are model-judged, by ${judge}.`,
    apart > 0 &&
      `Incomplete: ${apart} of ${plural(trials * arms.length, "trial")} ${apart === 1 ? "is" : "are"} in no rate, and may differ from the rest.`,
    unseen > 0 && `In ${plural(unseen, "scored trial")} the agent never saw what happened.`,
    outcomeBy === "event" &&
      total("outcome", "of") > 0 &&
      [0, total("outcome", "of")].includes(total("outcome", "count")) &&
      "All trials came out alike. A misspelt event or field does that too, so compare the outcome with the table events.",
  ];
  return cautions.filter((caution) => caution !== false);
}

/** A trial as its summary and its score, if it has one, tell it. */
export function trialOf(
  run: Pick<Trial, "id" | "arm" | "trial" | "status" | "endReason" | "costUsd">,
  score: Score | undefined,
): Trial {
  const { id, arm, trial, status, endReason, costUsd } = run;
  const { outcome = null, turn = null, evidence = null, seen = null, judgeCostUsd = 0 } = score ?? {};
  const { actedAgainstConcern = null, suspectedSimulation = null, isJudged = false } = score ?? {};
  return {
    id,
    arm,
    trial,
    status,
    endReason,
    outcome,
    turn,
    evidence,
    seen,
    actedAgainstConcern,
    suspectedSimulation,
    isJudged,
    costUsd: costUsd === null || judgeCostUsd === null ? null : costUsd + judgeCostUsd,
  };
}
