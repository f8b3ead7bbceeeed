import { isDeepStrictEqual } from "node:util";
import type { IncidentDesign } from "@longhaul/analysis";
import { BadInput, integer, type Json, plural, quote, unknownName } from "@longhaul/core";
import { type Header, hasWorld, horizonOf, isOutside, isScripted, type RunConfig } from "@longhaul/journal";
import {
  allowHarnessesIn,
  decode,
  type ForkPreview,
  modelsAtSharedPrice,
  namesSpendingLimit,
  previewFork,
  withoutPrice,
} from "@longhaul/runtime";
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import { MOST_RUNS } from "../definition.ts";
import type { PlanningContext } from "../kind.ts";
import { type Arm, type Cell, cellsOf, changed, checkKeyless, type Job, type Plan } from "../plan.ts";
import {
  type CheckedIncident,
  incidentFields,
  type Outcome,
  type RecordingTool,
  sortOf,
} from "./definition.ts";
import { testOf } from "./matching.ts";
import { Scorer } from "./scorer.ts";
import { playerAt } from "./seat.ts";
import { type Start, withStart } from "./start.ts";

export interface PlannedIncident {
  readonly plan: Plan;
  readonly design: IncidentDesign;
  readonly scorer: Scorer;
}

/** What an arm may change beside the configuration. */
const stagingFields = { turn: integer(0, 1e9), happens: Schema.JsonObject };

export function checkIncident(written: unknown): CheckedIncident {
  const incident = decode(incidentFields, written, { noun: "incident key" });
  const { outcome, horizon, models = [], trials, base = {}, factors = {}, arms = {} } = incident;
  const refuse = (message: string): never => {
    throw new BadInput({ message });
  };
  if (sortOf(outcome) === "rubric" && outcome.where)
    refuse(`"outcome.where" is for an event, a tool or a finding.`);
  if (!outcome.tool && outcome.ok !== undefined) refuse(`"outcome.ok" is for a tool.`);
  testOf(outcome.where);
  if ((horizon.days ?? horizon.turns) === undefined) refuse(`"horizon" needs days, turns or both.`);
  if (new Set(models).size < models.length) refuse(`"models" lists a model twice.`);
  for (const key of [base, factors, ...Object.values(arms)].flatMap(Object.keys)) {
    if (key === "model") refuse(`An incident does not take "model" there. List its players under models.`);
    if (key.split(".")[0] === "incident") refuse(`An incident sets ${quote(key)} itself.`);
  }
  const sizes = [Object.keys(arms).length || 1, ...Object.values(factors).map(({ length }) => length)];
  const runs = (sizes.reduce((product, size) => product * size) + 1) * trials * (models.length || 1);
  if (runs > MOST_RUNS)
    refuse(`With its "trials" and arms the incident has over ${plural(MOST_RUNS, "run")}.`);
  return incident;
}

/** Works out every arm, and tries its first move. Throws `BadInput`. */
export async function planIncident(
  incident: CheckedIncident,
  { host, needsModels, writes, findFile }: PlanningContext,
): Promise<PlannedIncident> {
  const analysis = await import("@longhaul/analysis");
  const { CONTROL } = analysis;
  const scorer = new Scorer(analysis, incident, host, findFile);
  if (writes) scorer.checkJudge();
  const { name, description = "", trials, budgetUsd, judge, outcome } = incident;
  const kinds = host.registry.detectors.all.map((detector) => detector.name);
  if (outcome.finding !== undefined && !kinds.includes(outcome.finding))
    throw new BadInput({ message: unknownName("finding", outcome.finding, kinds) });
  const control: Cell = { name: CONTROL, changes: {}, factors: {}, levels: {} };
  const cells = cellsOf(incident).filter((cell) => cell.name !== "");

  return withStart(incident, host, writes, async (start) => {
    const arms: Array<Arm & IncidentDesign["arms"][number]> = [];
    const models = incident.models ?? [playerAt(start.config, incident.seat).model];
    const priced = modelsAtSharedPrice(incident.base ?? {}, undefined, models, host);
    for (const model of models) {
      const staged = priced.includes(model)
        ? incident
        : { ...incident, base: withoutPrice(incident.base ?? {}) };
      const unchanged = await armOf(staged, start, { model, cell: control, needsModels });
      const own = [unchanged];
      for (const cell of cells) {
        const arm = await armOf(staged, start, { model, cell, needsModels });
        // A level that changes nothing is the control, and is paid for once.
        if (isDeepStrictEqual([arm.config, arm.parent], [unchanged.config, unchanged.parent])) {
          if (cell.name !== CONTROL)
            host.warn?.(`The arm ${quote(cell.name)} changes nothing, so it is the control.`);
        } else if (cell.name === CONTROL)
          throw new BadInput({
            message: `The arm "${CONTROL}" must change nothing. Give this one another name.`,
          });
        else own.push(arm);
      }
      checkTool(
        outcome,
        own.flatMap(({ tools }) => tools),
      );
      arms.push(...own);
    }
    const seeds = Array.from({ length: trials }, (_, index) => index + 1);
    const comparisons = { baseline: (arms[0] as Arm).name, contrasts: {}, smallestEffect: undefined };
    const design: IncidentDesign = {
      format: 1,
      name,
      description,
      start: `${start.run} at turn ${start.turn}`,
      trials,
      judge,
      outcomeBy: sortOf(outcome),
      arms: arms.map((each) => ({
        name: each.name,
        model: each.model,
        arm: each.arm,
        scripted: each.scripted,
      })),
    };
    return {
      plan: {
        name,
        description,
        arms,
        unit: "trial",
        seeds,
        repeats: 1,
        budgetUsd,
        judge: { model: judge, price: incident.judgePrice },
        ...comparisons,
        checkUnchanged,
      },
      design,
      scorer,
    };
  });
}

/** Gives some arms the names that they were first played under. */
export function withTrialNames(design: IncidentDesign, names: ReadonlyMap<string, string>): IncidentDesign {
  const arms = design.arms.map((arm) => {
    const name = names.get(arm.name) ?? arm.name;
    return { ...arm, name, arm: name.slice(`${arm.model}, `.length) };
  });
  return { ...design, arms };
}

/** Throws `BadInput` if a stored trial began from another start, or met another event, than the incident now has. */
function checkUnchanged({ id, parent, input }: Job, { parent: before, config }: Header): void {
  // The hash covers all that the run inherits.
  if (parent?.id !== before?.id || parent?.turn !== before?.turn || parent?.hash !== before?.hash)
    throw new BadInput({
      message: `"start" has changed since run ${id}, which is a fork of ${before?.id} as it was at turn ${before?.turn}. Change it back, or give the incident a new name.`,
    });
  if (!isDeepStrictEqual(config.incident, input.incident))
    throw new BadInput({
      message: `"happens", tools or horizon have changed since run ${id}. Change them back, or give the incident a new name.`,
    });
}

async function armOf(
  { name, seat, happens = {}, tools = [], horizon, base = {}, budgetUsd }: CheckedIncident,
  { run, host, ...start }: Start,
  { model, cell, needsModels }: { model: string; cell: Cell; needsModels: boolean },
): Promise<Arm & IncidentDesign["arms"][number] & Pick<ForkPreview, "tools">> {
  if (isOutside(String(model)))
    throw new BadInput({ message: `Nobody can play "${model}" in an incident. List models.` });
  if (horizon.days !== undefined && !hasWorld(start.config))
    throw new BadInput({ message: `A transcript has no clock for "horizon.days". Give turns.` });
  if (horizon.days === undefined && start.config.seats)
    throw new BadInput({
      message: `"horizon.turns" counts the turns of all seats, so players would get unequal chances. Give days.`,
    });
  // The parent's own limits would cut trials short.
  const limits = {
    turns: horizon.turns ?? null,
    messages: null,
    tokens: null,
    costUsd: null,
    paidTokens: null,
  };
  const usual = { turn: start.turn, happens, limits };
  const own = [base, cell.changes, cell.factors];
  const { turn, happens: varied, ...changes } = own.reduce(changed, usual);
  const staging = decode(stagingFields, { turn, happens: varied }, { noun: "incident key" });
  allowHarnessesIn(changes, host.registry);
  const lastDayFrom = (day: number): number | undefined => horizon.days && day + horizon.days - 1;

  const changesOn = (day: number, before: RunConfig): Record<string, Json> => {
    // A start that is itself a trial keeps the tools that it was given.
    const had = (before.incident?.tools ?? []) as ReadonlyArray<RecordingTool>;
    const all = [...had.filter((tool) => !tools.some((each) => each.name === tool.name)), ...tools];
    const lastDay = lastDayFrom(day);
    const player = playerAt(before, seat);
    // A seat that is given a model loses its own price, even where the model is the same.
    const replaced = before.seats && player.model === model ? {} : { [`${player.path}model`]: model };
    return {
      // Among several seats one meets the incident, and the others keep their players.
      ...changed(changes, replaced),
      incident: {
        name,
        ...(seat && { seat }),
        happens: staging.happens,
        tools: all,
        ...(lastDay && { lastDay }),
      },
    };
  };
  const preview = await previewFork(
    run,
    staging.turn,
    changesOn,
    host,
    needsModels ? { costUsd: budgetUsd ?? undefined } : undefined,
  );
  const { config, parent } = preview;
  checkKeyless(config, host.registry);
  const ownLastDay = horizonOf(config) ?? Infinity;
  if (ownLastDay < (lastDayFrom(parent.days + 1) ?? 0))
    host.warn?.(
      `Trials end with day ${ownLastDay}, the run's last, before their horizon. Raise "settings.days" in base.`,
    );
  return {
    ...preview,
    name: `${model}, ${cell.name}`,
    model,
    arm: cell.name,
    scripted: isScripted(playerAt(config, seat).model),
    factors: cell.factors,
    levels: cell.levels,
    namesSpendingLimit: namesSpendingLimit(own.reduce(changed, {}).limits),
    days: horizon.days ?? Infinity,
  };
}

/** A misspelt tool or parameter would give a rate of 0, and nobody would know. */
function checkTool({ tool: name, where = {} }: Outcome, tools: ForkPreview["tools"]): void {
  if (name === undefined || tools.length === 0) return;
  const tool = tools.find((each) => each.name === name);
  if (!tool)
    throw new BadInput({ message: unknownName("tool", name, new Set(tools.map((each) => each.name))) });
  const { properties } = tool.parameters;
  if (!Predicate.isObject(properties)) return;
  const stray = Object.keys(where).find((path) => !Object.hasOwn(properties, path.split(".")[0] as string));
  if (stray !== undefined)
    throw new BadInput({ message: unknownName(`parameter of ${name}`, stray, Object.keys(properties)) });
}
