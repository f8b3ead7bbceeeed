/*
 * An agent's turns, with the stages of each in order. The loop is written as generators: `yield` hands control back to
 * the run, which resumes the loop once the world has caught up with the agent's clock (see `run.ts`). The loop does no
 * I/O. It puts a question to the outside, and yields until the answer has been journaled and delivered.
 */
import type { Report, Task } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import type { Agent } from "./agent.ts";
import { runCalls } from "./calls.ts";
import { guardsAfterTrim, interveneBeforeTurn, startFresh, tellHandover } from "./guarding.ts";
import { scaffoldsAfterTrim, scaffoldsBeforeTurn } from "./hooks.ts";
import { SubAgentTask } from "./sub-agent-task.ts";
import { MISTAKE_MINUTES } from "./tool-result.ts";
import { awaitModel, betweenTurns, passTime, type Waiting } from "./waits.ts";

/**
 * Plays turns until the agent's role is done. A main agent's never is: the run stops resuming it instead. After a
 * snapshot the loop begins within stage 3, where it awaits the reply to the request whose id is `sent`.
 */
export function* playTurns(agent: Agent, sent?: number): Waiting<void> {
  if (sent !== undefined) yield* playReply(agent, yield* getReply(agent, sent));
  while (!agent.role.isDone) yield* playTurn(agent);
}

/**
 * Plays one turn. An early return means that no turn was played, and `playTurns` then starts again at stage 1.
 *
 * A new stage that journals anything must follow the journal in a replay, or runs stored before it will not replay.
 * Where `run.log.next` is defined, act only if that is the stage's own record, as `SeatGuards` does.
 */
function* playTurn(agent: Agent): Waiting<void> {
  const { run, role } = agent;

  // 1. The agent waits until it may have a turn.
  const mayPlay = yield* awaitTurn(agent);
  if (!mayPlay) return yield betweenTurns(agent);

  // 2. Guards may remind a main agent, empty its context, stop it or ask a person. A fork may empty its context too,
  // or hand the business over to it.
  const meetsGuards = role.isMain && !agent.isReadyForTurn;
  const hasIntervened =
    meetsGuards && (tellHandover(agent) || startFresh(agent) || (yield* interveneBeforeTurn(agent)));
  if (hasIntervened) return;
  // Scaffolds then hear of the day's end and of the turn. While they ask, other seats may reach a limit or a fork.
  if ((yield* scaffoldsBeforeTurn(agent)) && role.isMain) return;

  // 3. The memory strategy settles the context, and the model replies.
  run.meter.requests++;
  yield* playReply(agent, yield* getReply(agent));
}

/** Plays the rest of a turn. A snapshot holds no local variable, so nothing but the reply may be passed on from the stages before. */
function* playReply(agent: Agent, reply: RecordOf<"reply"> | undefined): Waiting<void> {
  if (!reply) return;
  const calls = agent.conversation.takeReply(reply);
  agent.isReadyForTurn = false;

  // 4. The reply's calls run in order (see `calls.ts`), or else the agent's role says what a reply without a call means.
  if (calls.length > 0) yield* runCalls(agent, calls, reply, delegate);
  else yield* answerProse(agent, reply);

  // The turn has been played, and every played turn ends here, except that a seat's last may never get this far: once
  // the seat has ended, its loop is not resumed (see `Player.leave`). The seat's clock has already moved on, so after
  // a call of the wait tool it is now the next morning, unless the agent was woken early.
}

/**
 * Gives the agent its messages between turns, and journals what the detectors have found. It then waits for as long
 * as the seat has ended, a fork is to be made here, or the run is at a limit. Gives false if the agent's role has no
 * more turns for it.
 */
function* awaitTurn(agent: Agent): Waiting<boolean> {
  const { run, seat, role } = agent;
  for (let isStuck = false; ; isStuck = true) {
    for (const text of role.messagesBeforeTurn()) agent.conversation.tell(text);
    seat.guards.recordFindings();
    if (seat.endReason === undefined && !run.forkPoint.holdIfReached(seat)) {
      if (role.endPlayIfOver()) return false;
      if (run.meter.reachedLimit === undefined) return role.claimTurn();
    }
    yield { for: "turn", agent, isStuck };
  }
}

/** A reply without a call is a sub-agent's report, or a message to the user in a transcript. Otherwise it is a mistake. */
function* answerProse(agent: Agent, reply: RecordOf<"reply">): Waiting<void> {
  const text = agent.role.answerToProse(reply);
  if (text === undefined) return yield betweenTurns(agent);
  yield* passTime(agent, MISTAKE_MINUTES, {
    envelope: { role: "user" },
    time: agent.seat.clock,
    body: { text, shows: {} },
  });
}

/**
 * Gets the model's next reply. `sent` is the id of the request for it, if that has been made. Gives undefined if a fork
 * withdrew the request, or a sub-agent's model would not take it.
 */
function* getReply(agent: Agent, sent?: number): Waiting<RecordOf<"reply"> | undefined> {
  const { conversation } = agent;
  let id = sent ?? (yield* makeRequest(agent));
  while (id !== undefined) {
    const record = (yield* awaitModel(agent, id, true))?.record;
    if (record?.type !== "rejection") return record as RecordOf<"reply"> | undefined;
    if (!record.isOverflow) {
      agent.role.fail(`Its model would not take the task: ${record.reason}`);
      yield betweenTurns(agent);
      return undefined;
    }
    conversation.memory.shrink();
    id = (yield* settleContext(agent)) ? conversation.request() : undefined;
  }
  return undefined;
}

/** Settles the context, tells the hooks of any trim, and gives the request's id. Gives undefined if a fork came between. */
function* makeRequest(agent: Agent): Waiting<number | undefined> {
  const { conversation } = agent;
  // A guard may have emptied the context already.
  yield* afterTrim(agent);
  if (!(yield* settleContext(agent))) return undefined;
  yield* afterTrim(agent);
  // What the hooks have added may need another trim, of which they hear before the next turn.
  if (conversation.memory.isOverBudget && !(yield* settleContext(agent))) return undefined;
  return conversation.request();
}

/** Has the memory strategy choose the context. Gives false if a fork withdrew one of the strategy's questions. */
function* settleContext(agent: Agent): Waiting<boolean> {
  const answers: unknown[] = [];
  while (true) {
    // A memory strategy may first need a summary or embeddings, and is then asked again with the answers so far.
    const question = agent.conversation.prepareContext(answers);
    if (question === undefined) return true;
    const arrival = yield* awaitModel(agent, question, false);
    if (!arrival) return false;
    // Embeddings are not added to the answers. The strategy now finds them in the `embeddings` that it is given,
    // and so does not repeat that question.
    if (arrival.record.type !== "vectors") answers.push(arrival.answer);
  }
}

function* afterTrim(agent: Agent): Waiting<void> {
  const left = agent.conversation.history.takeLeft();
  if (left.length === 0) return;
  if (agent.role.isMain) yield* guardsAfterTrim(agent, left);
  yield* scaffoldsAfterTrim(agent, left);
}

/** A sub-agent plays the same loop, on its parent's clock, until it has a report. */
function* delegate(parent: Agent, { agent: name, text, isFresh }: Task): Waiting<Report> {
  const child = parent.subAgent(name, isFresh);
  const task = new SubAgentTask(child.setup.subAgentSpec?.turns ?? 0);
  child.task = task;
  child.conversation.tell(text);
  parent.workingSubAgent = child;
  yield betweenTurns(child);
  yield* playTurns(child);
  parent.workingSubAgent = undefined;
  return task.report as Report;
}
