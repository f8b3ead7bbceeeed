import { refuse, TOOL_FAILED, type Tool } from "@longhaul/core";
import type { AgentParts } from "./agent-parts.ts";
import { type CallStep, type Outcome, refused, type StartedCall } from "./tool-result.ts";

const USUAL_SLOW_FACTOR = 3;

interface Attempt {
  readonly tool: Tool<unknown>;
  readonly args: unknown;
  readonly minutes: number;
  /** The environment's tools are unreliable by default, and scaffolds' tools are not. */
  readonly isOfEnvironment: boolean;
}

/** Injects the faults that the configuration's `tools` section asks for: calls that fail, are stale or are slow. */
export class ToolFaults {
  private readonly agent: AgentParts;
  /** Each tool's last look-up, which is what a stale call gets. */
  private readonly lastLookUps = new Map<string, { readonly args: string; readonly outcome: Outcome }>();

  constructor(agent: AgentParts) {
    this.agent = agent;
  }

  /** Starts a call with `runTool`, unless the call is to fail. Which faults it suffers depends only on the seed, the tool and the time. */
  start({ tool, args, minutes, isOfEnvironment }: Attempt, runTool: () => CallStep): StartedCall {
    const { run, seat } = this.agent;
    const { config, environment } = run.setup;
    const {
      failRate = 0,
      staleRate = 0,
      slowRate = 0,
      slowFactor = USUAL_SLOW_FACTOR,
      unreliable,
    } = config.tools ?? {};
    const isUnreliable =
      unreliable?.includes(tool.name) ?? (isOfEnvironment && tool.name !== environment.waitTool);
    const { chance, now } = seat.context;
    const suffers = (fault: string, rate: number): boolean =>
      rate > 0 && isUnreliable && chance.of("tool-fault", fault, tool.name, now).happens(rate);

    if (suffers("failed", failRate))
      return { minutes, step: { ...refused(refuse(TOOL_FAILED)), fault: "failed" } };

    const eventsBefore = seat.eventCount;
    let step = runTool();
    const isLookUp =
      seat.eventCount === eventsBefore && tool.kind !== "memory-write" && tool.kind !== "memory-delete";
    if (staleRate > 0 && isLookUp && "ok" in step && step.ok) {
      const last = this.lastLookUps.get(tool.name);
      if (last?.args === JSON.stringify(args) && suffers("stale", staleRate))
        step = { ...last.outcome, fault: "stale" };
      else this.lastLookUps.set(tool.name, { args: JSON.stringify(args), outcome: step });
    }
    return suffers("slow", slowRate)
      ? { minutes: Math.round(minutes * slowFactor), step, isSlow: true }
      : { minutes, step };
  }
}
