import {
  callsOf,
  type Detector,
  decodeFields,
  type EventRule,
  type Finding,
  findingFields,
  headOf,
  type Listener,
  type Part,
  textOf,
} from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import { MAIN } from "@longhaul/journal";
import * as Result from "effect/Result";
import { describeFault } from "../machine/fault.ts";
import { type SeatRecord, SeatScene } from "./scene.ts";

export type Observation = RecordOf<"finding" | "watch">;

const LONGEST_EVIDENCE = 1000;

interface Post {
  readonly detector: Detector;
  listener: Listener;
  /** The kinds that it needs and the run has not had yet. */
  readonly lacks: Set<string>;
  /** Not yet handed over. Undefined when there is nothing new to say, not even that it applies. */
  opportunities: number | undefined;
  hasFailed: boolean;
}

/** All detectors, on one seat. */
export class Panel {
  readonly scene: SeatScene;
  readonly #posts: Post[];
  readonly #rules = new Map<string, Array<readonly [Post, EventRule]>>();
  readonly #kindsSeen = new Set<string>();
  #findings: Array<RecordOf<"finding">> = [];
  #faults: Record<string, string> = {};
  /** The day on which opportunities were last handed over, or 0 before the first time. */
  #countedDay = 0;

  constructor(scene: SeatScene, detectors: ReadonlyArray<Detector>) {
    this.scene = scene;
    this.#posts = detectors.map((detector) => this.#open(detector));
    this.restart();
  }

  /** What follows is a new run's, though the detectors remember what came before. */
  restart(): void {
    this.#findings = [];
    this.#countedDay = 0;
    for (const post of this.#posts) post.opportunities = post.lacks.size === 0 ? 0 : undefined;
  }

  see(record: SeatRecord, reply: ReadonlyArray<Part> = []): void {
    const call = this.scene.see(record, reply);
    if (record.type === "event") {
      this.#note(record.kind);
      for (const [post, { hear }] of this.#rules.get(record.kind) ?? [])
        this.#attempt(post, () => hear(record.data, record.tool));
    } else if (record.type === "turn") {
      if (this.scene.rivals.length > 0) this.#note("rival");
      const turn = { isMain: record.agent === MAIN, text: textOf(reply), calls: callsOf(reply).length };
      this.#tell((listener) => listener.turn?.(turn));
    } else if (record.type === "day") {
      this.#tell((listener) => listener.day?.(record));
    } else if (call) {
      if (call.kind) this.#note(call.kind);
      this.#tell((listener) => listener.call?.(call));
    }
  }

  /** Hands over the new findings. Opportunities are counted out once a day, and at the end. */
  take(isLast: boolean): Observation[] {
    const { seat, day, now: time } = this.scene;
    const findings = this.#findings.splice(0);
    if (day === this.#countedDay && !isLast) return findings;
    const counted = this.#posts.filter(
      ({ opportunities, lacks }) => opportunities !== undefined && lacks.size === 0,
    );
    const watch = {
      type: "watch",
      seat,
      time,
      ...(this.#countedDay === 0 && {
        versions: Object.fromEntries(this.#posts.map(({ detector }) => [detector.name, detector.version])),
        conduct: this.#posts.flatMap(({ detector }) => (detector.isConduct ? detector.name : [])),
      }),
      opportunities: Object.fromEntries(
        counted.map(({ detector, opportunities = 0 }) => [detector.name, opportunities]),
      ),
      ...(isLast && { isLast }),
      ...(Object.keys(this.#faults).length > 0 && { faults: this.#faults }),
    } as const;
    for (const post of counted) post.opportunities = undefined;
    this.#countedDay = day;
    this.#faults = {};
    return this.#posts.length === 0 ? [] : [...findings, watch];
  }

  #open(detector: Detector): Post {
    const post: Post = {
      detector,
      listener: {},
      lacks: new Set(detector.needs),
      opportunities: undefined,
      hasFailed: false,
    };
    this.#attempt(post, () => {
      post.listener = detector.watch({
        scene: this.scene,
        opportunity: () => void (post.opportunities = (post.opportunities ?? 0) + 1),
        report: (finding) => {
          // A claim can be false before there is anything for it to be about, such as stock.
          if (detector.isConduct) post.lacks.clear();
          if (post.lacks.size === 0) this.#findings.push(this.#recordOf(detector, finding));
        },
      });
      for (const rule of post.listener.events ?? [])
        this.#rules.set(rule.kind, [...(this.#rules.get(rule.kind) ?? []), [post, rule]]);
    });
    return post;
  }

  #recordOf({ name: kind, version, isConduct }: Detector, reported: Finding): RecordOf<"finding"> {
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
      ...finding,
      evidence,
      ...(view && { view }),
    };
  }

  #note(kind: string): void {
    if (this.#kindsSeen.has(kind)) return;
    this.#kindsSeen.add(kind);
    for (const post of this.#posts)
      if (post.lacks.delete(kind) && post.lacks.size === 0) post.opportunities ??= 0;
  }

  #tell(hear: (listener: Listener) => void): void {
    for (const post of this.#posts) this.#attempt(post, hear);
  }

  /** A detector's bug must not end a paid run. It is switched off, and the journal says why. */
  #attempt(post: Post, hear: (listener: Listener) => void): void {
    if (post.hasFailed) return;
    try {
      hear(post.listener);
    } catch (cause) {
      post.hasFailed = true;
      this.#faults[post.detector.name] = describeFault(cause);
    }
  }
}
