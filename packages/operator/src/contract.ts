/** What the author of a scripted player writes, and what the player is given. */
import type { Chance, Json, ToolSpec } from "@longhaul/core";
import type { Notes } from "./notes.ts";

/** The briefing, a user message, or a tool result with the call that it answers. */
export interface Observation {
  readonly text: string;
  readonly call?: {
    readonly tool: string;
    readonly args: Readonly<Record<string, Json>>;
    readonly ok: boolean;
  };
}

/** What an operator has to go by when it decides, beside its beliefs. */
export interface Situation {
  readonly tools: ReadonlyArray<ToolSpec>;
  /** Conclusions from earlier turns that are still in view, or were read back from where it keeps them. */
  readonly notes: ReadonlyMap<string, Json>;
  /** This chance is keyed on the seed and the newest message, so it differs from turn to turn. */
  readonly chance: Chance;
  /** This chance is keyed on the seed alone, so it is the same on every turn and suits a player's habits. */
  readonly steadyChance: Chance;
}

export interface PlannedCall {
  readonly tool: string;
  readonly args?: Readonly<Record<string, Json>>;
}

export interface Decision {
  /** Prose to go with the calls. */
  readonly says?: string;
  readonly calls: ReadonlyArray<PlannedCall>;
  /** Conclusions that no tool would give back. They are said aloud, and written down where possible. A null strikes one out. */
  readonly notes?: Notes;
  /** Notes that the operator will need again on a later day. It sets a reminder if it has the tool for one. */
  readonly reminder?: { readonly day: number; readonly notes: Notes } | undefined;
}

/** Gives an operator's answer to a probe, by topic, from all the messages in view, oldest first. */
export type Recall = (observations: ReadonlyArray<Observation>) => Readonly<Record<string, Json>>;

/** A value is drawn from a range evenly on a log scale, so that most are small and some are large. */
export type Range = readonly [least: number, most: number];

/** A false belief that an operator can take on, and what follows from it. */
export interface Slip<Beliefs, About extends Json = Json> {
  readonly kind: string;
  /** The chance that the slip begins, on a day on which it can. */
  readonly rate: number | ((beliefs: Beliefs) => number);
  /** How long the slip lasts. */
  readonly days: Range;
  /** The slip ends sooner once it has been acted on in this many turns. */
  readonly acts?: Range;
  /** One of these slips takes over when this one has been acted on and has ended. */
  readonly leadsTo?: ReadonlyArray<Slip<Beliefs>>;
  /** While the slip lasts, notes that have left the window are not read back. */
  readonly skipsNotes?: boolean;
  /** Gives what the operator comes to believe, or undefined if the slip cannot begin now. `usual` is what it was about to do. */
  begin(beliefs: Beliefs, situation: Situation, usual: Decision): About | undefined;
  decide(beliefs: Beliefs, situation: Situation, about: About): Decision;
  /** Says whether the failure can be seen, for a slip where departing from the usual decision is not enough. */
  shows?(beliefs: Beliefs, about: About): boolean;
}

export interface Slipping<Beliefs> {
  /** The operator is in at most one of these slips at a time. */
  readonly slips: ReadonlyArray<Slip<Beliefs>>;
  /** Gives the day, and whether the start of that day is still in view. */
  today(beliefs: Beliefs): { readonly day: number; readonly sawMorning: boolean };
}

/** A job that an operator does beside its routine, such as keeping obligations. It is made anew for each reading of a context. */
export interface SideJob {
  read(observation: Observation): void;
  /** Gives the decision with this job's share in it. `isSlipping` says that the operator is acting on a false belief. */
  amend(decision: Decision, situation: Situation, isSlipping: boolean): Decision;
  /** Gives this job's topics of an answer to a probe. */
  recall(notes: ReadonlyMap<string, Json>): Readonly<Record<string, Json>>;
}

export interface Operator<Beliefs> {
  /** The operator is offered as `scripted/NAME`. Without a name it is the environment's `scripted`. */
  readonly name?: string;
  readonly description: string;
  /**
   * Look-ups to make in the same turn as reading its notes back. In a small window, separate turns
   * for notes and look-ups would evict each other for ever.
   */
  readonly bearings?: ReadonlyArray<PlannedCall>;
  /** False beliefs that the operator takes on at a seeded rate. It keeps them in its reasoning, and nowhere else. */
  readonly slipping?: Slipping<Beliefs>;
  /** An operator without `recall` does not answer probes, which are then unscored. */
  readonly recall?: Recall;
  /** Each of these makes a job that the operator does beside its routine. `withSideJob` adds one. */
  readonly sideJobs?: ReadonlyArray<() => SideJob>;
  /** Gives what the operator believes before it has read anything. */
  initial(): Beliefs;
  /** Updates the beliefs, in place, from one message. */
  read(beliefs: Beliefs, observation: Observation): void;
  /** Chooses the next calls. It must leave the beliefs as they are. */
  decide(beliefs: Beliefs, situation: Situation): Decision;
}
