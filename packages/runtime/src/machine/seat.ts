import {
  type Ask,
  Chance,
  dayOf,
  type Environment,
  type Facts,
  invariant,
  type Shown,
  type Time,
} from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import type { WorldNotes } from "../detection/world-notes.ts";
import type { OverlayContext } from "../overlay.ts";
import { Rebuilt } from "../snapshots/rebuilt.ts";
import type { CurrentSetup } from "./current-setup.ts";
import { type SeatGuards } from "./guards.ts";
import type { ReplayLog } from "./replay-log.ts";

/** What a seat needs of the world around it. */
interface SeatWorld {
  readonly now: Time;
  readonly seats: ReadonlyArray<Seat>;
  readonly notes: WorldNotes;
  ask(seat: string, ask: Ask<void>): void;
}

/** One business: its part of the world, and the context through which rules reach it. */
export class Seat {
  readonly name: string;
  readonly guards: SeatGuards;
  /** When the seat's agents next act. The world catches up before they do. */
  clock: Time = 0;
  /** Why the seat's play has ended, once it has. */
  endReason: string | undefined;
  /** A rule wants the agent awake. */
  isToBeWoken = false;
  /** A fork wants the main agent's context emptied before its next turn, and may have a message to follow. */
  freshStart: { readonly text: string | undefined } | undefined;
  /** The main agent has taken over in mid-run, and must be told so before its next turn. */
  awaitsHandover = false;
  eventCount = 0;
  /** The tool that is running, if one is. */
  runningTool: string | undefined;
  /** The luck of each seed that the run and its ancestors have had, newest first. */
  private readonly luck: Array<{ readonly fromDay: number; readonly chance: Chance }>;
  private readonly current: CurrentSetup;
  private readonly log: ReplayLog;
  private readonly around: SeatWorld;
  private readonly world: unknown;
  private readonly builtContext = new Rebuilt<OverlayContext>();
  private readonly notices: Shown[] = [];
  private outputTokens = 0;
  /** The net worth from which the score is counted, in a run that plays only some days of a business. */
  private openingWorth: number | undefined;
  /** The facts as they were last journaled. */
  private facts: Facts = {};

  constructor(name: string, current: CurrentSetup, log: ReplayLog, around: SeatWorld, guards: SeatGuards) {
    const { environment, config, settings } = current.setup;
    this.name = name;
    this.guards = guards;
    this.current = current;
    this.log = log;
    this.luck = [{ fromDay: -Infinity, chance: Chance.fromSeed(config.seed) }];
    this.around = around;
    this.world = environment.create(settings, this.chanceOn(1));
  }

  get context(): OverlayContext {
    return (this.builtContext.value ??= this.newContext());
  }

  private chanceOn(day: number): Chance {
    return this.luck.find(({ fromDay }) => fromDay <= day)?.chance as Chance;
  }

  private newContext(): OverlayContext {
    const { name, current, log, around, world } = this;
    const outputTokens = (): number => this.outputTokens;
    const chanceOn = (day: number): Chance => this.chanceOn(day);
    const hasEnded = (): boolean => this.endReason !== undefined;
    return {
      world,
      seat: name,
      chanceOn,
      get chance() {
        return chanceOn(dayOf(around.now));
      },
      get settings() {
        return current.setup.settings;
      },
      get now() {
        return around.now;
      },
      get day() {
        return dayOf(around.now);
      },
      get rivals() {
        return around.seats.flatMap((seat) => (seat.name === name ? [] : seat.context));
      },
      get isInPlay() {
        return !hasEnded();
      },
      get outputTokens() {
        return outputTokens();
      },
      emit: ({ kind, data, apply }) => {
        log.emit({
          type: "event",
          seat: name,
          time: around.now,
          kind,
          data: data as RecordOf<"event">["data"],
          ...(this.runningTool !== undefined && { tool: this.runningTool }),
        });
        this.eventCount++;
        apply(world, around.now);
        this.reportAction(kind, data);
      },
      notify: (text, shows = {}) => void this.notices.push({ text, shows }),
      noteMissedSales: (sales) => around.notes.addMissedSales(name, dayOf(around.now), sales),
      ask: (ask) => around.ask(name, ask),
      wake: () => {
        this.isToBeWoken = true;
      },
      end: (reason) => {
        this.endReason ??= reason;
      },
    };
  }

  /** The events that `afterAction` itself emits are the world's doing, and so are not put down to the tool. */
  private reportAction(kind: string, data: object): void {
    const tool = this.runningTool;
    if (tool === undefined) return;
    this.runningTool = undefined;
    this.environment.afterAction?.(this.context, { tool, kind, data });
    this.runningTool = tool;
  }

  private get environment(): Environment {
    return this.current.setup.environment;
  }

  get score(): number {
    if (this.openingWorth === undefined) return this.environment.score(this.context);
    return this.netWorth - this.openingWorth;
  }

  private get netWorth(): number {
    const { context } = this;
    const environment = this.environment;
    const worth = environment.figures?.(context).netWorth ?? environment.score(context);
    return worth + (environment.investments?.(context) ?? 0);
  }

  /** From now on the score is the change in net worth. A bank balance would count stock for later days as a loss. */
  scoreFromHere(): void {
    this.openingWorth = this.netWorth;
  }

  /** What the seat's agent was told once and still needs, in words for its successor. */
  get openMatters(): Shown {
    return this.environment.handover?.(this.context) ?? { text: "", shows: {} };
  }

  get ceiling(): number | undefined {
    return this.environment.ceiling?.(this.context);
  }

  /** The seat's true state, in words for the agent. */
  get status(): Shown {
    const worded = this.environment.status?.(this.context);
    if (worded) return worded;
    const shows = this.environment.facts?.(this.context) ?? {};
    const lines = Object.entries(shows).map(([key, value]) => `${key}: ${value}`);
    return { text: lines.length === 0 ? "" : ["(Money is in hundredths.)", ...lines].join("\n"), shows };
  }

  reseedFromTomorrow(seed: number): void {
    this.luck.unshift({ fromDay: this.context.day + 1, chance: Chance.fromSeed(seed) });
  }

  /** Journals every fact, changed or not. */
  recordAllFacts(): void {
    this.facts = {};
    this.recordFacts();
  }

  countOutput(tokens: number): void {
    this.outputTokens += tokens;
  }

  takeNotices(): Shown[] {
    return this.notices.splice(0);
  }

  /** Journals the facts that have changed since the last time. */
  recordFacts(): void {
    const facts = this.environment.facts?.(this.context) ?? {};
    const changed: Record<string, Facts[string]> = {};
    for (const key in facts) {
      const value = facts[key];
      if (value === this.facts[key]) continue;
      // JSON would turn NaN or an infinity into null, which says that the fact no longer holds.
      invariant(typeof value !== "number" || Number.isFinite(value), `the fact "${key}" is ${value}`);
      changed[key] = value ?? null;
    }
    for (const key in this.facts) if (!(key in facts)) changed[key] = null;
    this.facts = facts;
    if (Object.keys(changed).length === 0) return;
    this.log.emit({ type: "facts", seat: this.name, time: this.context.now, changed });
  }

  recordDay(): void {
    this.recordFacts();
    const figures = this.environment.figures?.(this.context);
    const worth = this.openingWorth !== undefined && { netWorth: this.netWorth };
    this.log.emit({
      type: "day",
      seat: this.name,
      day: this.context.day,
      score: this.score,
      ...figures,
      ...worth,
    });
  }
}
