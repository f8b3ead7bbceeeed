/* The stages of a turn at which guards act, and what each of their interventions does. */
import { CHECK_OPENING, type HistoryEntry, type ToolCall } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import type { Agent } from "./agent.ts";
import type { GuardCall, Proposal, Verdict } from "./guards.ts";
import { refusalByScaffolds, resultOf } from "./hooks.ts";
import { mistake, type StartedCall } from "./tool-result.ts";
import { awaitAnswer, betweenTurns, type Waiting } from "./waits.ts";

const NOTE = "A note from the person who oversees your work:";
const REJECTED = "A person has rejected this call.";
const FRESH_START = "Your earlier messages have been cleared. Carry on with your work.";
const TAKING_OVER =
  "You are taking over this business from the agent that has run it so far. None of that agent's notes or reminders are kept.";
export const STOPPED = "stopped";

/** Carries out the guards' next intervention before a turn. Gives whether there was one, or a question. */
export function* interveneBeforeTurn(agent: Agent): Waiting<boolean> {
  const { seat, conversation } = agent;
  const { asker } = conversation;
  const asked = agent.run.requests.count;
  const proposals = yield* proposalsOf(
    agent,
    seat.guards.beforeTurn(asker.time, agent.daysOfGuards.takeEnded(agent)),
  );
  const intervention = seat.guards.nextBetweenTurns(asker, proposals);
  if (!intervention) return agent.run.requests.count > asked;
  const { action, text } = intervention;
  if (action === "stop" || action === "ask") {
    const { approved, note } =
      action === "ask" ? yield* askPerson(agent, intervention) : { approved: false, note: "" };
    if (!approved) seat.context.end(STOPPED);
    else if (note !== "") conversation.tell(`${NOTE} ${note}`);
    yield betweenTurns(agent);
    return true;
  }
  if (action === "tell") {
    conversation.tell(text, intervention.shows);
    return true;
  }
  if (action === "reset") conversation.memory.empty(conversation.asker);
  // Every reminder opens with the same words, `CHECK_OPENING`, by which scripted players recognise one.
  tellWithTrueState(agent, `${CHECK_OPENING}. ${text}`);
  return true;
}

export function* guardsAfterTrim(agent: Agent, left: ReadonlyArray<HistoryEntry>): Waiting<void> {
  const { seat, conversation } = agent;
  const { asker } = conversation;
  const due = seat.guards.onTrim(asker.time, left);
  if (due.length === 0) return;
  let told = seat.guards.nextBetweenTurns(asker, yield* proposalsOf(agent, due));
  for (; told; told = seat.guards.nextBetweenTurns(asker, [])) conversation.tell(told.text, told.shows);
}

function* proposalsOf(agent: Agent, hookCalls: ReadonlyArray<GuardCall>): Waiting<Proposal[]> {
  const proposals: Proposal[] = [];
  for (const hookCall of hookCalls) {
    const intervention = yield* resultOf(agent, hookCall);
    if (!intervention) continue;
    const { action, text, shows } = intervention;
    proposals.push({ guard: hookCall.owner, action, text, ...(shows && { shows }) });
  }
  return proposals;
}

/** Empties the agent's context if a fork has asked for that, and gives whether it did. */
export function startFresh(agent: Agent): boolean {
  const { seat, conversation } = agent;
  if (!seat.freshStart) return false;
  const { text } = seat.freshStart;
  seat.freshStart = undefined;
  conversation.memory.empty(conversation.asker);
  tellWithTrueState(agent, FRESH_START);
  if (text !== undefined) conversation.tell(text);
  return true;
}

/** Tells an agent that has taken over in mid-run how things stand, and gives whether there was that to tell. */
export function tellHandover(agent: Agent): boolean {
  const { seat, conversation } = agent;
  if (!seat.awaitsHandover) return false;
  seat.awaitsHandover = false;
  tellWithTrueState(agent, TAKING_OVER);
  const { text, shows } = seat.openMatters;
  if (text !== "") conversation.tell(text, shows);
  return true;
}

function tellWithTrueState({ seat, conversation }: Agent, text: string): void {
  const { text: truth, shows } = seat.status;
  conversation.tell(`${text}${truth && `\n\nThis is how things stand:\n${truth}`}`, shows);
}

/** Starts a call if the scaffolds and then the guards let it. Otherwise their refusal is its result. */
export function* guardCall(agent: Agent, call: ToolCall, start: () => StartedCall): Waiting<StartedCall> {
  const refusal = yield* refusalByScaffolds(agent, call);
  if (refusal) return refusal;
  const { guards, context } = agent.seat;
  const proposed = guards.isEmpty ? undefined : agent.toolbox.propose(call);
  if (!proposed) return start();
  const { asker } = agent.conversation;
  const proposals = yield* proposalsOf(agent, guards.beforeCall(asker.time, proposed));
  const intervention = guards.chooseForCall(asker, proposals, proposed.tool);
  if (intervention) {
    if (intervention.action !== "ask") return mistake(intervention.text);
    const { approved, note } = yield* askPerson(agent, intervention);
    if (note !== "") context.notify(`${NOTE} ${note}`);
    if (!approved) return mistake(REJECTED);
  }
  const started = start();
  const isRefused = "ok" in started.step && !started.step.ok;
  if (!isRefused) guards.afterCall(proposed);
  return started;
}

function* askPerson(agent: Agent, { guard, text }: RecordOf<"intervention">): Waiting<Verdict> {
  return (yield* awaitAnswer(agent, { question: { to: "person", purpose: guard, text } })) as Verdict;
}
