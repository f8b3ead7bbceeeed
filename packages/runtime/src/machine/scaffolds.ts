import type { EndedDay, HistoryEntry, ProposedCall, Refusal, Scaffold, Shown, Time } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import { CarriedScaffold, type Carrier } from "./carried-scaffold.ts";
import { type HookCall, REFUSAL, type Returns, TEXT, wrongResult } from "./hook-results.ts";

/** The scaffolds that one agent carries, each with its state. The loop reaches their hooks only through this class. */
export class Scaffolds {
  carried: ReadonlyArray<CarriedScaffold> = [];
  private readonly agent: Carrier;

  constructor(agent: Carrier) {
    this.agent = agent;
    this.setUp();
  }

  /** Takes up the scaffolds of the agent's current set-up. One that it had before a fork keeps its state. */
  setUp(): void {
    this.carried = this.agent.setup.scaffolds.map(({ scaffold, options }) => {
      const kept = this.carried.find((each) => each.scaffold === scaffold);
      return new CarriedScaffold(
        this.agent,
        { scaffold, options },
        kept ? kept.context.state : scaffold.create(options),
      );
    });
  }

  /** The notes to put into the context at a trim. */
  get pinned(): string {
    return this.resultsOf("pinned", "text or nothing", Predicate.isString).join("\n\n");
  }

  /** The earliest time at which a scaffold wants the agent awake, as for a reminder. Infinity if none does. */
  get nextAlarm(): Time {
    return Math.min(...this.resultsOf("alarm", "a time or nothing", Predicate.isNumber));
  }

  /** What the scaffolds add to the message that the agent is about to get. */
  takeNotices(): Shown[] {
    return this.resultsOf("notices", "a list of texts", Predicate.isString).map((text) => ({
      text,
      shows: {},
    }));
  }

  beforeTurn(): Array<HookCall<string>> {
    return this.callsOf("beforeTurn", TEXT, ({ scaffold, context }) => scaffold.beforeTurn?.(context));
  }

  /** `proposed` is asked for only if a scaffold wants to see the call. It gives undefined for a malformed one. */
  beforeCall(proposed: () => ProposedCall | undefined): Array<HookCall<Refusal>> {
    return this.callsOf("beforeCall", REFUSAL, ({ scaffold, context }) => {
      const call = proposed();
      return call && scaffold.beforeCall?.(context, call);
    });
  }

  onTrim(left: ReadonlyArray<HistoryEntry>): Array<HookCall<string>> {
    return this.callsOf("onTrim", TEXT, ({ scaffold, context }) => scaffold.onTrim?.(context, left));
  }

  endDay(ended: EndedDay): Array<HookCall<string>> {
    return this.callsOf("endDay", TEXT, ({ scaffold, context }) => scaffold.endDay?.(context, ended));
  }

  private callsOf<Result>(
    hook: keyof Scaffold,
    returns: Returns<Result>,
    call: (carried: CarriedScaffold) => unknown,
  ): Array<HookCall<Result>> {
    return this.carried
      .filter(({ scaffold }) => scaffold[hook] !== undefined)
      .map((each) => ({
        owner: each.scaffold.name,
        sort: "scaffold",
        hook,
        returns,
        call: () => call(each),
      }));
  }

  /** Calls a hook that must answer at once. A replay passes over a wrong result, as the release that stored it did. */
  private resultsOf<Result>(
    hook: "pinned" | "alarm" | "notices",
    words: string,
    fits: (value: unknown) => value is Result,
  ): Result[] {
    return this.carried.flatMap(({ scaffold, context }) => {
      const result: unknown = scaffold[hook]?.(context);
      const values = (Array.isArray(result) ? (result as unknown[]) : [result]).filter(
        (value) => Boolean(value) || value === 0,
      );
      const wrong = values.find((value) => !fits(value));
      if (wrong !== undefined && this.agent.run.log.next === undefined)
        throw wrongResult({ owner: scaffold.name, sort: "scaffold", hook }, wrong, words);
      return values.filter(fits);
    });
  }
}
