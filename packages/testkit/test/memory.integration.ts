import {
  askModel,
  askSource,
  BadInput,
  type ContextPart,
  callsOf,
  defineMemoryStrategy,
  defineSource,
  type MemoryView,
  messageWithin,
  newestTurnsWithin,
  textOf,
} from "longhaul";
import { checkMemory } from "longhaul/testkit";
import { describe, expect, it } from "vitest";
import { quickOrFull } from "../../longhaul/test/depth.ts";

type View = MemoryView<{ tokens: number }, unknown>;

const OPENING = { from: 0, to: 1 };
const QUESTION = { purpose: "note", briefing: "Say something.", text: "Anything." };

const strategy = (choose) => defineMemoryStrategy({ name: "mine", description: "", choose });
/** Chooses only when the context is too large. */
const trimming = (trim) =>
  strategy((view: View) => (view.contextTokens > view.budget ? trim(view) : undefined));
const newest = ({ history, budget }: View): { from: number; to: number } => ({
  from: newestTurnsWithin(history, budget / 2),
  to: history.length,
});
const noted = (view: View, text: unknown): { context: ContextPart[] } => ({
  context: [OPENING, messageWithin(`Note: ${text}`, 50, view.countTokens), newest(view)],
});

describe("checkMemory passes", () => {
  it.each(["window", "summary", "mask", "recall", "reset", "full"])("the built-in %s", async (name) => {
    const checks = await checkMemory(name, quickOrFull({ seeds: 2 }, {}));
    expect(checks.map(({ name: rule, status }) => `${rule} ${status}`)).toEqual(
      ["play", "ranges", "budget", "opening", "calls", "replay"].map((rule) => `${rule} passed`),
    );
  });

  it("a strategy that names a served model, without its key", async () => {
    const options = { model: "anthropic/claude-sonnet-4-5" };
    await expect(checkMemory("summary", { options, seeds: 1 })).resolves.toHaveLength(6);
  });

  it("a strategy that keeps a count in `state`, and asks a plugin's source", async () => {
    const echo = defineSource({ name: "echo", fetch: (count: number) => count + 1 });
    const counting = trimming((view) =>
      askSource(echo, view.state ?? 0, (count) => ({ ...noted(view, count), state: count })),
    );
    const plugins = [{ name: "mine", memory: [counting], sources: [echo] }];
    await expect(checkMemory("mine", { plugins, seeds: 1 })).resolves.toHaveLength(6);
  });
});

it("checkMemory shows a strategy every kind of history", async () => {
  const seen = new Set<string>();
  await checkMemory(
    trimming((view: View) => {
      const note = (what: string, holds: boolean): unknown => holds && seen.add(what);
      for (const { message, tokens } of view.history) {
        const calls = message.role === "assistant" ? callsOf(message.parts).length : undefined;
        note("parallel calls", (calls ?? 0) > 3);
        note("no call", calls === 0);
        note("refusal", message.role === "tool" && !message.ok);
        note("tiny result", message.role === "tool" && tokens < 20);
        note("huge result", message.role === "tool" && tokens > 0.4 * view.options.tokens);
        note("reply over budget", message.role === "assistant" && tokens > view.options.tokens);
      }
      note("many days", view.day > 10);
      note("embeddings", view.embeddings !== undefined);
      note("no embeddings", view.embeddings === undefined);
      return { context: [OPENING, newest(view)] };
    }),
  );
  expect([...seen]).toHaveLength(9);
});

describe("checkMemory rejects a strategy that", () => {
  let shared = 0;
  const perRun = new WeakMap<object, number>();
  const asksForEver = () => askModel(QUESTION, asksForEver);

  const cases = {
    "expects a call in every reply": [
      /^play: .*Cannot read properties of undefined.*memory\.integration\.ts/,
      trimming((view: View) => {
        const replies = view.history.flatMap(({ message }) =>
          message.role === "assistant" ? [message] : [],
        );
        return noted(
          view,
          replies.map(({ parts }) => callsOf(parts)[0]!.tool),
        );
      }),
    ],
    "never stops asking": [/^play: .*asked 100 questions/, trimming(asksForEver)],
    "is async": [/^ranges: .*cannot be async/, strategy(async () => undefined)],
    "reaches past the history": [
      /^ranges: .*history\.length, which was \d+/,
      trimming((view) => ({ context: [OPENING, { ...newest(view), to: 1e6 }] })),
    ],
    "never trims": [/^budget: .*left the context at [\d,]+ tokens/, strategy(() => undefined)],
    "is unbounded and ignores an overflow": [
      /^budget: .*left the context at/,
      { ...strategy(() => undefined), isUnbounded: true },
    ],
    "forgets the pinned notes": [
      /^budget: Seed 2 /,
      strategy((view: View) =>
        view.contextTokens > view.options.tokens ? { context: [OPENING, newest(view)] } : undefined,
      ),
    ],
    "trusts a model to be brief": [
      /^budget: .*it chose [\d,]+ tokens/,
      trimming((view: View) =>
        askModel({ ...QUESTION, text: `${view.history.length}` }, ({ parts }) => ({
          context: [OPENING, { role: "user", text: textOf(parts) }, newest(view)],
        })),
      ),
    ],
    "drops the opening message": [
      /^opening: .*\{ from: 0, to: 1 \}/,
      trimming((view) => ({ context: noted(view, "").context.slice(1) })),
    ],
    "rewrites the opening message": [
      /^opening: .*in place/,
      trimming((view) => {
        view.history[0].message.text = "Go.";
        return noted(view, "");
      }),
    ],
    "keeps a result without its call": [
      /^calls: .*did not follow its call/,
      trimming((view) => {
        const { from, to } = newest(view);
        return { context: [OPENING, { from: Math.min(from + 1, to), to }] };
      }),
    ],
    "keeps a call without its result": [
      /^calls: .*was not followed by its result/,
      trimming((view) => {
        const { from, to } = newest(view);
        return { context: [OPENING, { from, to: Math.max(from, to - 1) }] };
      }),
    ],
    "keeps a turn twice": [
      /^calls: .*in the context twice/,
      trimming((view) => {
        const few = newest({ ...view, budget: view.budget / 2 });
        return { context: [OPENING, few, few] };
      }),
    ],
    "keeps a variable that each run starts afresh": [
      /^replay: .*sent "Note: \d+" in message 2, where an unbroken one sent "Note: \d+".*`state`/,
      strategy((view: View) => {
        if (view.history.length === 1) shared = 0;
        return view.contextTokens > view.budget ? noted(view, ++shared) : undefined;
      }),
    ],
    "keeps state beside each run": [
      /^replay: /,
      trimming((view: View) => {
        perRun.set(view.history, (perRun.get(view.history) ?? 0) + 1);
        return noted(view, perRun.get(view.history));
      }),
    ],
    "asks a question that depends on an outer variable": [
      /^replay: /,
      trimming((view) => askModel({ ...QUESTION, text: `${++shared}` }, () => noted(view, ""))),
    ],
  } as const;

  it.each(Object.entries(cases))("%s", async (_, [expected, broken]) => {
    const error = await checkMemory(broken, { seeds: 2 }).catch((cause) => cause);
    const [heading, ...problems] = String(error.message).split("\n");
    expect(heading).toBe('The memory strategy "mine" breaks these rules:');
    expect(problems[0]).toMatch(expected);
    // One fault is one rule's, and each complaint says where to find it.
    const [rule] = problems[0]!.split(":");
    for (const problem of problems)
      expect(problem).toMatch(
        new RegExp(`^${rule}: Seed \\d \\(memory\\.tokens \\d+\\), before turn \\d+: `),
      );
  });
});

it.each([
  ["windw", {}, 'Did you mean "window"?'],
  ["window", { options: { kep: 1 } }, 'Did you mean "memory.keep"?'],
  ["window", { options: { tokens: "many" } }, 'Bad setting "memory.tokens"'],
  ["window", { seeds: 0 }, 'Bad option "seeds"'],
])("checkMemory refuses %s with %j as bad input", async (name, options, message) => {
  const error = await checkMemory(name, options).catch((cause) => cause);
  expect(error).toBeInstanceOf(BadInput);
  expect(error.message).toContain(message);
});
