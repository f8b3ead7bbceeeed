/*
 * An agent's turns, with the stages of each in order. The loop is written as generators: `yield` hands control back to
 * the run, which resumes the loop once the world has caught up with the agent's clock (see `run.ts`). The loop does no
 * I/O. It puts a question to the outside, and yields until the answer has been journaled and delivered.
 */
import { Ask, Delegation, ONE_CALL_RULE, type Report, type Task, type ToolCall } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import { runawayRefusal } from "../serving/runaway.ts";
import type { Agent } from "./agent.ts";
import { guardCall, guardTurn } from "./guarding.ts";
import { SubAgentTask } from "./sub-agent-task.ts";
import { MISTAKE_MINUTES, mistake, type Outcome, type StartedCall } from "./tool-result.ts";
import { awaitAnswer, awaitModel, passTime, type Wait, type Waiting } from "./waits.ts";

const NIGHT_PASSED = "The night passed while you worked, so you did not wait again.";

/** Plays turns until the agent's role is done. A main agent's never is: the run stops resuming it instead. */
export function* playTurns(agent: Agent): Waiting<void> {
  while (!agent.role.isDone) yield* playTurn(agent);
}

function* playTurn(agent: Agent): Waiting<void> {
  const { run, seat, role } = agent;

  // 1. The agent hears what it is told between turns, and what the detectors have found is journaled. The turn
  //    begins unless the seat has ended, a fork is to be made here, or the run has reached a limit.
  const blocked: Wait = { for: "turn", agent };
  while (true) {
    for (const text of role.messagesBeforeTurn()) agent.conversation.tell(text);
    seat.guards.recordFindings();
    if (seat.endReason === undefined && !run.forkPoint.stops(seat)) {
      if (role.endsPlay()) return yield { for: "turn", agent };
      if (run.meter.reached === undefined) break;
    }
    yield blocked;
  }
  if (!role.takeTurn()) return yield { for: "turn", agent };

  // 2. Guards may remind the agent, empty its context, stop it or ask a person. Step 1 then runs again.
  if (role.isMain && (yield* guardTurn(agent))) return;

  // 3. The memory strategy settles the context, and the model replies.
  run.meter.requests++;
  const reply = yield* getReply(agent);
  if (!reply) return;
  const calls = agent.conversation.takeReply(reply);

  // 4. The reply's calls run in order. A reply without one is a sub-agent's report, or else a mistake.
  if (calls.length > 0) return yield* runCalls(agent, calls, reply);
  const text = role.answerToProse(reply);
  if (text === undefined) return yield { for: "turn", agent };
  yield* passTime(agent, MISTAKE_MINUTES, {
    envelope: { role: "user" },
    time: seat.clock,
    body: { text, shows: {} },
  });
}

/**
 * Gets the model's next reply. Gives undefined if a fork withdrew the request, or a sub-agent's model would
 * not take it.
 */
function* getReply(agent: Agent): Waiting<RecordOf<"reply"> | undefined> {
  const { conversation } = agent;
  let answers: unknown[] = [];
  while (true) {
    // A memory strategy may first need a summary or embeddings, and is then asked again with the answers so far.
    const question = conversation.prepareContext(answers);
    const arrival = yield* awaitModel(agent, question ?? conversation.request());
    if (!arrival) return undefined;
    const { record, answer } = arrival;
    if (question !== undefined) {
      // Vectors reach a strategy through its view, so it does not ask for them twice.
      if (record.type !== "vectors") answers.push(answer);
    } else if (record.type !== "rejection") {
      return record as RecordOf<"reply">;
    } else if (record.isOverflow) {
      conversation.memory.shrink();
      answers = [];
    } else {
      agent.role.fail(`Its model would not take the task: ${record.reason}`);
      yield { for: "turn", agent };
      return undefined;
    }
  }
}

function* runCalls(
  agent: Agent,
  calls: ReadonlyArray<ToolCall>,
  { runaway }: RecordOf<"reply">,
): Waiting<void> {
  const { run, seat, surroundings } = agent;
  const replyDay = seat.context.day;
  let hasWaited = false;

  function start(call: ToolCall): StartedCall {
    if (call !== calls[0] && run.setup.config.tools?.callsPerReply === "one") return mistake(ONE_CALL_RULE);
    const isFirstWait = surroundings.isWait(call) && !hasWaited;
    hasWaited ||= isFirstWait;
    // A reply that works late and then waits for tomorrow does not mean to lose that day too.
    if (isFirstWait && seat.context.day > replyDay) return mistake(NIGHT_PASSED);
    return agent.toolbox.start(call);
  }

  for (const call of calls) {
    // 4a. The world catches up with the agent's clock.
    yield { for: "world", agent };
    // 4b. Guards may refuse the call or ask a person. Otherwise it starts, and has its effect now.
    const started = runaway
      ? mistake(runawayRefusal(runaway))
      : yield* guardCall(agent, call, () => start(call));
    // 4c. The tool gets any answers or reports that it needs.
    const outcome = yield* finishCall(agent, call, started);
    agent.role.noteCall(call, outcome.ok);
    // 4d. The call takes its time, and the agent gets the result with any notices.
    const isWait = outcome.ok && surroundings.isWait(call);
    yield* passTime(agent, started.minutes, agent.resultOf(call, outcome), isWait);
  }
}

function* finishCall(agent: Agent, { tool }: ToolCall, started: StartedCall): Waiting<Outcome> {
  let { step } = started;
  while (true) {
    const waiting = step;
    if (waiting instanceof Ask) {
      const answer = yield* awaitAnswer(agent, waiting.question);
      step = agent.toolbox.runPart(tool, () => waiting.next(answer));
    } else if (waiting instanceof Delegation) {
      const report = yield* delegate(agent, waiting.task);
      step = agent.toolbox.runPart(tool, () => waiting.next(report));
    } else return started.isSlow ? { fault: "slow", ...waiting } : waiting;
  }
}

/** A sub-agent plays the same loop, on its parent's clock, until it has a report. */
function* delegate(parent: Agent, { agent: name, text, isFresh }: Task): Waiting<Report> {
  const child = parent.subAgent(name, isFresh);
  const task = new SubAgentTask(child.setup.role?.turns ?? 0);
  child.role = task;
  child.conversation.tell(text);
  parent.workingSubAgent = child;
  yield { for: "turn", agent: child };
  yield* playTurns(child);
  parent.workingSubAgent = undefined;
  return task.report as Report;
}
