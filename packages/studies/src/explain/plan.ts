/** Works out which failures a request is for, and the incident of each. */
import { BadInput, decimal, integer, quote, setting, unknownName } from "@longhaul/core";
import { findRun, harnessOf, isOutside, readHeader } from "@longhaul/journal";
import { decode, type Host, UNKNOWN_MODEL } from "@longhaul/runtime";
import * as Schema from "effect/Schema";
import { playerAt } from "../incident/seat.ts";
import type { StudyRequest } from "../play.ts";
import { failuresOf } from "./failures.ts";
import { incidentFor, type Subject } from "./incident.ts";
import { readOnset } from "./onset.ts";

export interface ExplainRequest extends StudyRequest {
  /** Explains the finding that is under way at this turn, in place of the costliest episodes. */
  readonly turn?: number | undefined;
  /** How many episodes to explain. The default is 3. */
  readonly episodes?: number | undefined;
  /** The trials for each arm. The default is 20. */
  readonly trials?: number | undefined;
}

const requestFields = {
  turn: Schema.optional(integer(1, 1e9)),
  episodes: setting(integer(1, 100), 3, "How many episodes to explain."),
  budgetUsd: Schema.optional(Schema.NullOr(decimal(0, 1e9))),
};

/** A failure that took longer to show is explained only on request, since its trials would cost as much as many whole runs. */
const MOST_DAYS = 30;

export type Planned = Subject & ReturnType<typeof incidentFor>;

/** Throws `BadInput`. */
export async function planFor(run: string, request: ExplainRequest, host: Host): Promise<Planned[]> {
  const { budgetUsd, trials: _, ...variant } = request.changes ?? {};
  const given = {
    turn: request.turn,
    ...(request.episodes !== undefined && { episodes: request.episodes }),
    budgetUsd,
  };
  const { turn, episodes } = decode(requestFields, given, { noun: "option" });
  const folder = findRun(host.runsDir, run);
  const header = await readHeader(folder);
  const detectors = host.registry.detectors.all;
  const plans: Planned[] = [];
  for (const failure of await failuresOf(folder, turn, detectors)) {
    if (plans.length === episodes) break;
    const detector = detectors.find(({ name }) => name === failure.kind);
    if (!detector) {
      const known = unknownName(
        "detector",
        failure.kind,
        detectors.map(({ name }) => name),
      );
      throw new BadInput({ message: `${known} Load the plugin that found it, with --plugin.` });
    }
    const { model } = playerAt(header.config, failure.seat);
    if ((isOutside(model) || model === UNKNOWN_MODEL) && !request.models?.length)
      throw new BadInput({
        message: `Run ${quote(run)} was played by "${model}", which cannot be asked again. Name a player for the trials with --model.`,
      });
    const harness = harnessOf(header.config, failure.seat);
    if (harness)
      throw new BadInput({
        message: `Run ${quote(run)} was played by the harness ${quote(harness.name)}, whose context cannot be taken back to a turn. Every trial would start afresh, so none could show that the context was the cause.`,
      });
    const { isMisjudgement = false } = detector;
    const onset = await readOnset(folder, failure, isMisjudgement, header.parent?.turn ?? 0);
    if (!onset) continue;
    const subject = { run, header, failure, isMisjudgement, onset };
    const plan = { ...subject, ...incidentFor(subject, variant) };
    const { days = 0 } = plan.incident.horizon;
    if (turn !== undefined || days <= MOST_DAYS) plans.push(plan);
    else
      host.warn?.(
        `Passed over ${failure.kind} at turn ${failure.turn}, since each of its trials would play ${days} days. Give that turn to explain it.`,
      );
  }
  if (plans.length > 0) return plans;
  throw new BadInput({
    message: `Run ${quote(run)} has no episode that trials of ${MOST_DAYS} days can explain.`,
  });
}
