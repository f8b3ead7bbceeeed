import { fileURLToPath } from "node:url";
import { type DayFigures, type Environment, messageOf } from "@longhaul/core";
import { JournalError } from "@longhaul/journal";
import type { Play } from "./runner.ts";
import { RULES, withRules } from "./watch.ts";

/** Longhaul is bundled into one folder, which a stack names by path or by URL. */
const FOLDER = new URL(".", import.meta.url);
const NOT_THE_AUTHORS = [FOLDER.href, fileURLToPath(FOLDER), "node:", "/node_modules/effect/"];

/** A rule's name, with the author's file and line if the error's stack has them. */
export function placeOf(rule: string, { stack = "" }: Error): string {
  const place = Array.from(stack.matchAll(/^\s+at (?:.*? \()?(.+:\d+):\d+\)?$/gm), ([, at = ""]) => at).find(
    (at) => !NOT_THE_AUTHORS.some((part) => at.includes(part)),
  );
  return place === undefined ? rule : `${rule} (${place})`;
}

/** The environment, with each fault naming the rule that it came from. */
export function withFaultsPlaced(environment: Environment): Environment {
  return withRules(environment, RULES, (name, rule, args) => {
    let result: unknown;
    try {
      result = rule(...args);
    } catch (cause) {
      if (cause instanceof JournalError) throw cause;
      throw bare(`In ${cause instanceof Error ? placeOf(name, cause) : name}: ${messageOf(cause)}`);
    }
    for (const [what, amount] of amountsIn(name, result)) {
      if (!Number.isSafeInteger(amount)) throw bare(`${what} is ${String(amount)}, where an integer is due.`);
    }
    return result;
  });
}

function amountsIn(rule: string, result: unknown): Array<readonly [what: string, amount: unknown]> {
  if (rule === '"score"' || rule === '"ceiling"') return [[`The result of ${rule}`, result]];
  if (rule !== '"figures"') return [];
  return (["cash", "netWorth", "revenue"] as const).flatMap((key) => {
    const amount = (result as DayFigures | undefined)?.[key];
    return amount === undefined ? [] : [[`The ${key} in ${rule}`, amount] as const];
  });
}

/** Without a stack, which would point the author at this file. */
function bare(message: string): Error {
  return Object.assign(new Error(message), { stack: "" });
}

const ADVICE: ReadonlyArray<readonly [sign: RegExp, advice: string]> = [
  [/and then refused/, "Move each `refuse` in that tool above its first `emit` or `transfer`."],
  [/whole minutes/, "Change that tool's `minutes`."],
  [/must return text/, "End every path through that tool's `run` with a `return`, and do not make it async."],
  [/overdrawn/, "Look at the balance before the transfer, and `refuse` or pay less."],
  [
    /\b(NaN|Infinity|undefined)\b/,
    "Look there for a misspelt field, a missing `return` or a division by zero.",
  ],
  [/an integer/, "Money is in whole minor units: use `toMinor` on 2.50, and `Math.round` on a share."],
  [/^In the tool/, "A tool should `refuse` what it cannot do, before it emits anything."],
];

/** One for each cause, however many plays it ended. */
export function crashProblems(plays: ReadonlyArray<Play>): string[] {
  const problems = new Map<string, string>();
  for (const { label, summary } of plays) {
    if (summary.status === "finished") continue;
    // The run's own invariants name the rule in words, and their place is inside Longhaul.
    const reason = (summary.endReason ?? "").replace(/^(Broken invariant: .*) \(at .*\)$/, "$1.");
    const cause = reason.replace(/ -?[\d.]+/g, "");
    const advice = ADVICE.find(([sign]) => sign.test(reason))?.[1] ?? "";
    if (!problems.has(cause))
      problems.set(
        cause,
        `${label}: the run ${summary.status} after turn ${summary.turns}. ${reason} ${advice}`.trim(),
      );
  }
  return [...problems.values()];
}
