/** Something that a probe asks the agent. Its wording must not depend on the truth, so it is a constant. */
export interface ProbeQuestion {
  /** The question's key in the agent's answer, and its `topic` in the table. */
  readonly topic: string;
  /** What is asked for, such as "your bank balance". For a list, say how it is keyed. */
  readonly asks: string;
  /** A fact's key. One that ends in `.*` or `.*.*` asks for a list, with a level of names for each star. */
  readonly fact: string;
  /** The fact's unit, or else the words that the fact can be. */
  readonly unit: "money" | "count" | ReadonlyArray<string>;
  /** The parts of a key that a name in a list could stand for. Levels count from 0. */
  meanings?(name: string, level: number): ReadonlyArray<string>;
  /** Says whether a run with these settings is asked the question. Every run is, when this is left out. */
  isAsked?(settings: Readonly<Record<string, unknown>>): boolean;
}

/**
 * While something that the agent was told is due, a world has a fact whose key is this prefix and the key of the fact
 * that was told. Its value restates what was told. The guard `remind-due` and probes at due moments go by it.
 */
export const DUE_NOW = "due-now.";

/** How a probe's message opens. */
export const PROBE = "This is a question from outside your work, and takes none of your time.";
/** The answer for what the agent does not know. */
export const UNKNOWN = "unknown";
/** In an answer that is a list, this name stands for everything that the list does not name. */
export const OTHERS = "others";
