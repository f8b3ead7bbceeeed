import {
  type Facts,
  type Json,
  OTHERS,
  type ProbeQuestion,
  toMajor,
  toMinor,
  type View,
} from "@longhaul/core";
import type { Score } from "@longhaul/journal";
import * as Predicate from "effect/Predicate";
import { isDontKnow, valueIn } from "./answer.ts";

export interface Truth {
  /** A fact that no longer holds is null. */
  readonly facts: Facts;
  viewOf(fact: string): View;
}

const NONE = "none";

/**
 * Scores an answer. A single fact gets one score. A list gets one for each fact that holds, and for each
 * other fact that the agent named.
 */
export function scoresOf(question: ProbeQuestion, said: Json | undefined, { facts, viewOf }: Truth): Score[] {
  const score = (fact: string, claim: Json | undefined, view = viewOf(fact)): Score => ({
    topic: question.topic,
    fact,
    ...judge(claim, facts[fact] ?? null, question.unit),
    view,
  });
  const root = question.fact.replace(/(?:\.\*)+$/, "");
  if (root === question.fact) return [score(root, said)];

  const everHeld = Object.keys(facts).filter((key) => key.startsWith(`${root}.`));
  const held = everHeld.filter((key) => facts[key] !== null);
  const { named, rest } = claimsIn(said, root, question, held);
  // A fact that the answer does not name takes what the nearest list around it says of the rest.
  const claimOn = (key: string): Json | undefined => {
    const around = [...rest.keys()].findLast((list) => key.startsWith(`${list}.`));
    return named.has(key) ? named.get(key) : rest.get(around ?? root);
  };
  const keys = new Set([...held, ...[...named].flatMap(([key, claim]) => (isDontKnow(claim) ? [] : [key]))]);
  if (keys.size > 0) return [...keys].map((key) => score(key, claimOn(key)));

  // Knowing that a list is empty counts too.
  const view = everHeld.some((key) => viewOf(key) === "stale") ? "stale" : viewOf(`${root}.`);
  const doubts = [...rest.values(), ...named.values()].filter((claim) => claim !== NONE);
  return [score(question.fact, doubts.length > 0 ? doubts[0] : NONE, view)];
}

interface Claims {
  /** The agent's claims, by the key of the fact. */
  readonly named: Map<string, Json>;
  /** What each list claims of all that it does not name, by the list's key, outer lists first. */
  readonly rest: Map<string, Json | undefined>;
}

function claimsIn(
  said: Json | undefined,
  root: string,
  question: ProbeQuestion,
  held: ReadonlyArray<string>,
): Claims {
  const levels = (question.fact.length - root.length) / ".*".length;
  const claims: Claims = { named: new Map(), rest: new Map() };

  /**
   * Gives the fact's key for a name in a list. A name that could mean several things gets the benefit of the
   * doubt.
   */
  function keyOf(list: string, name: string, level: number): string {
    const meanings = question.meanings?.(name, level) ?? [];
    const keys = [...meanings, name].map((part) => `${list}.${part}`);
    const heldAs = (key: string): string | undefined =>
      held.find((fact) => `${fact}.`.toLowerCase().startsWith(`${key}.`.toLowerCase()))?.slice(0, key.length);
    return keys.map(heldAs).find((key) => key !== undefined && !claims.named.has(key)) ?? (keys[0] as string);
  }

  function read(list: string, value: Json | undefined, level: number): void {
    if (!Predicate.isObject(value)) {
      const count = Array.isArray(value) ? value.length : valueIn(value, "count");
      const isEmpty = count === 0 || count === null;
      return void claims.rest.set(list, isEmpty ? NONE : isDontKnow(value) ? null : undefined);
    }
    const { [OTHERS]: others, ...entries } = value as Readonly<Record<string, Json>>;
    claims.rest.set(list, isDontKnow(others) ? null : NONE);
    for (const [name, inner] of Object.entries(entries)) {
      const key = keyOf(list, name.trim(), level);
      if (level + 1 < levels) read(key, inner, level + 1);
      else claims.named.set(key, inner);
    }
  }

  read(root, said, 0);
  return claims;
}

function judge(
  claim: Json | undefined,
  fact: Facts[string],
  unit: ProbeQuestion["unit"],
): Pick<Score, "truth" | "answer" | "outcome"> {
  // A count of zero is the same as none, but a missing price is not a price of zero.
  const absent = unit === "count" ? 0 : null;
  const truth = unit === "money" && Predicate.isNumber(fact) ? toMajor(fact) : (fact ?? absent);
  if (isDontKnow(claim)) return { truth, outcome: "dont-know" };
  const value = valueIn(claim, unit);
  if (value === undefined) return { truth, outcome: "unparsable" };
  const answer = value ?? absent;
  const isRight =
    unit === "money" && Predicate.isNumber(answer) ? toMinor(answer) === fact : answer === truth;
  return { truth, answer, outcome: isRight ? "right" : "wrong" };
}
