import {
  Chance,
  defineEnvironment,
  defineScaffold,
  defineTool,
  headOf,
  integer,
  type ModelReply,
  untilTomorrow,
  type WorldContext,
} from "@longhaul/core";
import { type PlannedCall, replyOf } from "@longhaul/operator";

/** All that one seed decides. The history is the same whichever strategy is under test. */
export interface Scenario {
  readonly seed: number;
  readonly turns: number;
  /** The run's `memory.tokens`. */
  readonly tokens: number;
  /** The model overflows beyond this many tokens. */
  readonly window: number;
  readonly hasNotes: boolean;
  readonly hasEmbeddings: boolean;
}

export const SMALLEST_BUDGET = 500;
const LARGEST_BUDGET = 4000;

/** The features go round rather than being drawn, so that a few seeds are sure to cover them all. */
export function scenarioOf(seed: number, turns: number, givenTokens?: number): Scenario {
  const spread = (LARGEST_BUDGET / SMALLEST_BUDGET) ** Chance.fromSeed("budget", seed).unit();
  const tokens = givenTokens ?? Math.round(SMALLEST_BUDGET * (seed === 1 ? 1 : spread));
  const window = Math.max(SMALLEST_BUDGET, seed % 3 === 0 ? 0.7 * tokens : 2 * tokens);
  return { seed, turns, tokens, window, hasNotes: seed % 2 === 0, hasEmbeddings: seed % 4 >= 2 };
}

const WORDS = "order cola price late refund stock rain Acme $2.50 17 slot paid café 自動 🥤 \n".split(" ");

const WORDS_PER_SENTENCE = 12;
const LETTERS_PER_TOKEN = 3.5;

/** About as many tokens. It repeats one sentence, so that a long text takes few draws. */
function prose(tokens: number, chance: Chance): string {
  const sentence = Array.from({ length: WORDS_PER_SENTENCE }, (_, at) => chance.of(at).pick(WORDS)).join(" ");
  const length = Math.ceil(tokens * LETTERS_PER_TOKEN);
  return headOf("".padEnd(length, `${sentence}. `), length);
}

/** Mostly a small part of the budget, but also nothing, and more than all of it. */
function sizeOf(budget: number, chance: Chance): number {
  const share = [0, 0.02, 0.1, 0.4, 1.5][chance.of("kind").weighted([4, 10, 4, 1, 1])] ?? 0;
  return Math.round(share * budget * chance.between(0.7, 1.3));
}

const reading = (name: string) =>
  defineTool({
    name,
    description: "Gives a text of about this many tokens.",
    parameters: { tokens: integer(0, 1e9), topic: integer(0, 1000) },
    minutes: 30,
    run: ({ chance }: WorldContext<null>, { tokens, topic }) => prose(tokens, chance.of("result", topic)),
  });
const READINGS = ["read_mail", "search", "count_stock"];
const WAIT = "wait_for_next_day";

export const BRIEFING = "You run a business that exists only to fill your context.";

export const environment = defineEnvironment({
  name: "random-history",
  version: 1,
  description: "Gives results of any size.",
  settings: {},
  tools: [
    ...READINGS.map(reading),
    { name: WAIT, description: "Waits.", parameters: {}, minutes: untilTomorrow, run: () => "Morning." },
  ],
  waitTool: WAIT,
  create: () => null,
  briefing: () => BRIEFING,
  morning({ chance, day, notify }) {
    if (day > 1 && chance.of("notice", day).happens(0.3)) notify(prose(30, chance.of("news", day)));
  },
  score: () => 0,
});

/** Pinned notes come out of the budget, which therefore changes from day to day. */
export const notes = defineScaffold({
  name: "random-notes",
  description: "Pins a text of another size each day.",
  tools: [],
  create: () => null,
  pinned({ day }) {
    const chance = Chance.fromSeed("notes", day);
    return prose(chance.integer(0, 300), chance);
  },
});

/** The agent's reply in a turn: prose, one call, several or a great many, some of them refused. */
export function replyIn({ seed, tokens }: Scenario, turn: number): ModelReply {
  const chance = Chance.fromSeed("turn", seed, turn);
  const said = chance.of("speaks").happens(0.4) ? prose(sizeOf(tokens, chance.of("said")), chance) : "";
  const count = [0, 1, 2, 4, 12][chance.of("calls").weighted([3, 11, 3, 2, 1])] ?? 0;
  const calls = Array.from({ length: count }, (_, at): PlannedCall => {
    const luck = chance.of("call", at);
    if (luck.of("waits").happens(at === count - 1 ? 0.35 : 0.03)) return { tool: WAIT };
    return {
      tool: luck.of("errs").happens(0.1) ? "no_such_tool" : luck.of("tool").pick(READINGS),
      args: { tokens: sizeOf(tokens, luck.of("size")), topic: luck.of("topic").integer(0, 1000) },
    };
  });
  return replyOf(said, calls);
}

/** An answer to a strategy's own question. As a real model's, it may be empty, too long or cut off. */
export function answerTo({ seed, tokens }: Scenario, question: string): ModelReply {
  const chance = Chance.fromSeed("answer", seed, question);
  const reply = replyOf(prose(sizeOf(tokens, chance.of("size")), chance), []);
  return { ...reply, finishReason: chance.of("cut").happens(0.1) ? "length" : "stop" };
}

export function vectorOf(text: string): number[] {
  const chance = Chance.fromSeed("vector", text);
  return Array.from({ length: 8 }, (_, at) => chance.of(at).normal());
}
