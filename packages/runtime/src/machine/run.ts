import { BadInput, dayOf, sum } from "@longhaul/core";
import type { Input, JournalRecord, Parent } from "@longhaul/journal";
import { hasWorld, horizonOf } from "@longhaul/journal";
import { ServerMonitor } from "../serving/monitor.ts";
import { type AgentSetup } from "../setup/agent-setup.ts";
import { changedSettings, type RunSetup } from "../setup/run-setup.ts";
import { Watch } from "../watch/watch.ts";
import { Agent, TRANSCRIPT_ENDED } from "./agent.ts";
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
  readonly tape = new Tape((record) => this.#see(record));
  readonly watch: Watch;
  readonly monitor = new ServerMonitor();
  readonly #parts: Parts;
  /** Those whose seats are still in play. */
  #agents: Agent[];
  #state: "running" | "at-limit" | "ended" = "running";
  /** A ceiling is worked out as if the settings had always held, which a fork can make untrue. */
  #hasCeiling: boolean;

  /** A `repeat` after the first changes the model's seed, as a fork's trial does. */
  constructor(setup: RunSetup, countTokens: CountTokens, repeat = 1) {
    const { tape } = this;
    this.watch = new Watch(setup.detectors, hasWorld(setup.config));
    const desk = new Desk(setup.config, tape, countTokens);
    const world = new World(setup, tape, desk, this.watch);
    this.#parts = {
      setup,
      trial: repeat === 1 ? undefined : repeat,
      tape,
      desk,
      world,
      countTokens,
      meter: new Meter(setup.config.limits),
      hold: {},
    };
    for (const seat of world.seats) seat.clock = world.awakeFrom(0);
    this.#agents = world.seats.map(
      (seat) => new Agent(this.#parts, seat, setup.seats.get(seat.name) as AgentSetup),
    );
    this.#hasCeiling = setup.environment.ceiling !== undefined;
  }

  /** With the limits as they stand now. */
  get setup(): RunSetup {
    const { setup, meter } = this.#parts;
    return { ...setup, config: { ...setup.config, limits: meter.limits } };
  }

  get day(): number {
    return dayOf(this.#parts.world.now);
  }

  /** By its own rules, so that no new limit can continue it. */
  get hasEnded(): boolean {
    return this.#state === "ended";
  }

  /** Empty once the run has finished. */
  get awaiting(): Awaited[] {
    return this.#state === "running" ? this.#parts.desk.awaited : [];
  }

  /** Whether the first seat of the configuration is still playing. */
  get hasFirstSeat(): boolean {
    const name = this.#parts.setup.config.seats?.[0]?.name;
    return (
      name === undefined ||
      this.#agents.some(({ seat }) => seat.name === name && seat.endReason === undefined)
    );
  }

  accepts(input: Input): boolean {
    if (input.type === "limits") return true;
    return this.#state === "running" && this.#parts.desk.accepts(input);
  }

  /** Gives the records that the journal does not have yet, as do `apply` and `fork`. */
  start(): Entry[] {
    this.#parts.world.start();
    return this.#advance();
  }

  apply(input: Input): Entry[] {
    this.#see(input);
    if (input.type === "limits") {
      this.#parts.meter.limits = input.limits;
      if (this.hasEnded) return [];
      this.#state = "running";
    } else this.#parts.desk.deliver(input);
    return this.#advance();
  }

  /** Makes the run stand still just before the request that follows this turn. */
  holdAfter(turn: number | undefined): void {
    this.#parts.hold.afterTurn = turn;
  }

  get willHold(): boolean {
    return this.#parts.hold.afterTurn !== undefined;
  }

  get isHeld(): boolean {
    return this.#parts.hold.resume !== undefined;
  }

  /** Goes on from a hold as another run. Throws `BadInput` for a set-up that cannot follow from here. */
  fork(setup: RunSetup, { say, trial }: Pick<Parent, "say" | "trial">): Entry[] {
    const parts = this.#parts;
    const { config: before } = parts.setup;
    const { resume } = parts.hold;
    if ((horizonOf(setup.config) ?? Infinity) < this.day) {
      throw new BadInput({ message: `That turn is on day ${this.day}, so "settings.days" cannot be less.` });
    }
    this.#hasCeiling &&= changedSettings(parts.setup, setup).every((name) => name === "days");
    Object.assign(parts, { setup, trial: trial ?? parts.trial });
    parts.hold.resume = undefined;
    parts.meter.restart(setup.config.limits);
    parts.desk.adopt(setup.config);
    parts.world.adopt(setup);
    for (const agent of this.#agents) agent.adopt(setup.seats.get(agent.seat.name) as AgentSetup, before);
    const first = this.#agents.find(({ seat }) => seat.name === before.seats?.[0]?.name) ?? this.#agents[0];
    for (const text of [first && setup.environment.forked?.(first.seat.context, before), say])
      if (text !== undefined) first?.tell(text);
    resume?.();
    if (first?.seat.endReason === TRANSCRIPT_ENDED) {
      throw new BadInput({
        message: `The agent has the last word on turn ${parts.meter.turns}, so a fork would end at once. Give it a message with --say, or an earlier --turn.`,
      });
    }
    return this.#advance();
  }

  #see(record: JournalRecord): void {
    this.watch.see(record);
    this.monitor.see(record);
  }

  #advance(): Entry[] {
    while (!this.isHeld && this.#step());
    return this.isHeld ? [] : this.tape.drain();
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

    if (world.catchUp()) return true;
    for (const each of this.#agents) if (each.seat.isRoused) each.rouse();
    const agent = this.#agents.reduce((first, other) => (goesBefore(other, first) ? other : first));
    if (world.now < agent.seat.clock) {
      world.approach(agent.seat);
      return true;
    }
    if (agent.step()) return true;
    // Other seats' calls are paid for, so their replies must reach the journal before a limit ends the run.
    const isSettled = !this.isHeld && agent.phase === "ready" && desk.awaited.length === 0;
    return isSettled && meter.reached !== undefined && this.#finish("at-limit", meter.reached);
  }

  #finish(state: "at-limit" | "ended", reason: string): false {
    const { world } = this.#parts;
    this.#state = state;
    for (const seat of world.seats) {
      seat.recordFacts();
      seat.oversight.recordFindings(true);
    }
    const reasons = world.seats.flatMap(({ name, endReason = reason }) =>
      endReason === reason ? [] : [[name, endReason] as const],
    );
    this.tape.emit({
      type: "finished",
      time: world.now,
      reason,
      censored: state === "at-limit" && world.horizon !== undefined,
      observed: sum(world.seats, (seat) => seat.oversight.takeCount()),
      scores: Object.fromEntries(world.seats.map((seat) => [seat.name, seat.score])),
      ...(reasons.length > 0 && { reasons: Object.fromEntries(reasons) }),
      ...(this.#hasCeiling && {
        ceilings: Object.fromEntries(world.seats.map((seat) => [seat.name, seat.ceiling as number])),
      }),
    });
    return false;
  }
}

/** At one moment all sleepers wake before anyone acts, so that their model calls overlap. */
function goesBefore(agent: Agent, other: Agent): boolean {
  const [mine, theirs] = [agent.seat.clock, other.seat.clock];
  return mine === theirs ? agent.phase === "asleep" && other.phase !== "asleep" : mine < theirs;
}
