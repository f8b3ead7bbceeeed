/* The ways in which an agent's loop waits: for its turn, for the world's clock, and for answers from outside. */
import { dayOf, type Question } from "@longhaul/core";
import type { Agent } from "./agent.ts";
import type { UnsentMessage } from "./compose.ts";
import { type Collected, tokensIn } from "./pending-requests.ts";

/** What a loop yields. A loop that is resumed and yields the very same object again cannot go on yet. */
export type Wait = { readonly agent: Agent } & (
  | { readonly for: "turn" }
  /** The agent has a call to make, once the world has caught up with its clock. */
  | { readonly for: "world" }
  /** The agent awaits its model or its memory strategy's question. A fork withdraws that request. */
  | { readonly for: "model"; readonly id: number }
  /** A tool or a guard awaits an answer. */
  | { readonly for: "answer" }
  | Sleep
);

/** The agent has a message coming when it wakes. `isWait` says that it called the wait tool, and so can be woken early. */
interface Sleep {
  readonly for: "waking";
  readonly isWait: boolean;
  message: UnsentMessage;
}

/** A part of the loop that may have to wait before it gives its result. */
export type Waiting<Result> = Generator<Wait, Result, void>;

const WOKEN = "Your wait ended early.";

export function wokenEarly(message: UnsentMessage): UnsentMessage {
  return { ...message, body: { text: WOKEN, shows: {} } };
}

/** Puts a question to a model, a source or a person on the agent's behalf, and gives the journaled answer. */
export function* awaitAnswer(agent: Agent, question: Question): Waiting<unknown> {
  const id = agent.run.requests.ask(agent.conversation.asker, () => question, agent.setup);
  const wait: Wait = { for: "answer", agent };
  while (true) {
    yield wait;
    const arrival = collect(agent, id);
    if (arrival) return arrival.answer;
  }
}

/** Gives the answer to a request that has been made for the agent's next turn, or undefined if a fork withdraws it. */
export function* awaitModel(agent: Agent, id: number): Waiting<Collected | undefined> {
  const { requests, forkPoint } = agent.run;
  const wait: Wait = { for: "model", agent, id };
  while (true) {
    yield wait;
    if (!requests.has(id)) return undefined;
    // Another seat may have played the last turn before a fork, while this request was in flight.
    const arrival = forkPoint.stops(agent.seat) ? undefined : collect(agent, id);
    if (arrival) return arrival;
  }
}

function collect({ run }: Agent, id: number): Collected | undefined {
  const arrival = run.requests.collect(id);
  // Summaries and embeddings count too, or an arm that uses them would get more for its limit.
  if (arrival) run.meter.tokens += tokensIn(arrival.record);
  return arrival;
}

/**
 * Moves the agent's clock on, and gives it a message. Within a day the agent gets the message at once and is busy
 * afterwards, so that several seats can await their models together. Over a night, or until an alarm, it sleeps
 * first, so that the message carries the notices of the time between.
 */
export function* passTime(
  agent: Agent,
  minutes: number,
  message: UnsentMessage,
  isWait = false,
): Waiting<void> {
  const { seat, run } = agent;
  const start = seat.clock;
  const end = agent.surroundings.clockAfter(start, minutes);
  const alarm = isWait ? agent.scaffolds.alarm : Infinity;
  seat.clock = alarm < end ? run.world.awakeFrom(Math.max(alarm, start + 1)) : end;
  const isCutShort = seat.clock < end;
  if (!isCutShort && dayOf(end) === dayOf(start)) return agent.receive(message);
  const sleep: Wait = { for: "waking", agent, isWait, message: isCutShort ? wokenEarly(message) : message };
  yield sleep;
  agent.receive(sleep.message);
}
