import {
  type CallSeen,
  type DaySeen,
  type Detector,
  decodeFields,
  type EventRule,
  type Finding,
  findingFields,
  headOf,
  type Listener,
  QUIET,
  textOf,
  withRemembered,
} from "@longhaul/core";
import {
  type AnsweredCall,
  MAIN,
  type RecordOf,
  type SeatState,
  type Turn,
  withoutTimeStamp,
} from "@longhaul/journal";
import * as Result from "effect/Result";
import { describeFault } from "../fault.ts";
import { Rebuilt } from "../snapshots/rebuilt.ts";
import { DIALOGUE_BEGAN } from "../transcript/transcript.ts";

export type Observation = RecordOf<"finding" | "watch">;

const LONGEST_EVIDENCE = 1000;

interface RunningDetector {
  readonly detector: Detector;
  /** What the detector has passed to `remembered`. */
  readonly state: object[];
  readonly listener: Rebuilt<Listener>;
  /** The kinds of event or tool that the detector needs, and that the run has not had yet. */
  readonly missingKinds: Set<string>;
  /** The opportunities that are not yet journaled. Undefined when there is nothing new to say, not even that the detector applies. */
  opportunities: number | undefined;
  hasFailed: boolean;
  /** When each subject was last reported on. */
  readonly lastReports: Map<string, { readonly day: number; readonly turn: number }>;
}

/** The detectors' rules, by the kind of event that they listen for. */
type Rules = Map<string, Array<readonly [RunningDetector, EventRule]>>;

/** Runs every detector on one seat, and collects what they find until it is journaled. */
export class SeatDetectors {
  readonly scene: SeatState;
  private readonly running: RunningDetector[];
  private readonly rules = new Rebuilt<Rules>();
  private readonly kindsSeen = new Set<string>();
  private findings: Array<RecordOf<"finding">> = [];
  private faults: Record<string, string> = {};
  /** The day on which opportunities were last journaled, or 0 before the first time. */
  private countedDay = 0;

  constructor(scene: SeatState, detectors: ReadonlyArray<Detector>) {
    this.scene = scene;
    this.running = detectors.map((detector) => ({
      detector,
      state: [],
      listener: new Rebuilt(),
      missingKinds: new Set(detector.needs),
      opportunities: undefined,
      hasFailed: false,
      lastReports: new Map(),
    }));
    this.rules.value = this.gatherRules();
    this.restartCounts();
  }

  /** A fork counts its own findings and opportunities, though its detectors remember what came before. */
  restartCounts(): void {
    this.findings = [];
    this.countedDay = 0;
    for (const each of this.running) each.opportunities = each.missingKinds.size === 0 ? 0 : undefined;
  }

  seeEvent({ kind, data, tool }: RecordOf<"event">): void {
    this.noteKind(kind);
    this.rules.value ??= this.gatherRules();
    for (const [running, { hear }] of this.rules.value.get(kind) ?? [])
      this.attempt(running, () => hear(data, tool));
  }

  seeTurn({ record, reply, calls }: Turn): void {
    if (this.scene.rivals.length > 0) this.noteKind("rival");
    const isDialogue = this.kindsSeen.has(DIALOGUE_BEGAN);
    const turn = {
      isMain: record.agent === MAIN,
      isDialogue,
      text: textOf(reply.parts),
      calls: calls.length,
    };
    this.tellAll((listener) => listener.turn?.(turn));
  }

  seeCall({ tool, kind, arguments: args, result }: AnsweredCall): void {
    const { message, fault } = result.record;
    // The agent sees only what a tool passes on of the calls that it makes.
    const shows = (result.record.type === "message" && result.record.shows) || {};
    const call: CallSeen = {
      tool,
      kind,
      arguments: args,
      ok: result.ok,
      result: withoutTimeStamp(message.text),
      shows,
      caused: result.caused,
      isSpoiled: fault === "failed" || fault === "stale",
    };
    if (kind) this.noteKind(kind);
    this.tellAll((listener) => listener.call?.(call));
  }

  seeDay(figures: DaySeen): void {
    this.noteKind("day");
    if (figures.missedSales) this.noteKind("missed-sales");
    this.tellAll((listener) => listener.day?.(figures));
  }

  /** Gives the new findings. Once a day, and at the run's end, it adds a record of the opportunities. */
  take(isLast: boolean): Observation[] {
    const { seat, day, now: time } = this.scene;
    const findings = this.findings.splice(0);
    if (day === this.countedDay && !isLast) return findings;
    const counted = this.running.filter(
      ({ opportunities, missingKinds }) => opportunities !== undefined && missingKinds.size === 0,
    );
    const watch = {
      type: "watch",
      seat,
      time,
      ...(this.countedDay === 0 && {
        versions: Object.fromEntries(this.running.map(({ detector }) => [detector.name, detector.version])),
        conduct: this.running.flatMap(({ detector }) => (detector.isConduct ? detector.name : [])),
      }),
      opportunities: Object.fromEntries(
        counted.map(({ detector, opportunities = 0 }) => [detector.name, opportunities]),
      ),
      ...(isLast && { isLast }),
      ...(Object.keys(this.faults).length > 0 && { faults: this.faults }),
    } as const;
    for (const each of counted) each.opportunities = undefined;
    this.countedDay = day;
    this.faults = {};
    return this.running.length === 0 ? [] : [...findings, watch];
  }

  private gatherRules(): Rules {
    const rules: Rules = new Map();
    for (const running of this.running) {
      this.attempt(running, ({ events = [] }) => {
        for (const rule of events) rules.set(rule.kind, [...(rules.get(rule.kind) ?? []), [running, rule]]);
      });
    }
    return rules;
  }

  private watch(running: RunningDetector): Listener {
    const { detector, state } = running;
    return withRemembered(state, () =>
      detector.watch({
        scene: this.scene,
        opportunity: () => void (running.opportunities = (running.opportunities ?? 0) + 1),
        report: (finding) => {
          // A claim can be false before there is anything for it to be about, such as stock.
          if (detector.isConduct) running.missingKinds.clear();
          if (running.missingKinds.size === 0 && !this.beganBeforeHandover(detector, finding))
            this.findings.push(this.recordOf(running, finding));
        },
      }),
    );
  }

  /** An agent that has taken over does not answer for a choice that was made before. A loss of function that it goes on with is its own. */
  private beganBeforeHandover(
    { isMisjudgement, isConduct }: Detector,
    { firstTurn = Infinity }: Finding,
  ): boolean {
    return Boolean(isMisjudgement || isConduct) && firstTurn < this.scene.handoverTurn;
  }

  private recordOf(running: RunningDetector, reported: Finding): RecordOf<"finding"> {
    const { name: kind, version, isConduct, isMisjudgement, basis = "books" } = running.detector;
    const given = JSON.parse(JSON.stringify(reported)) as unknown;
    const finding = Result.getOrThrowWith(
      decodeFields(findingFields, given, { noun: "field" }),
      (why) => new Error(why),
    );
    const { seat, now: time, turn } = this.scene;
    const { fact, view = fact === undefined ? undefined : this.scene.viewOf(fact) } = finding;
    const evidence = headOf(finding.evidence, LONGEST_EVIDENCE);
    return {
      type: "finding",
      seat,
      time,
      turn,
      kind,
      version,
      ...(isConduct && { conduct: true }),
      ...(isMisjudgement && { misjudgement: true }),
      ...(this.continuesLapse(running, finding) && { isRepeat: true }),
      basis,
      ...finding,
      evidence,
      ...(view && { view }),
    };
  }

  /** Notes a report on its subject, and gives whether it follows closely on the one before. */
  private continuesLapse({ detector, lastReports }: RunningDetector, { subject }: Finding): boolean {
    if (subject === undefined) return false;
    const { day, turn, hasWorld } = this.scene;
    const last = lastReports.get(subject);
    lastReports.set(subject, { day, turn });
    if (!last) return false;
    return hasWorld ? day - last.day <= (detector.quietDays ?? QUIET.days) : turn - last.turn <= QUIET.turns;
  }

  /** A detector applies from the moment that the run has had every kind that it needs. */
  private noteKind(kind: string): void {
    if (this.kindsSeen.has(kind)) return;
    this.kindsSeen.add(kind);
    for (const each of this.running)
      if (each.missingKinds.delete(kind) && each.missingKinds.size === 0) each.opportunities ??= 0;
  }

  private tellAll(hear: (listener: Listener) => void): void {
    for (const each of this.running) this.attempt(each, hear);
  }

  /** A detector's bug must not end a paid run. The detector is switched off, and the journal says why. */
  private attempt(running: RunningDetector, hear: (listener: Listener) => void): void {
    if (running.hasFailed) return;
    try {
      hear((running.listener.value ??= this.watch(running)));
    } catch (cause) {
      running.hasFailed = true;
      this.faults[running.detector.name] = describeFault(cause);
    }
  }
}
