import {
  BadInput,
  dayOf,
  type ModelRequest,
  Overflow,
  type ProbeQuestion,
  sum,
  textOf,
  Unavailable,
  type View,
  visibleText,
} from "@longhaul/core";
import {
  type HarnessLog,
  hasWorld,
  isOutside,
  isScripted,
  type JournalRecord,
  modelOf,
  modelsOf,
  type Outcome,
  PROBES,
  type Price,
  priceOf,
  type RunConfig,
  type RunFolder,
  readHarnessRecords,
  readHeader,
  type Score,
  withSideJournal,
} from "@longhaul/journal";
import { type AwaitedReply, type Host, type Run, restore, type Visit } from "@longhaul/runtime";
import type { CostBudget, PricedModel } from "../cost-budget.ts";
import { answerIn } from "./answer.ts";
import { harnessRequestOf } from "./harness-request.ts";
import { extended, questionsOf, TODAY, wordingOf } from "./questions.ts";
import { type Every, type ProbePoint, Schedule } from "./schedule.ts";
import { scoresOf } from "./score.ts";

export interface ProbeContext {
  readonly every: Every;
  readonly budget: CostBudget;
  /** A model to ask in place of the run's own. */
  readonly model?: string | undefined;
  readonly price?: Price | undefined;
}

/** The totals of a run's probes by the models that were asked, earlier probes included. */
export interface RunProbeTotals {
  readonly id: string;
  /** The model that was asked. The models of several seats are joined by commas. */
  readonly model: string;
  readonly scripted: boolean;
  readonly probes: number;
  /** How many facts had each outcome. */
  readonly facts: Readonly<Record<Outcome, number>>;
  /** The cost is null if the cost of any probe is unknown. */
  readonly costUsd: number | null;
  /** Why some probes are still to be made, or null if none is. */
  readonly pausedBy: string | null;
}

/**
 * Gives the models that answer a run's probes, by name. Throws `BadInput` if one cannot be reached, or the
 * cap cannot be kept.
 */
export function probersOf(
  config: RunConfig,
  { model: asked, price, budget }: ProbeContext,
  { registry }: Host,
): Map<string, PricedModel> {
  if (!hasWorld(config))
    throw new BadInput({
      message: "A transcript has no world, so there is no truth to score a probe against.",
    });
  const models = (asked === undefined ? modelsOf(config) : [asked]).filter((model) => !isOutside(model));
  if (models.length === 0)
    throw new BadInput({ message: "An outside player cannot be probed. Name a model to ask in its place." });
  return new Map(
    models.map((model) => {
      const pricedModel = {
        model: registry.model(model, registry.environment(config.environment)),
        price: price ?? priceOf(config, model),
      };
      budget.check(pricedModel);
      return [model, pricedModel];
    }),
  );
}

/** Replays a run, and makes the probes that its side journal lacks. The run's own journal is only read. */
export async function probeRun(
  folder: RunFolder,
  probeContext: ProbeContext,
  host: Host,
): Promise<RunProbeTotals> {
  const { config, parent } = await readHeader(folder);
  const probers = probersOf(config, probeContext, host);
  const payer = await probeContext.budget.payerFor(folder, "probes");
  const models = [...probers.values()].map(({ model }) => model.name);
  const keyOf = ({ model, request }: { model: string; request: number }): string => `${request} ${model}`;

  return withSideJournal(folder, PROBES, async (earlier, append) => {
    const own = earlier.filter((entry) => models.includes(entry.model));
    const replies = new Map(own.flatMap((entry) => (entry.type === "reply" ? [[keyOf(entry), entry]] : [])));
    const scores = new Map(
      own.flatMap((entry) => (entry.type === "scores" ? [[keyOf(entry), entry.scores]] : [])),
    );
    const unscored = new Set([...replies].flatMap(([key, { request }]) => (scores.has(key) ? [] : request)));
    const schedule = new Schedule(probeContext.every, parent, unscored);

    const harnessLogs = new Map<string, HarnessLog>();

    /** Gives what the agent's model was sent, if that is known, and brings the reader's view of it up to date. */
    async function sentAt(
      run: Run,
      { request }: ProbePoint,
      reply: JournalRecord,
    ): Promise<ModelRequest | undefined> {
      const own = (run.awaiting.find(({ id }) => id === request.id) as AwaitedReply).request();
      if (reply.type !== "reply" || !reply.harness) return own;
      const log = harnessLogs.get(request.seat) ?? (await readHarnessRecords(folder, request.seat)).log;
      harnessLogs.set(request.seat, log);
      // The reader would take this in with the turn, by which time the facts have moved on.
      run.reader.agentOf(request).addHarnessContext(reply.harness.context);
      return harnessRequestOf(log, reply.harness, own);
    }

    async function probe(run: Run, point: ProbePoint, answer: JournalRecord): Promise<void> {
      const { id: request, seat, time } = point.request;
      const player = modelOf(config, seat);
      const pricedModel = probers.get(probeContext.model ?? player);
      // A seat with an outside player has no model to ask.
      if (!pricedModel) return;
      const model = pricedModel.model.name;
      const key = keyOf({ model, request });
      if (scores.has(key)) return;
      const sent = await sentAt(run, point, answer);
      if (!sent)
        return host.warn?.(`Left out probes of "${folder.id}" at which its harness's context is not known.`);
      const questions = questionsOf(run.setup, point.facts);
      let reply = replies.get(key);
      if (!reply) {
        const asked = wordingOf(questions);
        const result = await probeContext.budget.call(
          pricedModel,
          extended(sent, asked, model === player),
          payer,
        );
        if (result instanceof Overflow)
          return host.warn?.(`Left out a probe of "${folder.id}" on day ${dayOf(time)}. ${result.message}`);
        reply = { type: "reply", request, model, asked, ...result };
        append(reply);
        replies.set(key, reply);
      }
      // A provider's refusal says nothing about what the agent remembers.
      const isRefused = reply.finishReason === "content-filter";
      const scored = isRefused ? [] : scoreReply(textOf(reply.parts), questions, run, point, sent);
      append({ type: "scores", request, model, scores: scored });
      scores.set(key, scored);
    }

    const visit: Visit = async (run, moved, next) => {
      for (const record of moved) schedule.see(record);
      const point = schedule.takeAnswered(next);
      if (point) await probe(run, point, next);
    };
    const pausedBy = await restore(folder, host, undefined, { visit }).then(
      () => null,
      (cause: unknown) => (cause instanceof Unavailable ? cause.message : Promise.reject(cause as Error)),
    );

    const facts = { right: 0, wrong: 0, "dont-know": 0, unparsable: 0 };
    for (const { outcome } of [...scores.values()].flat()) facts[outcome]++;
    const costs = [...replies.values()].map(({ costUsd }) => costUsd);
    const costUsd = costs.includes(undefined) ? null : sum(costs, (cost) => cost ?? 0);
    return {
      id: folder.id,
      model: models.join(", "),
      scripted: models.some(isScripted),
      probes: scores.size,
      facts,
      costUsd,
      pausedBy,
    };
  });
}

function scoreReply(
  text: string,
  questions: ReadonlyArray<ProbeQuestion>,
  run: Run,
  { request, facts }: ProbePoint,
  sent: ModelRequest,
): Score[] {
  const answer = answerIn(
    text,
    questions.map(({ topic }) => topic),
  );
  const day = dayOf(request.time);
  const seat = run.reader.seat(request.seat);
  const clock = { facts: { [TODAY.fact]: day }, viewOf: () => viewOfDay(day, sent) };
  const world = { facts, viewOf: (fact: string) => seat.viewOf(fact) };
  return questions.flatMap((question) =>
    scoresOf(question, answer?.[question.topic], question === TODAY ? clock : world),
  );
}

/**
 * Says whether the context shows today's day. Every message has a time stamp, but that of a wait is
 * yesterday's, and not every morning's notice names the day.
 */
function viewOfDay(day: number, { messages }: ModelRequest): View {
  const newest = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  const today = new RegExp(`\\bday ${day}\\b`, "i");
  return newest.some((message) => today.test(visibleText(message))) ? "in-view" : "stale";
}
