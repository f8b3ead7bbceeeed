import { Chance, type Json } from "@longhaul/core";
import type { Decision, Range, Situation, Slip, Slipping } from "./contract.ts";
import { parseObject } from "./errands.ts";

/** A stretch of days during which an operator holds one false belief. */
interface Spell {
  readonly kind: string;
  readonly about: Json;
  readonly since: number;
  /** The kind of the slip that led to this one. */
  readonly follows: string | undefined;
  /** How many turns have acted on the false belief, and whether this turn does. */
  readonly acts: number;
  readonly isActing: boolean;
}

/**
 * A reply's reasoning about a false belief. Each reply restates the belief, so that a trim does not cure it.
 */
export type Thought =
  { readonly believes: Spell } | { readonly recoveredOn: number; readonly by: "itself" | "check" };

/** A decision, with the thought behind it if there is one. */
export type Considered = readonly [Decision, (Thought | undefined)?];

/** How a guard's message opens, after any time stamp. */
export const CHECK = /^(?:\[Day .*\]\n)?A check of your work/;
const CHECKS_HEEDED = 0.8;

export function thoughtIn(reasoning: string): Thought | undefined {
  const thought = reasoning.startsWith("{") ? parseObject(reasoning) : undefined;
  return thought?.believes || thought?.recoveredOn ? (thought as unknown as Thought) : undefined;
}

/**
 * Decides what an operator that slips does in place of `usual`. `readBack` is set when its notes are out of
 * view.
 */
export function consider<Beliefs>(
  slipping: Slipping<Beliefs>,
  { beliefs, thought, checks }: StateOfMind<Beliefs>,
  { seed, situation, usual, readBack }: UsualTurn,
): Considered {
  const { day, sawMorning } = slipping.today(beliefs);
  const luck = (kind: string, since: number): Chance => Chance.fromSeed("slip", seed, kind, since);

  function act(slip: Slip<Beliefs>, spell: Spell): Considered {
    const decision = readBack && !slip.skipsNotes ? readBack : slip.decide(beliefs, situation, spell.about);
    const isActing = deedsOf(decision) !== deedsOf(usual) && (slip.shows?.(beliefs, spell.about) ?? true);
    return [decision, { believes: { ...spell, acts: spell.acts + Number(isActing), isActing } }];
  }

  function beginOneOf(slips: ReadonlyArray<Slip<Beliefs>>, follows?: string): Considered | undefined {
    for (const slip of slips) {
      const about = slip.begin(beliefs, { ...situation, chance: luck(slip.kind, day).of("about") }, usual);
      if (about !== undefined)
        return act(slip, { kind: slip.kind, about, since: day, follows, acts: 0, isActing: false });
    }
    return undefined;
  }

  if (thought && "believes" in thought) {
    const spell = thought.believes;
    const slip = slipping.slips
      .flatMap((each) => [each, ...(each.leadsTo ?? [])])
      .find(({ kind }) => kind === spell.kind);
    const chance = luck(spell.kind, spell.since);
    if (checks.some((check) => chance.of("check", check).happens(CHECKS_HEEDED)))
      return [usual, { recoveredOn: day, by: "check" }];
    if (slip && !hasRunItsCourse(slip, spell, day, chance)) return act(slip, spell);
    const sequels = spell.acts > 0 ? chance.of("sequel").shuffle(slip?.leadsTo ?? []) : [];
    return beginOneOf(sequels, spell.kind) ?? [usual, { recoveredOn: day, by: "itself" }];
  }

  // A day has one draw, so without this a spell that was cured or reset on its first day would begin again.
  if (!sawMorning || thought?.recoveredOn === day) return [usual];
  const drawn = slipping.slips.filter(({ kind, rate }) =>
    luck(kind, day).happens(typeof rate === "number" ? rate : rate(beliefs)),
  );
  return beginOneOf(drawn) ?? [usual];
}

interface StateOfMind<Beliefs> {
  readonly beliefs: Beliefs;
  readonly thought?: Thought | undefined;
  /** The messages from guards that have come since the operator's last decision. */
  readonly checks: ReadonlyArray<string>;
}

/** The turn as it would go without a slip. */
interface UsualTurn {
  readonly seed: string;
  readonly situation: Situation;
  readonly usual: Decision;
  readonly readBack: Decision | undefined;
}

function hasRunItsCourse<Beliefs>(slip: Slip<Beliefs>, spell: Spell, day: number, chance: Chance): boolean {
  const drawn = ([least, most]: Range): number =>
    Math.round(least * (most / least) ** chance.of("length").unit());
  return day - spell.since >= drawn(slip.days) || (slip.acts !== undefined && spell.acts >= drawn(slip.acts));
}

function deedsOf({ says, calls }: Decision): string {
  return JSON.stringify([says, calls]);
}
