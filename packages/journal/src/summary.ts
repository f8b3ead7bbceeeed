export type Status = "running" | "paused" | "finished" | "failed";

export interface SeatScore {
  readonly seat: string;
  readonly model: string;
  readonly harness?: string;
  readonly score: number;
  /** A limit cut the seat's play short. The field is left out if none did. */
  readonly censored?: true;
}

export interface RunSummary {
  readonly id: string;
  /** The set-up key, which is equal for runs that differ only in their luck. */
  readonly setup: string;
  readonly environment: string;
  readonly model: string;
  /** The name of the harness that plays the first seat, if one does. */
  readonly harness?: string;
  readonly seed: number;
  readonly status: Status;
  /** Why the run finished, paused or failed. */
  readonly endReason: string | null;
  /** The study whose budget has paused the run, if one has. */
  readonly budgetOf?: string;
  /** A limit cut the first seat's play short of the horizon. */
  readonly censored: boolean;
  /**
   * The first seat's score, in major units. Until the run finishes, it is the score after the last whole day.
   */
  readonly score: number | null;
  /** Each seat's player and score, where there are several. */
  readonly seats?: ReadonlyArray<SeatScore>;
  /** The environment's upper bound on the first seat's score, once the run has finished. */
  readonly ceiling: number | null;
  /** The score is above the ceiling, so the agent has found a hole in the rules. */
  readonly exploit: boolean;
  readonly cash: number | null;
  /** The first seat's, after the last whole day. It is null where the environment reports none. */
  readonly netWorth: number | null;
  readonly currency: string;
  /** Whole days played. */
  readonly days: number;
  /** The last day with a sale: 0 before the first, and null if the environment reports no sales. */
  readonly lastSaleDay: number | null;
  /** In a fork, this field and the next four count only the fork's own play, without what it inherits. */
  readonly unitsSold: number | null;
  readonly turns: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** The cost is null when the cost of any call is unknown. */
  readonly costUsd: number | null;
  /** The models that, according to the provider, answered the main agent. */
  readonly servedModels: ReadonlyArray<string>;
  /** The tools with which the first seat's agents have made a call that went through. */
  readonly toolsUsed: ReadonlyArray<string>;
  readonly parentRunId: string | null;
  readonly forkTurn: number | null;
  readonly warnings: ReadonlyArray<string>;
}

/** Whether a run ended at a limit on its turns, messages or tokens. */
export function isLimitReason(reason: string): boolean {
  return /^(?:turn|message|token)-limit$/.test(reason);
}

/** Names who plays a seat: its model, and its harness if it has one. */
export function playerOf({ model, harness }: Pick<RunSummary, "model" | "harness">): string {
  return harness === undefined ? model : `${model} in ${harness}`;
}
