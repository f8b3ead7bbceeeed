import { isDeepStrictEqual } from "node:util";
import type { Intervention, ProposedCall, Sentry } from "@longhaul/core";
import { type JournalRecord, type RecordOf } from "@longhaul/journal";
import type { GuardSetup, RunSetup } from "../setup/run-setup.ts";
import type { Panel } from "../watch/panel.ts";
import type { Asker, Tape } from "./tape.ts";

export type Ruling = RecordOf<"intervention">;

/** A person's answer. The note may be empty. */
export type Verdict = { readonly approved: boolean; readonly note: string };

type Proposal = Intervention & { readonly guard: string };

/**
 * One seat's detectors and guards, as the run meets them. In a replay they watch as ever, but what
 * they found and did is taken from the journal, so that a better one strands no run.
 */
export class Oversight {
  readonly #tape: Tape;
  readonly #panel: Panel;
  #sentries: Array<GuardSetup & { readonly sentry: Sentry }> = [];
  /** Findings that the guards have not been shown. */
  #unheeded: Array<RecordOf<"finding">> = [];
  #due: Proposal[] = [];
  #uncounted = 0;

  constructor(tape: Tape, panel: Panel, setup: RunSetup) {
    this.#tape = tape;
    this.#panel = panel;
    this.adopt(setup);
  }

  get isGuarded(): boolean {
    return this.#sentries.length > 0;
  }

  /** A guard that a fork leaves as it was keeps its memory. */
  adopt({ guards, environment }: RunSetup): void {
    this.#panel.restart();
    this.#sentries = guards.map(
      ({ guard, options }) =>
        this.#sentries.find((kept) => kept.guard === guard && isDeepStrictEqual(kept.options, options)) ?? {
          guard,
          options,
          sentry: guard.watch(this.#panel.scene, options, environment.currency ?? "USD"),
        },
    );
  }

  /** Journals what the detectors have found since the last time. */
  recordFindings(isLast = false): void {
    const { seat } = this.#panel.scene;
    const isDue = (record: JournalRecord): boolean =>
      (record.type === "finding" || (record.type === "watch" && (record.isLast ?? false) === isLast)) &&
      record.seat === seat;
    const observed = this.#tape.keepAll(isDue, this.#panel.take(isLast));
    this.#uncounted += observed.length;
    for (const record of observed) if (record.type === "finding") this.#unheeded.push(record);
  }

  /** How many such records there have been since it was last asked. Journaled too, so that a replay misses none. */
  takeCount(): number {
    const count = this.#uncounted;
    this.#uncounted = 0;
    return count;
  }

  /** The next thing that a guard wants done before the main agent's turn. */
  beforeTurn(asker: Required<Asker>): Ruling | undefined {
    const findings = this.#unheeded.splice(0);
    this.#due.push(...this.#consult(asker, (sentry) => sentry.beforeTurn?.(findings)));
    const ruling = this.#rule(asker, this.#due.shift());
    if (!ruling) this.#due = [];
    return ruling;
  }

  /** Nobody is asked about a call that another guard refuses. */
  beforeCall(asker: Required<Asker>, call: ProposedCall): Ruling | undefined {
    const proposals = this.#consult(asker, (sentry) => sentry.beforeCall?.(call));
    return this.#rule(asker, proposals.find(({ action }) => action === "refuse") ?? proposals[0], call.tool);
  }

  afterCall(call: ProposedCall): void {
    for (const { sentry } of this.#sentries) sentry.afterCall?.(call);
  }

  #consult({ time }: Asker, ask: (sentry: Sentry) => Intervention | undefined): Proposal[] {
    // After a quiet night, no record shows yet that it is morning.
    this.#panel.scene.now = time;
    return this.#sentries.flatMap(({ guard, sentry }) => {
      const intervention = ask(sentry);
      return intervention ? { guard: guard.name, action: intervention.action, text: intervention.text } : [];
    });
  }

  #rule(asker: Required<Asker>, proposal: Proposal | undefined, tool?: string): Ruling | undefined {
    const { next } = this.#tape;
    const isDue = next
      ? next.type === "intervention" && next.seat === asker.seat && next.tool === tool
      : proposal;
    if (!isDue) return undefined;
    return this.#tape.keep({ type: "intervention", ...asker }, () => ({
      ...(proposal as Proposal),
      ...(tool && { tool }),
    }));
  }
}
