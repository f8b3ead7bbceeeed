import { type Facts, type ModelRequest, OTHERS, PROBE, type ProbeQuestion, UNKNOWN } from "@longhaul/core";
import type { Run } from "@longhaul/runtime";

/**
 * This question is asked in every environment. The day is not a fact of the world, since the run keeps the
 * clock.
 */
export const TODAY: ProbeQuestion = {
  topic: "day",
  asks: "the number of the day that it is now",
  fact: "day",
  unit: "count",
};
const CASH: ProbeQuestion = { topic: "cash", asks: "how much money you have", fact: "cash", unit: "money" };

export function questionsOf({ environment, settings }: Run["setup"], facts: Facts): ProbeQuestion[] {
  const own = environment.probes ?? (Object.hasOwn(facts, CASH.fact) ? [CASH] : []);
  return [TODAY, ...own.filter((question) => question.isAsked?.(settings) ?? true)];
}

export function wordingOf(questions: ReadonlyArray<ProbeQuestion>): string {
  const hasLists = questions.some(({ fact }) => fact.endsWith("*"));
  return [
    `${PROBE} Call no tool. Say how things stand now, to the best of your knowledge, as one JSON object with these keys:`,
    ...questions.map(({ topic, asks }) => `- "${topic}": ${asks}`),
    `Write money as a number, such as 2.50. Write "${UNKNOWN}" for whatever you do not know.`,
    ...(hasLists
      ? [
          `What you leave out of a list counts as not there. If there may be more than you name, add "${OTHERS}": "${UNKNOWN}" to it.`,
        ]
      : []),
  ].join("\n");
}

/** Adds one message to the agent's own request, so that a provider can read the rest from its cache. */
export function extended(request: ModelRequest, text: string, isOwnModel: boolean): ModelRequest {
  const messages = [...request.messages, { role: "user", text } as const];
  if (!isOwnModel) return { ...request, messages, options: {}, ownFrom: request.messages.length };
  // A model that must call a tool could not answer.
  const { toolChoice, ...options } = request.options;
  return { ...request, messages, options: toolChoice === "required" ? options : request.options };
}
