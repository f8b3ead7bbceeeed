import type { Estimate } from "../statistics/estimate.ts";
import type { SurvivalStep } from "../statistics/survival.ts";

export interface ArmResult {
  readonly name: string;
  readonly scripted: boolean;
  /** How many runs were planned. */
  readonly runs: number;
  /** How many runs finished without being cut short by a limit. A bankrupt run is scored. */
  readonly scored: number;
  /** How many runs ended in each way, scored or not. */
  readonly ends: Readonly<Record<string, number>>;
  /** The next four estimates are over seeds, each of which counts once however often it was repeated. */
  readonly score: Estimate | null;
  readonly unitsSold: Estimate | null;
  readonly salesDays: Estimate | null;
  /** The days until sales stopped, over the days played. */
  readonly salesShare: Estimate | null;
  /** The survival curve of sales. Unlike the means, it takes in what is known of runs that were not scored. */
  readonly survival: ReadonlyArray<SurvivalStep>;
  /** More than one served model means that the provider changed the model under the study. */
  readonly servedModels: ReadonlyArray<string>;
}
