import { Chance, type HistoryEntry, type Scaffold, type ScaffoldContext } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import type { AgentSetup, ScaffoldSetup } from "../setup/agent-setup.ts";
import type { Options } from "../setup/input.ts";
import { specsOf } from "../setup/tool-specs.ts";
import { Rebuilt } from "../snapshots/rebuilt.ts";
import type { AgentParts } from "./agent-parts.ts";

/** What scaffolds may read of their agent's conversation. */
interface ConversationView {
  readonly history: { readonly entries: ReadonlyArray<HistoryEntry> };
  readonly memory: { readonly limit: number };
  readonly profile: Pick<RecordOf<"agent">, "briefing" | "tools">;
}

export type Carrier = AgentParts & { readonly conversation: ConversationView };

/** One scaffold of one agent, with its state and the context that its tools and hooks are given. */
export class CarriedScaffold {
  readonly scaffold: Scaffold;
  private readonly agent: Carrier;
  private readonly options: Options;
  private readonly state: unknown;
  private readonly builtContext = new Rebuilt<ScaffoldContext<unknown, Options>>();

  constructor(agent: Carrier, { scaffold, options }: ScaffoldSetup, state: unknown) {
    this.scaffold = scaffold;
    this.agent = agent;
    this.options = options;
    this.state = state;
  }

  get context(): ScaffoldContext<unknown, Options> {
    return (this.builtContext.value ??= this.newContext());
  }

  private newContext(): ScaffoldContext<unknown, Options> {
    const { agent, scaffold, options, state } = this;
    const { run, seat, setup } = agent;
    const { config, environment } = run.setup;
    return {
      state,
      options,
      embeddings: run.requests.embeddings,
      waitTool: environment.waitTool,
      currency: environment.currency ?? "USD",
      chance: Chance.fromSeed("scaffold", scaffold.name, config.seed, seat.name),
      toolsOf: (name: string) => specsOf(setup.children.get(name) as AgentSetup, config),
      get now() {
        return seat.context.now;
      },
      get day() {
        return seat.context.day;
      },
      get history() {
        return agent.conversation.history.entries;
      },
      get window() {
        return agent.conversation.memory.limit;
      },
      get briefing() {
        return agent.conversation.profile.briefing;
      },
      get toolNames() {
        return agent.conversation.profile.tools.map(({ name }) => name);
      },
    };
  }
}
