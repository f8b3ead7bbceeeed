/* Stage 4 of a turn, in which a reply's calls run. The other stages are in `loop.ts`. */
import {
  Ask,
  Delegation,
  InnerCall,
  type InnerResult,
  invariant,
  ONE_CALL_RULE,
  type Report,
  type Task,
  type ToolCall,
} from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import { runawayRefusal } from "../serving/runaway.ts";
import type { Agent } from "./agent.ts";
import { guardCall } from "./guarding.ts";
import { mistake, type Outcome, type StartedCall } from "./tool-result.ts";
import { awaitAnswer, passTime, type Waiting } from "./waits.ts";

/** Has a sub-agent play turns until it has a report. */
type Delegate = (parent: Agent, task: Task) => Waiting<Report>;

const NIGHT_PASSED = "The night passed while you worked, so you did not wait again.";

export function* runCalls(
  agent: Agent,
  calls: ReadonlyArray<ToolCall>,
  reply: RecordOf<"reply">,
  delegate: Delegate,
): Waiting<void> {
  // A runaway reply was cut off or had too many calls. Only its first call is left, and that is refused.
  const { runaway } = reply;
  const { run, seat, surroundings } = agent;
  // A harness sends the calls of one reply of its model one at a time, and each is a turn.
  if (!reply.harness?.isFollowOn) agent.latestReply = { day: seat.context.day, hasCalledWaitTool: false };
  const { latestReply } = agent;

  function start(call: ToolCall): StartedCall {
    if (call !== calls[0] && run.setup.config.tools?.callsPerReply === "one") return mistake(ONE_CALL_RULE);
    const isFirstWaitCall = surroundings.isWaitTool(call) && !latestReply.hasCalledWaitTool;
    latestReply.hasCalledWaitTool ||= isFirstWaitCall;
    // A reply that works late and then waits for tomorrow does not mean to lose that day too.
    if (isFirstWaitCall && seat.context.day > latestReply.day) return mistake(NIGHT_PASSED);
    return agent.toolbox.start(call);
  }

  for (const call of calls) {
    // 4a. The world catches up with the agent's clock.
    yield { for: "world", agent };
    // 4b. Scaffolds and guards may refuse the call, or ask a person. Otherwise it starts, and has its effect now.
    const started = runaway
      ? mistake(runawayRefusal(runaway))
      : yield* guardCall(agent, call, () => start(call));
    // 4c. The tool gets any answers, reports or other tools' results that it needs.
    const outcome = yield* finishCall(agent, call, started, delegate);
    agent.role.noteCall(call, outcome.ok);
    agent.innerCall = undefined;
    // 4d. The call takes its time, and the agent gets the result with any notices.
    const isWaitTool = outcome.ok && surroundings.isWaitTool(call);
    yield* passTime(agent, started.minutes, agent.resultOf(call, outcome), isWaitTool);
  }
}

function* finishCall(
  agent: Agent,
  call: ToolCall,
  started: StartedCall,
  delegate: Delegate,
): Waiting<Outcome> {
  const { tool } = call;
  let { step } = started;
  while (true) {
    const pending = step;
    if (pending instanceof Ask) {
      const answer = yield* awaitAnswer(agent, pending);
      step = agent.toolbox.runHandler(tool, () => pending.next(answer));
    } else if (pending instanceof Delegation) {
      const report = yield* delegate(agent, pending.task);
      step = agent.toolbox.runHandler(tool, () => pending.next(report));
    } else if (pending instanceof InnerCall) {
      const result = yield* runInnerCall(agent, call, pending, delegate);
      step = agent.toolbox.runHandler(tool, () => pending.next(result));
    } else return started.isSlow ? { fault: "slow", ...pending } : pending;
  }
}

/** Runs a call that a tool makes, by stages 4b to 4d. Its result goes to that tool, and any notices wait for the agent. */
function* runInnerCall(
  agent: Agent,
  outer: ToolCall,
  inner: InnerCall,
  delegate: Delegate,
): Waiting<InnerResult> {
  invariant(inner.tool !== outer.tool, `"${outer.tool}" cannot call itself`);
  agent.innerCall = inner;
  const call = { ...outer, tool: inner.tool, arguments: inner.arguments };
  const started = yield* guardCall(agent, call, () => agent.toolbox.start(call));
  const outcome = yield* finishCall(agent, call, started, delegate);
  agent.role.noteCall(call, outcome.ok);
  let result: InnerResult = outcome;
  const isWaitTool = outcome.ok && agent.surroundings.isWaitTool(call);
  yield* passTime(agent, started.minutes, agent.resultOf(call, outcome), isWaitTool, (message) => {
    const text = agent.conversation.recordInnerCall(message, call.arguments);
    result = { ok: outcome.ok, text, shows: message.body.shows };
  });
  yield { for: "world", agent };
  return result;
}
