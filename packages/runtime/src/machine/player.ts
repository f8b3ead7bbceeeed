import { refuse } from "@longhaul/core";
import { Rebuilt } from "../snapshots/rebuilt.ts";
import { Agent } from "./agent.ts";
import { playTurns } from "./loop.ts";
import type { RunParts } from "./run-parts.ts";
import type { Seat } from "./seat.ts";
import { refused } from "./tool-result.ts";
import { betweenTurns, type Wait, type Waiting, wokenEarly } from "./waits.ts";

/** A seat's main agent with its running loop, as the run steps it and interrupts it. */
export class Player {
  readonly seat: Seat;
  readonly agent: Agent;
  private readonly loop: Rebuilt<Waiting<void>>;
  /** What the loop is waiting for. The agent that waits may be a sub-agent. */
  private wait: Wait;

  constructor(run: RunParts, seat: Seat) {
    this.seat = seat;
    this.agent = new Agent(run, seat);
    this.loop = new Rebuilt(playTurns(this.agent));
    this.wait = betweenTurns(this.agent);
  }

  get waitsFor(): Wait["for"] {
    return this.wait.for;
  }

  /** The id of the request for the main agent's next turn, if the loop is waiting for the reply to that. */
  get awaitedTurn(): number | undefined {
    const wait = this.wait;
    return wait.for === "model" && wait.isTurn && wait.agent === this.agent ? wait.id : undefined;
  }

  /** Makes a new loop, and brings it to the wait at which a snapshot was taken. */
  resumeFromSnapshot(): void {
    const id = this.awaitedTurn as number;
    this.agent.run.requests.describeAgain(id, this.agent.conversation.awaitedReply());
    this.loop.value = playTurns(this.agent, id);
    this.loop.value.next();
  }

  /** Resumes the loop until its next wait. Gives false if it could do nothing. */
  step(): boolean {
    this.wait = this.loop.value?.next().value as Wait;
    return !this.wait.isStuck;
  }

  /** Takes back the request for the next turn, if one is in flight, so that a fork can make its own. */
  withdrawRequest(): void {
    const wait = this.wait;
    if (wait.for !== "model") return;
    this.agent.run.requests.withdraw(wait.id);
    this.wait = betweenTurns(wait.agent);
  }

  /** Takes back any question of a tool or a hook, since another agent takes over and nobody will collect the answer. */
  withdrawQuestion(): void {
    if (this.wait.for === "answer") this.agent.run.requests.withdraw(this.wait.id);
  }

  /** Gives the main agent a user's message. In the middle of a turn, the message comes with the next result. */
  tell(text: string): void {
    if (this.wait.for === "turn" && this.wait.agent === this.agent) this.agent.conversation.tell(text);
    else this.seat.context.notify(text);
  }

  /** Wakes the agent early, if a rule has asked for that and the agent is asleep in a call of the wait tool. */
  wakeIfAsked(): void {
    if (!this.seat.isToBeWoken) return;
    this.seat.isToBeWoken = false;
    const { world } = this.agent.run;
    const [wait, clock] = [this.wait, world.awakeFrom(world.now)];
    if (wait.for !== "waking" || !wait.isWaitTool || clock >= this.seat.clock) return;
    this.seat.clock = clock;
    wait.message = wokenEarly(wait.message);
  }

  /** The seat has ended, so the loop is never resumed. Every call still gets a result, a sub-agent's first. */
  leave(agent = this.agent): void {
    if (agent.workingSubAgent) this.leave(agent.workingSubAgent);
    const wait = this.wait;
    const isAsleep = wait.for === "waking" && wait.agent === agent;
    if (isAsleep) wait.deliver(wait.message);
    const calls = agent.hasConversation ? [...agent.conversation.unansweredCalls] : [];
    for (const [index, call] of calls.entries()) {
      // A tool that has made calls has done its work so far, and was not refused.
      const text = index === 0 ? agent.innerCall?.ifRunEnds : undefined;
      const outcome =
        text === undefined ? refused(refuse("The run has ended.")) : { ok: true, text, shows: {} };
      agent.receive(agent.resultOf(call, outcome));
    }
    if (isAsleep || calls.length > 0) this.seat.guards.recordFindings();
  }
}
