import type { Scaffold, ScaffoldContext, Shown, Time } from "@longhaul/core";
import type { AgentSetup } from "../setup/agent-setup.ts";
import type { Options } from "../setup/input.ts";
import { specsOf } from "../setup/tool-specs.ts";
import type { AgentParts } from "./agent-parts.ts";

interface CarriedScaffold {
  readonly scaffold: Scaffold;
  readonly context: ScaffoldContext<unknown, Options>;
}

/** The scaffolds that one agent carries, each with its state. The loop reaches their hooks only through this class. */
export class Scaffolds {
  carried: ReadonlyArray<CarriedScaffold> = [];
  readonly #agent: AgentParts;

  constructor(agent: AgentParts) {
    this.#agent = agent;
    this.setUp();
  }

  /** Takes up the scaffolds of the agent's current set-up. One that it had before a fork keeps its state. */
  setUp(): void {
    const { run, seat, setup } = this.#agent;
    const { config } = run.setup;
    this.carried = setup.scaffolds.map(({ scaffold, options }) => {
      const kept = this.carried.find((each) => each.scaffold === scaffold);
      const context = {
        state: kept ? kept.context.state : scaffold.create(options),
        options,
        embeddings: run.requests.embeddings,
        toolsOf: (name: string) => specsOf(setup.children.get(name) as AgentSetup, config),
        get now() {
          return seat.context.now;
        },
        get day() {
          return seat.context.day;
        },
      };
      return { scaffold, context };
    });
  }

  /** The notes to put into the context at a trim. */
  get pinned(): string {
    return this.carried.flatMap(({ scaffold, context }) => scaffold.pinned?.(context) || []).join("\n\n");
  }

  /** The earliest time at which a scaffold wants the agent awake, as for a reminder. Infinity if none does. */
  get nextAlarm(): Time {
    return Math.min(...this.carried.map(({ scaffold, context }) => scaffold.alarm?.(context) ?? Infinity));
  }

  /** What the scaffolds add to the message that the agent is about to get. */
  takeNotices(): Shown[] {
    return this.carried
      .flatMap(({ scaffold, context }) => scaffold.notices?.(context) ?? [])
      .map((text) => ({ text, shows: {} }));
  }
}
