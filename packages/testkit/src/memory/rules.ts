import { isDeepStrictEqual } from "node:util";
import {
  Ask,
  type ContextPart,
  callsOf,
  type Json,
  type MemoryAnswer,
  type MemoryStrategy,
  type MemoryView,
  type Message,
  plural,
  quote,
  sum,
} from "@longhaul/core";

export type Rule = "play" | "ranges" | "budget" | "opening" | "calls";
export type Complain = (rule: Rule, problem: string) => void;

type View = MemoryView<unknown, unknown>;
type Step = MemoryAnswer<Json> | Ask<MemoryAnswer<Json>>;

/** Before one turn. A strategy that asks again after every poor answer might never stop. */
const MOST_QUESTIONS = 100;

/**
 * The strategy, with each answer judged on its way to the runtime. The runtime refuses most bad ones
 * too, but it stops at the first rule and cannot say how to mend it.
 */
export function watched(strategy: MemoryStrategy, complain: Complain): MemoryStrategy {
  function follow(view: View, step: Step, asked: number): Step {
    if (!(step instanceof Ask)) {
      judge(view, step, complain);
      return step;
    }
    if (asked === MOST_QUESTIONS)
      throw new Error(`It asked ${MOST_QUESTIONS} questions before one turn, and had not finished.`);
    return new Ask(step.question, (answer) => follow(view, step.next(answer), asked + 1));
  }
  return { ...strategy, choose: (view) => follow(view, strategy.choose(view), 0) };
}

function judge(view: View, answer: MemoryAnswer<Json>, complain: Complain): void {
  const { history, budget, countTokens } = view;
  const overBudget = (did: string, tokens: number): void =>
    complain(
      "budget",
      `it ${did} ${plural(tokens, "token")} when the budget was ${budget}. Trim whenever \`contextTokens\` is above \`budget\`, which pinned notes and overflows make less than \`memory.tokens\`. Count the opening message, and clip messages of your own with \`messageWithin\`.`,
    );
  if (answer === undefined) {
    if (view.contextTokens > budget) overBudget("left the context at", view.contextTokens);
    return;
  }
  const malformed = rangeProblem(answer, history.length);
  if (malformed) return complain("ranges", malformed);

  const entries = answer.context.flatMap((part) =>
    "role" in part ? [{ message: part, tokens: countTokens(part) }] : history.slice(part.from, part.to),
  );
  const tokens = sum(entries, (entry) => entry.tokens);
  if (tokens > budget) overBudget("chose", tokens);
  const [first] = entries;
  if (!isDeepStrictEqual(first?.message, history[0]?.message)) {
    complain(
      "opening",
      "its context did not start with the message that opened the run. Make `{ from: 0, to: 1 }` the first part.",
    );
  }
  const parted = callProblem(entries.map((entry) => entry.message));
  if (parted) {
    complain(
      "calls",
      `${parted}, which providers reject. Keep or drop a reply together with its results: \`newestTurnsWithin\` finds where to cut.`,
    );
  }
}

/** A plugin file is loaded without a type check, so the answer may be anything. */
function rangeProblem(answer: unknown, length: number): string | undefined {
  const context = (answer as { context?: unknown } | null)?.context;
  if (!Array.isArray(context))
    return "it gave no `context` list. Return `{ context: [...] }`, nothing, or a question such as `askModel(...)`. `choose` cannot be async.";
  const isSound = (part: ContextPart | undefined): boolean =>
    part !== undefined &&
    ("role" in part ||
      ([part.from, part.to].every(Number.isInteger) &&
        part.from >= 0 &&
        part.from <= part.to &&
        part.to <= length));
  const at = (context as ContextPart[]).findIndex((part) => !isSound(part));
  if (at === -1) return undefined;
  return `it chose ${quote(context[at])}. Each part is a message, or whole numbers with 0 <= from <= to <= history.length, which was ${length}.`;
}

function callProblem(messages: ReadonlyArray<Message>): string | undefined {
  const answered = new Set<string>();
  let open: ReturnType<typeof callsOf> = [];
  for (const message of messages) {
    if (message.role === "tool") {
      if (open.shift()?.id !== message.callId) return `a result of ${message.tool} did not follow its call`;
      if (answered.has(message.callId)) return `one call of ${message.tool} was in the context twice`;
      answered.add(message.callId);
    } else if (open.length > 0) break;
    else if (message.role === "assistant") open = callsOf(message.parts);
  }
  return open[0] && `a call of ${open[0].tool} was not followed by its result`;
}
