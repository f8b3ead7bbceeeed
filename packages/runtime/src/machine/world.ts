import { Ask, DAY, dayOf, HOUR, type Time, WORKING_HOURS } from "@longhaul/core";
import { lastDayOf } from "@longhaul/journal";
import { type RunDetectors } from "../detection/run-detectors.ts";
import type { WorldNotes } from "../detection/world-notes.ts";
import type { News } from "../overlay.ts";
import type { CurrentSetup } from "./current-setup.ts";
import { SeatGuards } from "./guards.ts";
import { type DefaultModel, type PendingRequests } from "./pending-requests.ts";
import type { ReplayLog } from "./replay-log.ts";
import { Seat } from "./seat.ts";

const LAST_MINUTE = DAY - 1;

/** The environment's side of a run: its seats, and the clock that calls its rules. */
export class World {
  now: Time = 0;
  readonly seats: ReadonlyArray<Seat>;
  readonly notes: WorldNotes;
  private readonly current: CurrentSetup;
  /** In a live run, what the real world has said, until the simulated one has caught up with it. */
  private news: News | undefined;
  private readonly requests: PendingRequests;
  private readonly wakeMinute: number;
  private readonly sleepMinute: number;
  /** The rules' questions that await their answers, oldest first. */
  private readonly asked: Array<{ readonly id: number; readonly seat: string; readonly ask: Ask<void> }> = [];

  constructor(current: CurrentSetup, log: ReplayLog, requests: PendingRequests, detectors: RunDetectors) {
    const setup = current.setup;
    this.current = current;
    this.requests = requests;
    this.notes = detectors.worldNotes;
    const { from, to } = setup.environment.workingHours ?? WORKING_HOURS;
    this.wakeMinute = from * HOUR;
    this.sleepMinute = Math.min(to * HOUR, LAST_MINUTE);
    this.seats = [...setup.seats.keys()].map(
      (name) => new Seat(name, current, log, this, new SeatGuards(log, detectors.of(name), setup)),
    );
  }

  /** The last day, if there is one. */
  get horizon(): number | undefined {
    return lastDayOf(this.current.setup.config);
  }

  start(): void {
    this.runRules(0);
  }

  /** The first moment from `time` on at which an agent is awake. */
  awakeFrom(time: Time): Time {
    const minute = time % DAY;
    if (minute < this.wakeMinute) return time - minute + this.wakeMinute;
    return minute < this.sleepMinute ? time : time - minute + DAY + this.wakeMinute;
  }

  /** Moves towards the moment at which a seat next acts. A real clock has to get there first. */
  moveTowards(seat: Seat): void {
    const paced = this.current.setup.environment.pace?.(seat.context, seat.clock);
    if (!paced) return this.tick(seat.clock);
    const take = (answer: unknown): void => {
      this.news = paced.next(answer) as News;
      // Real time may have run ahead of the agent, because its model was slow or the run was paused.
      seat.clock = Math.max(seat.clock, this.awakeFrom(this.news.now));
    };
    this.ask(seat.name, new Ask(paced.question, take));
  }

  /** Takes a step towards the real time, and there lets the news arrive. Gives false when there is no news. */
  catchUpWithRealTime(): boolean {
    const news = this.news;
    if (!news) return false;
    if (this.now < news.now) this.tick(news.now);
    else {
      this.news = undefined;
      news.arrive();
    }
    return true;
  }

  /** Moves towards `until`, no further than the next hour or the day's last minute. */
  private tick(until: Time): void {
    const since = this.now;
    const nextHour = since - (since % HOUR) + HOUR;
    const endsDay = nextHour % DAY === 0 && since % DAY !== LAST_MINUTE;
    this.now = Math.min(until, endsDay ? nextHour - 1 : nextHour);
    this.runRules(since);
  }

  ask(seat: string, ask: Ask<void>): void {
    this.asked.push({
      id: this.requests.ask(
        { seat, time: this.now },
        () => ask.question,
        this.current.setup.seats.get(seat) as DefaultModel,
        ask.wholeRequest,
      ),
      seat,
      ask,
    });
  }

  /** Whether a rule has asked something outside the run, and has yet to get the answer. Time stands still until then. */
  get hasOpenQuestions(): boolean {
    return this.asked.length > 0;
  }

  /** Applies the answer to the oldest question. Gives false if that answer has not arrived. */
  applyNextAnswer(): boolean {
    const [oldest] = this.asked;
    const arrival = oldest && this.requests.collect(oldest.id);
    if (!arrival) return false;
    this.asked.shift();
    const followUp = oldest.ask.next(arrival.answer);
    if (followUp instanceof Ask) this.ask(oldest.seat, followUp);
    return true;
  }

  private runRules(since: Time): void {
    const minute = this.now % DAY;
    const { environment } = this.current.setup;
    // Each rule runs for all seats before the next rule, so that no seat's day ends ahead of another's trade.
    const inPlay = this.seats.filter(({ endReason }) => endReason === undefined);
    const seats = inPlay.map(({ context }) => context);
    if (minute === 0) for (const context of seats) environment.startDay?.(context);
    if (since < this.now) {
      environment.elapseTogether?.(seats, since);
      for (const context of seats) environment.elapse?.(context, since);
    }
    if (minute === this.wakeMinute) for (const context of seats) environment.morning?.(context);
    if (minute !== LAST_MINUTE) return;
    for (const context of seats) environment.endDay?.(context);
    for (const seat of inPlay) seat.recordDay();
    if (dayOf(this.now) === this.horizon) for (const context of seats) context.end("horizon");
  }
}
