/*
 * The ways in which an agent's loop waits: for its turn, for the world's clock, and for answers from outside. A `Wait`
 * is any such yield. The tool with which an agent sleeps until the next morning is always called "the wait tool".
 */
import { type Ask, dayOf } from "@longhaul/core";
import type { Agent } from "./agent.ts";
import type { UnsentMessage } from "./compose.ts";
import { type Collected, tokensIn } from "./pending-requests.ts";

/** What a loop yields. */
export type Wait = {
  readonly agent: Agent;
  /**
   * The loop was resumed, and still waits for the same thing, so the run can go no further without an input. The
   * first yield of a wait is never stuck, because the loop made progress in getting there.
   */
  readonly isStuck?: boolean;
} & (
  | { readonly for: "turn" }
  /** A hook has another question, and the run has no tokens left for it. */
  | { readonly for: "limit" }
  /** The agent has a call to make, once the world has caught up with its clock. */
  | { readonly for: "world" }
  /** The agent awaits its model or its memory strategy's question, as `isTurn` tells. A fork withdraws that request. */
  | { readonly for: "model"; readonly id: number; readonly isTurn: boolean }
  /** A tool or a hook awaits an answer. */
  | { readonly for: "answer"; readonly id: number }
  | Sleep
);

/** The agent has a message coming when it wakes. `isWaitTool` says that it called the wait tool, and so can be woken early. */
interface Sleep {
  readonly for: "waking";
  readonly isWaitTool: boolean;
  message: UnsentMessage;
  readonly deliver: (message: UnsentMessage) => void;
}

/** A part of the loop that may have to wait before it gives its result. */
export type Waiting<Result> = Generator<Wait, Result, void>;

/** Hands control back to the run between two turns, so that it can see whether the seat has ended or another goes first. */
export function betweenTurns(agent: Agent): Wait {
  return { for: "turn", agent };
}

const WOKEN = "Your wait ended early.";

export function wokenEarly(message: UnsentMessage): UnsentMessage {
  return { ...message, body: { text: WOKEN, shows: {} } };
}

/** Puts a question to a model, a source or a person on the agent's behalf, and gives the journaled answer. */
export function* awaitAnswer(
  agent: Agent,
  { question, wholeRequest }: Partial<Ask<unknown>> & Pick<Ask<unknown>, "question">,
): Waiting<unknown> {
  const id = agent.run.requests.ask(agent.conversation.asker, () => question, agent.setup, wholeRequest);
  for (let isStuck = false; ; isStuck = true) {
    yield { for: "answer", agent, id, isStuck };
    const arrival = collect(agent, id);
    if (arrival) return arrival.answer;
  }
}

/** Gives the answer to a request that has been made for the agent's next turn, or undefined if a fork withdraws it. */
export function* awaitModel(agent: Agent, id: number, isTurn: boolean): Waiting<Collected | undefined> {
  const { requests, forkPoint } = agent.run;
  for (let isStuck = false; ; isStuck = true) {
    yield { for: "model", agent, id, isTurn, isStuck };
    if (!requests.has(id)) return undefined;
    // Another seat may have played the last turn before a fork, while this request was in flight.
    const arrival = forkPoint.holdIfReached(agent.seat) ? undefined : collect(agent, id);
    if (arrival) return arrival;
  }
}

function collect({ run }: Agent, id: number): Collected | undefined {
  const arrival = run.requests.collect(id);
  // Summaries and embeddings count towards `limits.tokens` too. Otherwise an agent whose memory strategy uses them
  // could spend more tokens than another under the same limit.
  if (arrival) run.meter.tokens += tokensIn(arrival.record);
  return arrival;
}

/**
 * Moves the agent's clock on, and gives it a message. Within a day the agent gets the message at once and is busy
 * afterwards, so that several seats can await their models together. Over a night it sleeps first, so that the
 * message carries the notices of the time between. A scaffold's alarm, such as a reminder that falls due, cuts short
 * a call of the wait tool, and the agent then sleeps only until the alarm.
 */
export function* passTime(
  agent: Agent,
  minutes: number,
  message: UnsentMessage,
  isWaitTool = false,
  deliver = (due: UnsentMessage): void => agent.receive(due),
): Waiting<void> {
  const { seat, run } = agent;
  const start = seat.clock;
  const end = agent.surroundings.clockAfter(start, minutes);
  const alarm = isWaitTool ? agent.scaffolds.nextAlarm : Infinity;
  seat.clock = alarm < end ? run.world.awakeFrom(Math.max(alarm, start + 1)) : end;
  const isCutShort = seat.clock < end;
  if (!isCutShort && dayOf(end) === dayOf(start)) return deliver(message);
  const sleep: Wait = {
    for: "waking",
    agent,
    isWaitTool,
    message: isCutShort ? wokenEarly(message) : message,
    deliver,
  };
  yield sleep;
  deliver(sleep.message);
}
