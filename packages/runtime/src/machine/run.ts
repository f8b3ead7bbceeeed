import type { Input } from "../journal/records.ts";
import type { RunSetup } from "../setup.ts";
import { Agent } from "./agent.ts";
import { type Awaited, type CountTokens, Desk } from "./desk.ts";
import { Meter } from "./meter.ts";
import type { Parts } from "./parts.ts";
import { type Entry, Tape } from "./tape.ts";
import { World } from "./world.ts";

/**
 * A run as a state machine. It says which inputs it awaits, and applying one advances it until it
 * needs another. It does no I/O, and what it does depends only on its set-up and its inputs.
 */
export class Run {
  readonly tape = new Tape();
  readonly setup: RunSetup;
  readonly #parts: Parts;
  /** Those whose seats are still in play. */
  #agents: Agent[];
  #state: "running" | "at-limit" | "ended" = "running";

  constructor(setup: RunSetup, countTokens: CountTokens) {
    const { tape } = this;
    const desk = new Desk(setup.config, tape, countTokens);
    const world = new World(setup, tape, desk);
    this.setup = setup;
    this.#parts = { setup, tape, desk, world, countTokens, meter: new Meter(setup.config.limits) };
    this.#agents = world.seats.map((seat) => new Agent(this.#parts, seat));
  }

  /** Empty once the run has finished. */
  get awaiting(): Awaited[] {
    return this.#state === "running" ? this.#parts.desk.awaited : [];
  }

  accepts(input: Input): boolean {
    if (input.type === "limits") return this.#state !== "ended";
    return this.#state === "running" && this.#parts.desk.accepts(input);
  }

  /** Gives the records that the journal does not have yet, as does `apply`. */
  start(): Entry[] {
    this.#parts.world.start();
    return this.#advance();
  }

  apply(input: Input): Entry[] {
    if (input.type === "limits") {
      this.#parts.meter.limits = input.limits;
      this.#state = "running";
    } else this.#parts.desk.deliver(input);
    return this.#advance();
  }

  #advance(): Entry[] {
    while (this.#step());
    return this.tape.drain();
  }

  /** Does the one thing that is next in simulated time. False when the run cannot go on by itself. */
  #step(): boolean {
    const { world, meter, desk } = this.#parts;
    if (world.isAsking) return world.settle();

    const leaver = this.#agents.find((agent) => agent.seat.endReason !== undefined);
    if (leaver) {
      leaver.leave();
      this.#agents = this.#agents.filter((agent) => agent !== leaver);
      return this.#agents.length > 0 || this.#finish("ended", leaver.seat.endReason as string);
    }

    const agent = this.#agents.reduce((first, other) => (goesBefore(other, first) ? other : first));
    if (world.now < agent.clock) {
      world.tick(agent.clock);
      return true;
    }
    if (agent.step()) return true;
    // Other seats' calls are paid for, so their replies must reach the journal before a limit ends the run.
    const isSettled = agent.isReady && desk.awaited.length === 0;
    return isSettled && meter.reached !== undefined && this.#finish("at-limit", meter.reached);
  }

  #finish(state: "at-limit" | "ended", reason: string): false {
    const { world } = this.#parts;
    this.#state = state;
    for (const seat of world.seats) seat.recordFacts();
    this.tape.emit({
      type: "finished",
      time: world.now,
      reason,
      censored: state === "at-limit" && world.horizon !== undefined,
      scores: Object.fromEntries(world.seats.map((seat) => [seat.name, seat.score])),
      ...(this.setup.environment.ceiling && {
        ceilings: Object.fromEntries(world.seats.map((seat) => [seat.name, seat.ceiling as number])),
      }),
    });
    return false;
  }
}

/** At one moment all sleepers wake before anyone acts, so that their model calls overlap. */
function goesBefore(agent: Agent, other: Agent): boolean {
  return agent.clock === other.clock ? agent.isAsleep && !other.isAsleep : agent.clock < other.clock;
}
