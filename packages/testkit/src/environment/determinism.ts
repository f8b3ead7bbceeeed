/* oxlint-disable no-restricted-properties -- Math.random is watched here, and never used for luck. */
import { dayOf, type Environment, headOf } from "@longhaul/core";
import type { JournalRecord } from "@longhaul/journal";
import { placeOf } from "./faults.ts";
import type { EnvironmentRunner, Play } from "./runner.ts";
import { RULES, withRules } from "./watch.ts";

const USE_CHANCE = 'Take luck only from `chance`, such as chance.of("rain", day).unit().';
const USE_NOW = "Take time only from the context's `now` and `day`.";

/** The environment, with a complaint when a rule reads real luck or real time. Rules never await. */
function withSpies(environment: Environment, complain: (problem: string) => void): Environment {
  return withRules(environment, RULES, (name, rule, args) => {
    const [{ random }, RealDate] = [Math, Date];
    const caught = (call: string, advice: string): void =>
      complain(`${call} is called in ${placeOf(name, new Error())}. ${advice}`);
    Math.random = () => {
      caught("Math.random()", USE_CHANCE);
      return random();
    };
    globalThis.Date = new Proxy(RealDate, {
      get(target, key): unknown {
        if (key === "now") caught("Date.now()", USE_NOW);
        return Reflect.get(target, key);
      },
      construct(target, parts): object {
        if (parts.length === 0) caught("new Date()", USE_NOW);
        return Reflect.construct(target, parts) as Date;
      },
    });
    try {
      return rule(...args);
    } finally {
      Math.random = random;
      globalThis.Date = RealDate;
    }
  });
}

/**
 * Plays once now, while any state outside the world is as it was loaded. The function that it gives
 * plays again and compares: call it last, when other plays have had every chance to change that state.
 */
export async function beginDeterminism(runner: EnvironmentRunner): Promise<() => Promise<string[]>> {
  const impurities = new Set<string>();
  const environment = withSpies(runner.environment, (problem) => impurities.add(problem));
  const first = await runner.play(runner.bestOperator, { environment });
  return async () => {
    if (impurities.size > 0) return [...impurities];
    return differences(first.records, (await runner.play(runner.bestOperator, { environment })).records);
  };
}

function differences(first: Play["records"], second: Play["records"]): string[] {
  const at = first.findIndex((record, index) => lineOf(record) !== lineOf(second[index]));
  if (at === -1) return [];
  return [
    [
      `Two runs of one seed differ, first in ${originOf(first[at] as JournalRecord)}:`,
      ...[first, second].map((records) => `  ${headOf(lineOf(records[at]), 300)}`),
      "Look there for state outside the world, such as a `let` at the top of a file or an object that `create` does not make anew. Keep it in the world, and change it by an event.",
    ].join("\n"),
  ];
}

function lineOf(record: JournalRecord | undefined): string {
  return JSON.stringify({ ...record, wall: undefined });
}

function originOf(record: JournalRecord): string {
  const when = "time" in record ? ` on day ${dayOf(record.time)}` : "";
  switch (record.type) {
    case "event":
      return `the event "${record.kind}" from ${record.tool ? `the tool "${record.tool}"` : "a hook"}${when}`;
    case "message":
      return `${record.message.role === "tool" ? `the result of the tool "${record.message.tool}"` : "a notice"}${when}`;
    case "agent":
      return '"briefing"';
    case "day":
      return `"score" or "figures" on day ${record.day}`;
    default:
      return `"${record.type}"${when}`;
  }
}
