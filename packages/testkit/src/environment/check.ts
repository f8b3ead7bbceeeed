import { formatMoney, messageOf, plural, toMinor, unknownName } from "@longhaul/core";
import { checkRun } from "@longhaul/runtime";
import { type Check, type Problems, verdictsOn } from "../verdict.ts";
import { moneyProblems, stockProblems } from "./books.ts";
import { beginDeterminism } from "./determinism.ts";
import { crashProblems, withFaultsPlaced } from "./faults.ts";
import { luckProblems } from "./luck.ts";
import { extreme, mistaken, mute } from "./players.ts";
import { type EnvironmentRunner, type Play, recordsOf } from "./runner.ts";
import { withShadow } from "./watch.ts";

export async function checksOf(runner: EnvironmentRunner): Promise<Check[]> {
  const { environment, bestOperator } = runner;
  const players = [
    // Those that slip only add length: the random and extreme players already make worse mistakes.
    ...runner.operators.filter(({ name }) => !name.startsWith("scripted/slips")),
    extreme(runner.operator("scripted/random")),
    ...(environment.operators ? [extreme(bestOperator)] : []),
  ];
  const determinismProblems = await beginDeterminism(runner);
  const plays: Play[] = [];
  const bypasses: string[] = [];
  for (const seed of runner.seeds) {
    for (const player of players) {
      let suspicion: string | undefined;
      const watched = withShadow(
        withFaultsPlaced(environment),
        "daily",
        (problem) => (suspicion ??= problem),
      );
      plays.push(await runner.play(player, { seed, environment: watched }));
      if (suspicion === undefined || bypasses.length > 0) continue;
      let proof: string | undefined;
      const closely = withShadow(environment, "after each rule", (problem) => (proof ??= problem));
      await runner.play(player, { seed, environment: closely });
      bypasses.push(`${player.name} on seed ${seed}: ${proof ?? suspicion}`);
    }
  }
  const overAll = (problemsOf: (play: Play) => Problems): Problems => {
    const found = plays.map(problemsOf);
    return found.every((problems) => problems === undefined)
      ? undefined
      : found.flatMap((problems) => problems ?? []);
  };

  return verdictsOn([
    ["play", "Scripted, random and extreme play never crashes", crashProblems(plays)],
    ["determinism", "One seed and one player give one run", await determinismProblems()],
    ["replay", "Every run replays exactly", await replayProblems(plays)],
    ["events", "The world is plain data, and only events change it", bypasses],
    ["money", "Cash is what the transfers leave", overAll(moneyProblems)],
    ["stock", "Stock is what arrived less what left", overAll(stockProblems)],
    ["luck", "Luck does not depend on actions", await luckProblems(runner)],
    ["clock", "Neither idleness nor mistakes stop the clock", await clockProblems(runner)],
    ["days", "A run lasts exactly the days that were set", await daysProblems(runner, plays)],
    ["probes", "Each probe asks about a fact that exists", probeProblems(runner, plays)],
    ["ceiling", "No score passes the ceiling", overAll(ceilingProblems)],
  ]);
}

/** A list may rightly stay empty, but a single fact that never appears would be scored as if it were 0. */
function probeProblems({ environment }: EnvironmentRunner, plays: ReadonlyArray<Play>): Problems {
  const probes = environment.probes?.filter(({ fact }) => !fact.endsWith(".*")) ?? [];
  const finished = plays.filter(({ summary }) => summary.status === "finished");
  if (probes.length === 0 || finished.length === 0) return undefined;
  const facts = new Set(
    finished.flatMap((play) => recordsOf(play, "facts").flatMap(({ changed }) => Object.keys(changed))),
  );
  return probes
    .filter(({ fact }) => !facts.has(fact))
    .map(
      ({ topic, fact }) =>
        `The probe "${topic}" asks about a fact that no play had. ${unknownName("fact", fact, facts)} If the name is right, have \`facts\` give it from the first day.`,
    );
}

function ceilingProblems({ label, summary: { score, ceiling, exploit, currency } }: Play): Problems {
  if (ceiling === null) return undefined;
  const [made, bound] = [score ?? 0, ceiling].map((amount) => formatMoney(toMinor(amount), currency));
  return exploit
    ? [
        `${label}: it scored ${made} against a ceiling of ${bound}. Either a rule gives money away or the ceiling is too low.`,
      ]
    : [];
}

/** Stops at the first, since one cause spoils them all. */
async function replayProblems(plays: ReadonlyArray<Play>): Promise<Problems> {
  for (const { label, summary, host } of plays.filter((play) => play.summary.status === "finished")) {
    try {
      await checkRun(summary.id, host);
    } catch (cause) {
      return [
        `${label}: ${messageOf(cause)}\nA replay runs the rules again, so they may depend only on their context.`,
      ];
    }
  }
  return [];
}

async function clockProblems(runner: EnvironmentRunner): Promise<Problems> {
  const problems: string[] = [];
  for (const player of [runner.operator("scripted/idle"), mute, mistaken]) {
    const play = await runner.play(player, { days: 2 });
    const { days, turns, endReason } = play.summary;
    const isStuck = endReason === "turn-limit" && (runner.hasHorizon || days === 0);
    if (isStuck) problems.push(`${play.label}: ${plural(turns, "turn")} passed only ${plural(days, "day")}.`);
    if (
      player.name === "scripted/idle" &&
      recordsOf(play, "message").some(({ message }) => message.role === "tool" && !message.ok)
    ) {
      problems.push(
        `The wait tool, ${runner.environment.waitTool}, refused an idle player. It must always pass time, with no arguments.`,
      );
    }
  }
  return problems;
}

/** `longhaul/commerce` ends a business that has failed with one of these reasons. */
const FAILURES = ["bankrupt", "default"];

/** A run that ended early counts as a failure if its reason says so, or if the business had lost money. */
function hasFailed(play: Play): boolean {
  const { endReason } = play.summary;
  const scores = recordsOf(play, "day").map(({ score }) => score);
  return FAILURES.includes(endReason ?? "") || (scores.at(-1) ?? 0) < (scores[0] ?? 0);
}

/**
 * Some player must get to the last day, and none beyond it. If the player who lasted longest went bankrupt,
 * that says nothing of the horizon, so that player plays again with a last day before its bankruptcy.
 */
async function daysProblems(runner: EnvironmentRunner, plays: ReadonlyArray<Play>): Promise<Problems> {
  const finished = plays.filter(({ summary }) => summary.status === "finished");
  const [longest] = finished.toSorted((a, b) => b.summary.days - a.summary.days);
  if (!runner.hasHorizon || !longest) return undefined;
  const offHorizon = finished.find(
    ({ summary }) => summary.endReason === "horizon" && summary.days !== runner.days,
  );
  if (offHorizon) return lengthProblems(offHorizon, runner.days);
  if (longest.summary.days >= runner.days || !hasFailed(longest)) return lengthProblems(longest, runner.days);

  const days = longest.summary.days - 1;
  if (days < 1) return undefined;
  return lengthProblems(await runner.play(longest.player, { seed: longest.seed, days }), days);
}

function lengthProblems({ summary }: Play, days: number): string[] {
  if (summary.days === days) return [];
  return [
    `With ${plural(days, "day")} set, runs lasted ${summary.days}. Leave the last day to the \`days\` setting, and call \`end\` only for a failure, as in end("bankrupt").`,
  ];
}
