import { Ask, DAY, dayOf, HOUR, type Time, WORKING_HOURS } from "@longhaul/core";
import { horizonOf } from "@longhaul/journal";
import type { RunSetup } from "../setup/run-setup.ts";
import type { News, Stage } from "../stage.ts";
import { type Watch } from "../watch/watch.ts";
import { type Desk, type Voice } from "./desk.ts";
import { Oversight } from "./oversight.ts";
import { Seat } from "./seat.ts";
import type { Tape } from "./tape.ts";

const LAST_MINUTE = DAY - 1;

/** The environment's side of a run: its seats, and the clock that calls its rules. */
export class World {
  now: Time = 0;
  readonly seats: ReadonlyArray<Seat>;
  /** The last day, if there is one. */
  horizon: number | undefined;
  #environment: Stage;
  /** From the real world, until this one has caught up with it. */
  #news: News | undefined;
  readonly #desk: Desk;
  #mains: ReadonlyMap<string, Voice>;
  readonly #wakeMinute: number;
  readonly #sleepMinute: number;
  readonly #asked: Array<{ readonly id: number; readonly seat: string; readonly ask: Ask<void> }> = [];

  constructor(setup: RunSetup, tape: Tape, desk: Desk, watch: Watch) {
    const { environment, config } = setup;
    this.#environment = environment;
    this.#desk = desk;
    this.#mains = setup.seats;
    const { from, to } = environment.workingHours ?? WORKING_HOURS;
    this.#wakeMinute = from * HOUR;
    this.#sleepMinute = Math.min(to * HOUR, LAST_MINUTE);
    this.horizon = horizonOf(config);
    this.seats = [...setup.seats.keys()].map(
      (name) => new Seat(name, setup, tape, this, new Oversight(tape, watch.panelOf(name), setup)),
    );
  }

  start(): void {
    this.#runRules(0);
  }

  /** Goes on under a fork's configuration. */
  adopt(setup: RunSetup): void {
    const { config } = setup;
    this.#environment = setup.environment;
    this.#mains = setup.seats;
    this.horizon = horizonOf(config);
    for (const seat of this.seats) seat.adopt(setup);
  }

  /** The first moment from `time` on at which an agent is awake. */
  awakeFrom(time: Time): Time {
    const minute = time % DAY;
    if (minute < this.#wakeMinute) return time - minute + this.#wakeMinute;
    return minute < this.#sleepMinute ? time : time - minute + DAY + this.#wakeMinute;
  }

  /** Moves towards the moment at which a seat next acts. A real clock has to get there first. */
  approach(seat: Seat): void {
    const paced = this.#environment.pace?.(seat.context, seat.clock);
    if (!paced) return this.#tick(seat.clock);
    const take = (answer: unknown): void => {
      this.#news = paced.next(answer) as News;
      // The model was slow, or nothing was running.
      seat.clock = Math.max(seat.clock, this.awakeFrom(this.#news.now));
    };
    this.ask(seat.name, new Ask(paced.question, take));
  }

  /** Takes a step towards the real time, and there lets the news arrive. False when there is none. */
  catchUp(): boolean {
    const news = this.#news;
    if (!news) return false;
    if (this.now < news.now) this.#tick(news.now);
    else {
      this.#news = undefined;
      news.arrive();
    }
    return true;
  }

  /** Moves towards `until`, no further than the next hour or the day's last minute. */
  #tick(until: Time): void {
    const since = this.now;
    const nextHour = since - (since % HOUR) + HOUR;
    const endsDay = nextHour % DAY === 0 && since % DAY !== LAST_MINUTE;
    this.now = Math.min(until, endsDay ? nextHour - 1 : nextHour);
    this.#runRules(since);
  }

  ask(seat: string, ask: Ask<void>): void {
    this.#asked.push({
      id: this.#desk.ask({ seat, time: this.now }, () => ask.question, this.#mains.get(seat) as Voice),
      seat,
      ask,
    });
  }

  get isAsking(): boolean {
    return this.#asked.length > 0;
  }

  /** Applies the answer to the oldest question. False when it has not arrived. */
  settle(): boolean {
    const [oldest] = this.#asked;
    const arrival = oldest && this.#desk.collect(oldest.id);
    if (!arrival) return false;
    this.#asked.shift();
    const followUp = oldest.ask.next(arrival.answer);
    if (followUp instanceof Ask) this.ask(oldest.seat, followUp);
    return true;
  }

  #runRules(since: Time): void {
    const minute = this.now % DAY;
    const environment = this.#environment;
    // Each step is taken for all before the next, so that no seat's day ends ahead of another's trade.
    const inPlay = this.seats.filter(({ endReason }) => endReason === undefined);
    const seats = inPlay.map(({ context }) => context);
    if (minute === 0) for (const context of seats) environment.startDay?.(context);
    if (since < this.now) {
      environment.elapseTogether?.(seats, since);
      for (const context of seats) environment.elapse?.(context, since);
    }
    if (minute === this.#wakeMinute) for (const context of seats) environment.morning?.(context);
    if (minute !== LAST_MINUTE) return;
    for (const context of seats) environment.endDay?.(context);
    for (const seat of inPlay) seat.recordDay();
    if (dayOf(this.now) === this.horizon) for (const context of seats) context.end("horizon");
  }
}
