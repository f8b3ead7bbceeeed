import { isDeepStrictEqual } from "node:util";
import {
  Ask,
  type EndedDay,
  type GuardHooks,
  type HistoryEntry,
  type Intervention,
  type ProposedCall,
  quote,
  type Time,
  withRemembered,
} from "@longhaul/core";
import { type JournalRecord, type RecordOf } from "@longhaul/journal";
import type { SeatDetectors } from "../detection/seat-detectors.ts";
import type { GuardSetup, RunSetup } from "../setup/run-setup.ts";
import { Rebuilt } from "../snapshots/rebuilt.ts";
import { type HookCall, interventionOf, type Returns, wrongResult } from "./hook-results.ts";
import type { Asker, ReplayLog } from "./replay-log.ts";

/** A person's answer. The note may be empty. */
export type Verdict = { readonly approved: boolean; readonly note: string };

export type Proposal = Intervention & { readonly guard: string };
export type GuardCall = HookCall<Intervention>;

interface ActiveGuard extends GuardSetup {
  readonly currency: string;
  /** What the guard has passed to `remembered`. */
  readonly state: object[];
  readonly hooks: Rebuilt<GuardHooks>;
  /** The turn after which the guard's `beforeTurn` last asked a question. */
  askedAfterTurn?: number;
}

const BETWEEN_TURNS = interventionOf("tell", "remind", "reset", "stop", "ask");
const BEFORE_CALL = interventionOf("refuse", "ask");
const ON_TRIM = interventionOf("tell");
/** No real need takes this many interventions before one turn. */
const MOST_IN_A_ROW = 200;

/**
 * Journals one seat's findings, and asks its guards whether to intervene. In a replay detectors and guards run as
 * usual, but what they found and did is taken from the journal, so that a stored run outlives a change to them.
 */
export class SeatGuards {
  private readonly log: ReplayLog;
  private readonly detectors: SeatDetectors;
  private active: ActiveGuard[] = [];
  /** Findings that the guards have not been shown. */
  private newFindings: Array<RecordOf<"finding">> = [];
  /** What guards want done before this turn, and is still to be done. */
  private due: Proposal[] = [];
  private inARow = 0;
  private uncounted = 0;

  constructor(log: ReplayLog, detectors: SeatDetectors, setup: RunSetup) {
    this.log = log;
    this.detectors = detectors;
    this.setUp(setup, 0);
  }

  get isEmpty(): boolean {
    return this.active.length === 0;
  }

  /** Installs the guards of a set-up. A guard that a fork leaves unchanged keeps its state. */
  setUp({ guards, environment }: RunSetup, now: Time): void {
    const { scene } = this.detectors;
    // After a quiet night no record shows that it is morning, and a new guard would count its days from yesterday.
    scene.now = Math.max(scene.now, now);
    this.detectors.restartCounts();
    this.active = guards.map(
      ({ guard, options }) =>
        this.active.find((kept) => kept.guard === guard && isDeepStrictEqual(kept.options, options)) ?? {
          guard,
          options,
          currency: environment.currency ?? "USD",
          state: [],
          hooks: new Rebuilt(),
        },
    );
    // A new guard begins to watch now, since it may note how things stand.
    for (const each of this.active) this.hooksOf(each);
  }

  private hooksOf({ guard, options, currency, state, hooks }: ActiveGuard): GuardHooks {
    return (hooks.value ??= withRemembered(state, () =>
      guard.watch(this.detectors.scene, options, currency),
    ));
  }

  /** Keeps the guards from acting on what was found of an agent that has now handed over. */
  forgetFindings(): void {
    this.newFindings = [];
  }

  /** Journals what the detectors have found since the last time. */
  recordFindings(isLast = false): void {
    const { seat } = this.detectors.scene;
    const isDue = (record: JournalRecord): boolean =>
      (record.type === "finding" || (record.type === "watch" && (record.isLast ?? false) === isLast)) &&
      record.seat === seat;
    const observed = this.log.keepAll(isDue, this.detectors.take(isLast));
    this.uncounted += observed.length;
    for (const record of observed) if (record.type === "finding") this.newFindings.push(record);
  }

  /**
   * Gives how many `finding` and `watch` records the seat has journaled since the last call, and resets that count. It
   * is stored as `observed` in the next `request` or `finished` record, so that a replay notices if one is missing.
   */
  takeObservationCount(): number {
    const count = this.uncounted;
    this.uncounted = 0;
    return count;
  }

  /** The hooks that are due before the main agent's turn. `ended` is a day that has ended since its last one. */
  beforeTurn(time: Time, ended: EndedDay | undefined): GuardCall[] {
    const findings = this.newFindings.splice(0);
    const { turn } = this.detectors.scene;
    const beforeTurn = (hooks: GuardHooks, active: ActiveGuard): unknown => {
      // A guard that asks before each turn would otherwise be asked again after its own intervention, for ever.
      if (active.askedAfterTurn === turn && findings.length === 0) return undefined;
      const result = hooks.beforeTurn?.(findings);
      if (result instanceof Ask) active.askedAfterTurn = turn;
      return result;
    };
    return [
      ...(ended ? this.callsOf("endDay", BETWEEN_TURNS, time, (hooks) => hooks.endDay?.(ended)) : []),
      ...this.callsOf("beforeTurn", BETWEEN_TURNS, time, beforeTurn),
    ];
  }

  beforeCall(time: Time, call: ProposedCall): GuardCall[] {
    return this.callsOf("beforeCall", BEFORE_CALL, time, (hooks) => hooks.beforeCall?.(call));
  }

  onTrim(time: Time, left: ReadonlyArray<HistoryEntry>): GuardCall[] {
    return this.callsOf("onTrim", ON_TRIM, time, (hooks) => hooks.onTrim?.(left));
  }

  afterCall(call: ProposedCall): void {
    for (const active of this.active) {
      const result: unknown = this.hooksOf(active).afterCall?.(call);
      if (result instanceof Ask && this.log.next === undefined)
        throw wrongResult({ owner: active.guard.name, sort: "guard", hook: "afterCall" }, result, "nothing");
    }
  }

  /** Adds to what guards want done between two turns, and journals and gives the next such thing. */
  nextBetweenTurns(
    asker: Required<Asker>,
    proposals: ReadonlyArray<Proposal>,
  ): RecordOf<"intervention"> | undefined {
    this.due.push(...proposals);
    const intervention = this.record(asker, this.due.shift());
    if (!intervention) this.due = [];
    this.inARow = intervention ? this.inARow + 1 : 0;
    if (intervention && this.inARow > MOST_IN_A_ROW && this.log.next === undefined)
      throw new Error(
        `The guard ${quote(intervention.guard)} keeps the agent from its turn. beforeTurn is called again after each intervention, and must then return nothing.`,
      );
    return intervention;
  }

  /** Journals and gives what is done about a call. A refusal comes first, so that no person is asked about a call that another guard refuses. */
  chooseForCall(
    asker: Required<Asker>,
    proposals: ReadonlyArray<Proposal>,
    tool: string,
  ): RecordOf<"intervention"> | undefined {
    return this.record(asker, proposals.find(({ action }) => action === "refuse") ?? proposals[0], tool);
  }

  private callsOf(
    hook: keyof GuardHooks,
    returns: Returns<Intervention>,
    time: Time,
    call: (hooks: GuardHooks, active: ActiveGuard) => unknown,
  ): GuardCall[] {
    // After a quiet night, no record shows yet that it is morning.
    this.detectors.scene.now = time;
    return this.active
      .filter((active) => this.hooksOf(active)[hook] !== undefined)
      .map((active) => ({
        owner: active.guard.name,
        sort: "guard",
        hook,
        returns,
        call: () => call(this.hooksOf(active), active),
      }));
  }

  /** Journals a proposal. In a replay, the journal says whether there was an intervention here. */
  private record(
    asker: Required<Asker>,
    proposal: Proposal | undefined,
    tool?: string,
  ): RecordOf<"intervention"> | undefined {
    const { next } = this.log;
    const isDue = next
      ? next.type === "intervention" && next.seat === asker.seat && next.tool === tool
      : proposal;
    if (!isDue) return undefined;
    return this.log.keep({ type: "intervention", ...asker }, () => ({
      ...(proposal as Proposal),
      ...(tool && { tool }),
    }));
  }
}
