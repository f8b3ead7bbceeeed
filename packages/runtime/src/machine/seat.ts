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
import type { RecordOf, RunConfig } from "@longhaul/journal";
import { type RunSetup } from "../setup/run-setup.ts";
import type { StageContext } from "../stage.ts";
import { type Oversight } from "./oversight.ts";
import type { Tape } from "./tape.ts";

/** What a seat needs of the world around it. */
interface Surroundings {
  readonly now: Time;
  readonly seats: ReadonlyArray<Seat>;
  ask(seat: string, ask: Ask<void>): void;
}

/** One business: its part of the world, and the context through which rules reach it. */
export class Seat {
  readonly name: string;
  readonly context: StageContext;
  readonly oversight: Oversight;
  /** When its agents next act. The world catches up before they do. */
  clock: Time = 0;
  /** Why its play has ended. */
  endReason: string | undefined;
  /** A rule wants its agent awake. */
  isRoused = false;
  eventCount = 0;
  /** The tool that is running, if one is. */
  tool: string | undefined;
  /** What changes under a rule's context. */
  readonly #current: { settings: RunConfig["settings"]; outputTokens: number };
  /** One for each seed that the run and its ancestors have had, newest first. */
  readonly #luck: Array<{ readonly fromDay: number; readonly chance: Chance }>;
  #environment: Environment;
  readonly #tape: Tape;
  readonly #notices: Shown[] = [];
  #facts: Facts = {};

  constructor(
    name: string,
    { environment, config, settings }: RunSetup,
    tape: Tape,
    around: Surroundings,
    oversight: Oversight,
  ) {
    this.oversight = oversight;
    this.name = name;
    this.#environment = environment;
    this.#tape = tape;
    this.#luck = [{ fromDay: -Infinity, chance: Chance.fromSeed(config.seed) }];
    const current = { settings, outputTokens: 0 };
    this.#current = current;
    const chanceOn = (day: number): Chance =>
      this.#luck.find(({ fromDay }) => fromDay <= day)?.chance as Chance;
    const hasEnded = (): boolean => this.endReason !== undefined;
    const world = environment.create(settings, chanceOn(1));
    this.context = {
      world,
      seat: name,
      chanceOn,
      get chance() {
        return chanceOn(dayOf(around.now));
      },
      get settings() {
        return current.settings;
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
        return current.outputTokens;
      },
      emit: ({ kind, data, apply }) => {
        tape.emit({
          type: "event",
          seat: name,
          time: around.now,
          kind,
          data: data as RecordOf<"event">["data"],
          ...(this.tool !== undefined && { tool: this.tool }),
        });
        this.eventCount++;
        apply(world, around.now);
      },
      notify: (text, shows = {}) => void this.#notices.push({ text, shows }),
      ask: (ask) => around.ask(name, ask),
      wake: () => {
        this.isRoused = true;
      },
      end: (reason) => {
        this.endReason ??= reason;
      },
    };
  }

  get score(): number {
    return this.#environment.score(this.context);
  }

  get ceiling(): number | undefined {
    return this.#environment.ceiling?.(this.context);
  }

  /** The truth, as the agent can be told it. */
  get status(): Shown {
    const worded = this.#environment.status?.(this.context);
    if (worded) return worded;
    const shows = this.#environment.facts?.(this.context) ?? {};
    const lines = Object.entries(shows).map(([key, value]) => `${key}: ${value}`);
    return { text: lines.length === 0 ? "" : ["(Money is in hundredths.)", ...lines].join("\n"), shows };
  }

  /** Goes on in a fork. A new seed starts tomorrow, since today's weather has been announced. */
  adopt(setup: RunSetup): void {
    const { settings, config } = setup;
    const { seed } = config;
    this.#environment = setup.environment;
    this.oversight.adopt(setup);
    this.#current.settings = settings;
    this.#luck.unshift({ fromDay: this.context.day + 1, chance: Chance.fromSeed(seed) });
    // All of them again, so that the truth can be folded from the fork's own journal.
    this.#facts = {};
    this.recordFacts();
  }

  countOutput(tokens: number): void {
    this.#current.outputTokens += tokens;
  }

  takeNotices(): Shown[] {
    return this.#notices.splice(0);
  }

  /** Journals the facts that have changed since the last time. */
  recordFacts(): void {
    const facts = this.#environment.facts?.(this.context) ?? {};
    const changed: Record<string, Facts[string]> = {};
    for (const key in facts) {
      const value = facts[key];
      if (value === this.#facts[key]) continue;
      // JSON would make it null, which says that the fact no longer holds.
      invariant(typeof value !== "number" || Number.isFinite(value), `the fact "${key}" is ${value}`);
      changed[key] = value ?? null;
    }
    for (const key in this.#facts) if (!(key in facts)) changed[key] = null;
    this.#facts = facts;
    if (Object.keys(changed).length === 0) return;
    this.#tape.emit({ type: "facts", seat: this.name, time: this.context.now, changed });
  }

  recordDay(): void {
    this.recordFacts();
    const figures = this.#environment.figures?.(this.context);
    this.#tape.emit({ type: "day", seat: this.name, day: this.context.day, score: this.score, ...figures });
  }
}
