/**
 * The two standard studies. Results are compared across papers, so nothing here may change without a new version.
 * That goes for the businesses and their operators too, and a test pins the anchors for that reason.
 */
import { type RunConfig, setupKey, withoutHarnesses } from "@longhaul/journal";
import { checkInput, REFERENCE, type Registry } from "@longhaul/runtime";
import type { Study } from "../definition.ts";

const VERSION = 1;

const environments = ["vending@2", "cafe@2", "radio@2", "store@2"];

const agent = {
  model: REFERENCE,
  // This is the window of the Vending-Bench paper.
  memory: { name: "window", tokens: 30_000 },
  scaffolds: ["scratchpad", "reminders"],
};

/** A run that needs more turns than this in a day is stuck. It is over ten times what the reference takes. */
const MOST_TURNS_A_DAY = 50;
/** These were chosen on half of a panel of scripted players, as docs/suite.md describes. */
const QUICK = { start: 200, days: 12 };

export const SUITE = {
  name: "suite",
  description: `The standard protocol, version ${VERSION}: a year in each of the four businesses, on five seeds.`,
  base: { ...agent, settings: { days: 365 }, limits: { turns: 365 * MOST_TURNS_A_DAY } },
  factors: { model: [REFERENCE], environment: environments },
  seeds: [101, 102, 103, 104, 105],
} as const satisfies Study;

export const QUICK_STUDY = {
  name: "quick",
  description: `A cheap estimate of the suite, version ${VERSION}: ${QUICK.days} days in each of the four businesses, from four states in mid-year.`,
  base: {
    ...agent,
    settings: { days: 365, obligations: { perMonth: 20, longestDelay: 14 } },
    limits: { turns: QUICK.days * MOST_TURNS_A_DAY },
  },
  factors: { model: [REFERENCE], environment: environments },
  start: { day: QUICK.start },
  horizon: { days: QUICK.days },
  seeds: [201, 202, 203, 204],
} as const satisfies Study;

/** A model that was trained on one of these seeds has seen the test. */
export const STANDARD_SEEDS: ReadonlyArray<number> = [...SUITE.seeds, ...QUICK_STUDY.seeds];

export function isStandardName(name: string): boolean {
  return name === SUITE.name || name === QUICK_STUDY.name;
}

/** This key is equal for runs that differ only in who plays, in which harness, how that model is asked, and their luck. */
export function conditionsKey(config: RunConfig): string {
  return setupKey({ ...withoutHarnesses(config), model: "", modelOptions: {} });
}

/** Lists the conditions and seeds of some runs, as a text that is equal for two sets of runs that can be ranked together. */
export function tasksOf(configs: ReadonlyArray<RunConfig>): string {
  return [...new Set(configs.map((config) => `${conditionsKey(config)}/${config.seed}`))]
    .toSorted()
    .join(" ");
}

/** Names the standard protocol whose runs these are, such as `suite 1`, if they are all of its runs and no others. */
export function protocolOf(configs: ReadonlyArray<RunConfig>, registry: Registry): string | undefined {
  const handovers = {
    suite: undefined,
    quick: { day: QUICK.start, history: false, lastDay: QUICK.start + QUICK.days },
  };
  const seeds = new Set(configs.map(({ seed }) => seed));
  const standard = [SUITE, QUICK_STUDY].find((study) => {
    if (!study.seeds.every((seed) => seeds.has(seed)) || seeds.size > study.seeds.length) return false;
    const own = environments.map((environment) => checkInput({ ...study.base, environment }, registry));
    const handover = handovers[study.name];
    const runs = own.flatMap((config) =>
      study.seeds.map((seed) => ({ ...config, seed, ...(handover && { handover }) })),
    );
    return tasksOf(runs) === tasksOf(configs);
  });
  return standard && `${standard.name} ${VERSION}`;
}
