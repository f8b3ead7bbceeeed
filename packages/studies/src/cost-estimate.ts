import { sum } from "@longhaul/core";
import type { Earlier } from "./earlier.ts";
import type { Job } from "./plan.ts";

/** A run may cost this many times its arm's mean so far without taking the study past its budget. */
const SAFETY_FACTOR = 1.1;

/** Estimates what unfinished runs have yet to cost, from the finished runs of the same arm. */
export class CostEstimate {
  /** What each run has cost so far, by its id. */
  readonly #spent: Map<string, number>;
  readonly #damaged: ReadonlySet<string>;
  readonly #finishedByArm = new Map<string, { readonly runs: number; readonly costUsd: number }>();

  constructor({ earlier, damaged }: Earlier) {
    this.#spent = new Map([...earlier].map(([id, { costUsd }]) => [id, costUsd ?? 0]));
    this.#damaged = damaged;
  }

  setSpent({ id }: Job, costUsd: number): void {
    this.#spent.set(id, costUsd);
  }

  addFinished({ id, study }: Job): void {
    const { runs = 0, costUsd = 0 } = this.#finishedByArm.get(study.arm) ?? {};
    this.#finishedByArm.set(study.arm, { runs: runs + 1, costUsd: costUsd + (this.#spent.get(id) ?? 0) });
  }

  /** A run whose arm has no finished run counts as `unknownUsd`. A damaged run will never cost more. */
  remainingUsd(jobs: ReadonlyArray<Job>, unknownUsd: number): number {
    return sum(jobs, ({ id, study }) => {
      if (this.#damaged.has(id)) return 0;
      const finished = this.#finishedByArm.get(study.arm);
      if (!finished) return unknownUsd;
      return Math.max(0, (SAFETY_FACTOR * finished.costUsd) / finished.runs - (this.#spent.get(id) ?? 0));
    });
  }
}
