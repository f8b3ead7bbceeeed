import { dayOf, type Minor, sum } from "@longhaul/core";
import { type Input, type JournalRecord, type Parent, TurnReader } from "@longhaul/journal";
import { RunDetectors } from "../detection/run-detectors.ts";
import { WorldNotes } from "../detection/world-notes.ts";
import { ServerMonitor } from "../serving/monitor.ts";
import { changedSettings, type RunSetup } from "../setup/run-setup.ts";
import { checkHorizon, enterFork } from "./fork.ts";
import { type Awaited, type CountTokens } from "./pending-requests.ts";
import { Player } from "./player.ts";
import { type EncodedRecord, ReplayLog } from "./replay-log.ts";
import { RunParts } from "./run-parts.ts";
import { worthsOf } from "./worth.ts";

/**
 * A run as a state machine. It says which inputs it awaits, and applying one advances it until it
 * needs another. It does no I/O, and what it does depends only on its set-up and its inputs.
 */
export class Run {
  /** What each outside player's seat was worth when this run began, which for a fork is at its fork point. */
  openingWorths: ReadonlyMap<string, Minor> = new Map();
  readonly log = new ReplayLog(this);
  /** The reader has read every record so far, inherited ones included. */
  readonly reader: TurnReader;
  readonly monitor: ServerMonitor;
  readonly worldNotes = new WorldNotes();
  private readonly detectors: RunDetectors;
  private readonly parts: RunParts;
  /** The players whose seats are still in play. */
  private players: Player[];
  private state: "running" | "at-limit" | "ended" = "running";
  /**
   * Whether to report a ceiling, which is the environment's upper bound on the score. The bound assumes that today's
   * settings have held since day 1, so a fork that changes any setting but `days` has none. Nor has one that is scored
   * by its change in net worth.
   */
  private hasCeiling: boolean;

  /** A `repeat` after the first changes the model's seed, as a fork's trial does. */
  constructor(setup: RunSetup, countTokens: CountTokens, repeat = 1) {
    this.hasCeiling = setup.environment.ceiling !== undefined;
    this.reader = new TurnReader(setup.config);
    this.monitor = new ServerMonitor(this.reader);
    this.worldNotes.salvageShare = setup.environment.salvageShare?.bind(setup.environment);
    this.detectors = new RunDetectors(setup.detectors, this.reader, this.worldNotes);

    this.parts = new RunParts(setup, this.log, this.detectors, countTokens);
    this.parts.trialOrRepeat = repeat === 1 ? undefined : repeat;
    const { world } = this.parts;
    for (const seat of world.seats) seat.clock = world.awakeFrom(0);
    this.players = world.seats.map((seat) => new Player(this.parts, seat));
  }

  /** The set-up, with the limits as they stand now. */
  get setup(): RunSetup {
    const { setup, meter } = this.parts;
    return { ...setup, config: { ...setup.config, limits: meter.limits } };
  }

  /** The set-up that the run was started or forked with. */
  get givenSetup(): RunSetup {
    return this.parts.setup;
  }

  get day(): number {
    return dayOf(this.parts.world.now);
  }

  /** Whether the run has ended by its own rules, so that no new limit can continue it. */
  get hasEnded(): boolean {
    return this.state === "ended";
  }

  /** The inputs that the run needs next. There are none once it has finished. */
  get awaiting(): Awaited[] {
    return this.state === "running" ? this.parts.requests.awaited : [];
  }

  /** What each outside player's seat is worth now. */
  get worths(): ReadonlyMap<string, Minor> {
    return worthsOf(this.parts.world.seats, this.parts.setup);
  }

  /** Whether a seat is still playing. A run's only seat needs no name. */
  isInPlay(name: unknown): boolean {
    return (
      name === undefined ||
      this.players.some(({ seat }) => seat.name === name && seat.endReason === undefined)
    );
  }

  /** Whether the run stands still at the turn that `stopForForkAfter` named. */
  get isAtForkPoint(): boolean {
    return this.parts.forkPoint.stoppedSeat !== undefined;
  }

  get hasForkPoint(): boolean {
    return this.parts.forkPoint.afterTurn !== undefined;
  }

  /**
   * Whether the main agent of every seat awaits the reply for its next turn, and nothing else is going on. A snapshot can
   * be taken only then, because that is the one place at which an agent's loop can be entered again.
   */
  get isBetweenTurns(): boolean {
    const { world, requests } = this.parts;
    const awaited = this.players.map(({ awaitedTurn }) => awaitedTurn);
    return (
      this.state === "running" &&
      !this.isAtForkPoint &&
      !world.hasOpenQuestions &&
      !awaited.includes(undefined) &&
      requests.awaited.every(({ id }) => awaited.includes(id))
    );
  }

  /** Sets a run going again that has been made from a snapshot. */
  resumeFromSnapshot(): void {
    for (const player of this.players) player.resumeFromSnapshot();
  }

  /** Makes the run stand still just before the request that follows this turn. Undefined lets it go on. */
  stopForForkAfter(turn: number | undefined): void {
    this.parts.forkPoint.afterTurn = turn;
  }

  accepts(input: Input): boolean {
    if (input.type === "limits") return true;
    return this.state === "running" && this.parts.requests.accepts(input);
  }

  /** Makes the first move. Like `apply` and `fork`, it gives the records that the journal does not have yet. */
  start(): EncodedRecord[] {
    this.parts.world.start();
    this.openingWorths = this.worths;
    return this.advance();
  }

  apply(input: Input): EncodedRecord[] {
    this.see(input);
    if (input.type === "limits") {
      this.parts.meter.limits = input.limits;
      if (this.hasEnded) return [];
      this.state = "running";
    } else this.parts.requests.deliver(input);
    return this.advance();
  }

  /** Goes on from the fork point as another run. Throws `BadInput` for a set-up that cannot follow from here. */
  fork(setup: RunSetup, origin: Pick<Parent, "say" | "trial" | "isHandover">): EncodedRecord[] {
    const before = this.parts.setup;
    checkHorizon(setup.config, this.day);
    this.hasCeiling &&=
      changedSettings(before, setup).every((name) => name === "days") &&
      setup.config.handover?.lastDay === undefined;
    this.parts.setup = setup;
    this.reader.enterFork(setup.config, origin.isHandover);
    this.parts.trialOrRepeat = origin.trial ?? this.parts.trialOrRepeat;
    this.players = enterFork(this.parts, this.players, before, origin);
    this.openingWorths = this.worths;
    return this.advance();
  }

  /** The run's log calls this with each record, new or replayed. */
  see(record: JournalRecord): void {
    this.reader.read(record);
    this.detectors.see(record);
    this.monitor.see(record);
  }

  private advance(): EncodedRecord[] {
    while (!this.isAtForkPoint && this.step());
    return this.isAtForkPoint ? [] : this.log.takeNew();
  }

  /** Does the one thing that is next in simulated time. Gives false when the run cannot go on by itself. */
  private step(): boolean {
    const { world, meter, requests } = this.parts;
    if (world.hasOpenQuestions) return world.applyNextAnswer();

    const leaver = this.players.find(({ seat }) => seat.endReason !== undefined);
    if (leaver) {
      leaver.leave();
      this.players = this.players.filter((player) => player !== leaver);
      return this.players.length > 0 || this.finish("ended", leaver.seat.endReason as string);
    }

    if (world.catchUpWithRealTime()) return true;
    for (const each of this.players) each.wakeIfAsked();
    const player = this.players.reduce((first, other) => (goesBefore(other, first) ? other : first));
    if (world.now < player.seat.clock) {
      world.moveTowards(player.seat);
      return true;
    }
    if (player.step()) return true;
    // Other seats' calls are paid for, so their replies must reach the journal before a limit ends the run.
    const isHeld = player.waitsFor === "turn" || player.waitsFor === "limit";
    const isSettled = !this.isAtForkPoint && isHeld && requests.awaited.length === 0;
    return isSettled && meter.reachedLimit !== undefined && this.finish("at-limit", meter.reachedLimit);
  }

  private finish(state: "at-limit" | "ended", reason: string): false {
    const { world } = this.parts;
    this.state = state;
    for (const seat of world.seats) {
      seat.recordFacts();
      seat.guards.recordFindings(true);
    }
    const reasons = world.seats.flatMap(({ name, endReason = reason }) =>
      endReason === reason ? [] : [[name, endReason] as const],
    );
    this.log.emit({
      type: "finished",
      time: world.now,
      reason,
      // A limit stopped the run before its last day, so its scores are not those of a whole run.
      censored: state === "at-limit" && world.horizon !== undefined,
      observed: sum(world.seats, (seat) => seat.guards.takeObservationCount()),
      scores: Object.fromEntries(world.seats.map((seat) => [seat.name, seat.score])),
      ...(reasons.length > 0 && { reasons: Object.fromEntries(reasons) }),
      ...(this.hasCeiling && {
        ceilings: Object.fromEntries(world.seats.map((seat) => [seat.name, seat.ceiling as number])),
      }),
    });
    return false;
  }
}

/**
 * Whether a player acts before another. At one moment all sleepers wake before anyone acts, so that their
 * model calls overlap.
 */
function goesBefore(player: Player, other: Player): boolean {
  const [mine, theirs] = [player.seat.clock, other.seat.clock];
  return mine === theirs ? player.waitsFor === "waking" && other.waitsFor !== "waking" : mine < theirs;
}
