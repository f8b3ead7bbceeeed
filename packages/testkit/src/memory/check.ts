import { Chance, type Message, quote, visibleText } from "@longhaul/core";
import type { Host } from "@longhaul/runtime";
import { type Check, verdictsOn } from "../verdict.ts";
import type { Rule } from "./rules.ts";
import { type Scenario, SMALLEST_BUDGET, scenarioOf } from "./scenario.ts";
import { type Sent, type Subject, Trial } from "./trial.ts";

const STOPS = 2;
/** Enough to overrun the smallest budget. */
const TURNS_BETWEEN = 10;

export async function memoryChecksOf(
  subject: Subject,
  given: Host,
  size: { readonly seeds: number; readonly turns: number },
): Promise<Check[]> {
  const host = { ...given, countTokens: remembering(given.countTokens) };
  const trials: Trial[] = [];
  const replays: Array<string | undefined> = [];
  for (let seed = 1; seed <= size.seeds; seed++) {
    // The runtime refuses a budget that is no number, as it does any bad option.
    const scenario = scenarioOf(seed, size.turns, subject.options.tokens as number | undefined);
    const trial = await new Trial(subject, scenario, host).play();
    trials.push(trial);
    if (trial.problems.size === 0) replays.push(await replayProblem(trial, subject, scenario, host));
  }
  const broken = (rule: Rule): string[] => trials.flatMap(({ problems }) => problems.get(rule) ?? []);
  return verdictsOn([
    ["play", "No history and no answer from a model crashes it", broken("play")],
    ["ranges", "It chooses messages, and ranges within the history", broken("ranges")],
    ["budget", "The context fits the budget", broken("budget")],
    ["opening", "The briefing and the opening message are kept", broken("opening")],
    ["calls", "A call is never parted from its result", broken("calls")],
    [
      "replay",
      "A resumed run sends what an unbroken one does",
      replays.length === 0 ? undefined : replays.flatMap((problem) => problem ?? []),
    ],
  ]);
}

/** Each history is played twice, and counting its tokens is most of the work. */
function remembering(countTokens: Host["countTokens"]): Host["countTokens"] {
  const counts = new Map<string, number>();
  return (message: Message) => {
    const text = visibleText(message);
    const count = counts.get(text) ?? countTokens(message);
    counts.set(text, count);
    return count;
  };
}

/** A resume loses whatever a strategy keeps per run, and the run in between disturbs whatever it shares. */
async function replayProblem(
  unbroken: Trial,
  subject: Subject,
  scenario: Scenario,
  host: Host,
): Promise<string | undefined> {
  const stops = Array.from({ length: STOPS }, (_, at) =>
    Math.floor(((at + Chance.fromSeed("stop", scenario.seed, at).unit()) / STOPS) * unbroken.sent.length),
  );
  const other = scenarioOf(scenario.seed + 1, TURNS_BETWEEN, SMALLEST_BUDGET);
  const resumed = await new Trial(subject, scenario, host).play(stops, () =>
    new Trial(subject, other, host).play(),
  );
  for (const [index, expected] of unbroken.sent.entries()) {
    const actual = resumed.sent[index];
    const difference = actual
      ? differenceOf(expected, actual)
      : `nothing more (${[...resumed.problems.values()].join(" ")})`;
    if (difference !== undefined)
      return `${unbroken.placeOf(expected.turn)}: a run that was stopped and resumed, with another run in between, sent ${difference}. Make \`choose\` a function of its view alone: return what it must remember as plain JSON in \`state\`, change nothing in place, and use no outer variable, clock or random number.`;
  }
  return undefined;
}

function differenceOf({ texts: expected }: Sent, { texts: actual }: Sent): string | undefined {
  const at = (actual.length > expected.length ? actual : expected).findIndex(
    (_, index) => actual[index] !== expected[index],
  );
  if (at === -1) return undefined;
  const [one, other] = [actual[at], expected[at]];
  // Long texts often differ only far in.
  const first = one?.split("").findIndex((unit, index) => unit !== other?.[index]) ?? 0;
  const from = Math.max(0, (first === -1 ? (one?.length ?? 0) : first) - 40);
  const shown = (text: string | undefined): string =>
    text === undefined ? "nothing" : quote(text.slice(from));
  return `${shown(one)} in message ${at}, where an unbroken one sent ${shown(other)}`;
}
