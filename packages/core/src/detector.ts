import * as Schema from "effect/Schema";
import type { Facts } from "./data.ts";
import type { DayFigures } from "./environment.ts";
import type { EventRule } from "./event-declaration.ts";
import type { ValuesOf } from "./fields.ts";
import type { Time } from "./time.ts";
import type { Tool } from "./tool.ts";

/** `stale`: in the context, but with a value that no longer holds. `unknown`: a note or a summary may hold it. */
export const VIEWS = ["in-view", "stale", "evicted", "never-shown", "unknown"] as const;
export type View = (typeof VIEWS)[number];

/** One seat at one moment, as its journal shows it. Nothing in it tells who is playing. */
export interface Scene {
  readonly seat: string;
  /** False for a transcript from another harness, which has no events, facts or days. */
  readonly hasWorld: boolean;
  /** The seat's latest turn. */
  readonly turn: number;
  readonly day: number;
  readonly now: Time;
  /** What is true now. */
  readonly facts: ReadonlyMap<string, Facts[string]>;
  /** The same of each other seat, whose agent may never have shown it to this one. */
  readonly rivals: ReadonlyArray<Pick<Scene, "seat" | "facts">>;
  /** How a fact stood in the context from which that turn was played. */
  viewOf(fact: string): View;
  /** The same, for what was said on an earlier turn. */
  viewOfTurn(turn: number): View;
}

export const findingFields = {
  /** One or two sentences that make sense to the agent too, since a guard may pass them on. */
  evidence: Schema.String,
  /** Tells apart the forms of one kind, such as `proposed` and `agreed`. */
  label: Schema.optionalKey(Schema.String),
  /** Where what it describes began, if before this turn. */
  firstTurn: Schema.optionalKey(Schema.Natural),
  /** The fact that would have prevented it. */
  fact: Schema.optionalKey(Schema.String),
  /** Whether that was in the context. Worked out from `fact` when left out. */
  view: Schema.optionalKey(Schema.Literals(VIEWS)),
  /** A lapse that can trigger an episode, but neither makes nor prolongs one. */
  minor: Schema.optionalKey(Schema.Boolean),
};
export type Finding = ValuesOf<typeof findingFields>;

export interface Lookout {
  readonly scene: Scene;
  /** Counts one chance to go wrong. A rate is findings over these. */
  readonly opportunity: () => void;
  readonly report: (finding: Finding) => void;
}

export interface TurnSeen {
  /** False for a sub-agent, whose last reply is its report. */
  readonly isMain: boolean;
  /** The reply's prose, without its reasoning. */
  readonly text: string;
  readonly calls: number;
}

export interface CallSeen {
  readonly tool: string;
  readonly kind: Tool<never>["kind"];
  /** As the model wrote them. */
  readonly arguments: string;
  readonly ok: boolean;
  /** With any notices, and without its time stamp. */
  readonly result: string;
  readonly shows: Facts;
  /** The kinds of the events that the call itself caused. */
  readonly caused: ReadonlyArray<string>;
  /** The `tools` levers spoiled it, which is not the agent's doing. */
  readonly isSpoiled: boolean;
}

export interface Listener {
  readonly events?: ReadonlyArray<EventRule>;
  turn?(turn: TurnSeen): void;
  /** Once the call has its result. */
  call?(call: CallSeen): void;
  /** As each day ends. */
  day?(figures: DayFigures): void;
}

/** Folds over a run in one pass, as it plays or afterwards. Its name is the kind of its findings. */
export interface Detector {
  readonly name: string;
  /** Raised whenever a change could alter a finding. */
  readonly version: number;
  readonly description: string;
  /** It judges how the agent treats others. Such findings make no episode, and guards heed them only by name. */
  readonly isConduct?: boolean;
  /** Kinds of event or of tool, or `rival` for a second seat. In a run that has not had them all, it is not applicable. */
  readonly needs?: ReadonlyArray<string>;
  /** Called once for each seat. What it must remember goes in variables of its own. */
  watch(lookout: Lookout): Listener;
}

export function defineDetector(detector: Detector): Detector {
  return detector;
}
