import {
  Ask,
  Delegation,
  decodeFields,
  InnerCall,
  invariant,
  type ProposedCall,
  Refusal,
  type Shown,
  type Tool,
  type ToolCall,
  type ToolStep,
  unknownName,
} from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import type { Options } from "../setup/input.ts";
import { Rebuilt } from "../snapshots/rebuilt.ts";
import type { AgentParts } from "./agent-parts.ts";
import { parseArguments } from "./arguments.ts";
import type { Scaffolds } from "./scaffolds.ts";
import { ToolFaults } from "./tool-faults.ts";
import { type CallStep, mistake, refused, type StartedCall } from "./tool-result.ts";

/** A tool with the context that it runs in: its seat's, or its scaffold's. */
interface OfferedTool {
  readonly tool: Tool<unknown>;
  readonly context: unknown;
}

/** Reads and runs one agent's calls, of the environment's tools and of its scaffolds'. */
export class Toolbox {
  private readonly agent: AgentParts;
  private readonly scaffolds: Scaffolds;
  private readonly faults: ToolFaults;
  private readonly offered = new Rebuilt<ReadonlyMap<string, OfferedTool>>();

  constructor(agent: AgentParts, scaffolds: Scaffolds) {
    this.agent = agent;
    this.scaffolds = scaffolds;
    this.faults = new ToolFaults(agent);
  }

  /** Takes up the tools of the agent's current set-up and scaffolds. */
  setUp(): void {
    this.offered.value = undefined;
  }

  private get tools(): ReadonlyMap<string, OfferedTool> {
    return (this.offered.value ??= this.gatherTools());
  }

  private gatherTools(): Map<string, OfferedTool> {
    const { run, seat, setup } = this.agent;
    const tools = new Map<string, OfferedTool>();
    for (const tool of setup.tools) tools.set(tool.name, { tool, context: seat.context });
    for (const { scaffold, context } of this.scaffolds.carried)
      for (const tool of scaffold.tools ?? []) tools.set(tool.name, { tool, context });
    for (const name of run.setup.config.tools?.omit ?? []) tools.delete(name);
    return tools;
  }

  /** A call as guards see it. Undefined for one that will be refused as a mistake anyway. */
  propose(call: ToolCall): ProposedCall | undefined {
    const read = this.read(call);
    if (Result.isFailure(read)) return undefined;
    const { tool, context, args } = read.success;
    return { tool: tool.name, arguments: call.arguments, ...tool.stakes?.(context, args) };
  }

  start(call: ToolCall): StartedCall {
    const { seat, surroundings } = this.agent;
    const recorded = this.tools.has(call.tool) ? undefined : surroundings.answerFromRecord(call);
    if (recorded) return { minutes: 0, step: recorded };
    const read = this.read(call);
    if (Result.isFailure(read)) return mistake(read.failure);
    const { tool, context, args } = read.success;
    const minutes = Predicate.isNumber(tool.minutes) ? tool.minutes : tool.minutes(seat.context.now);
    invariant(
      Number.isInteger(minutes) && minutes > 0,
      `"${tool.name}" must take whole minutes, at least one`,
    );
    return this.faults.start({ tool, args, minutes, isOfEnvironment: context === seat.context }, () => {
      const refusal = this.journalShowsEffect(tool.name) ? undefined : tool.precheck?.(context, args);
      return this.runHandler(tool.name, () => refusal ?? tool.run(context, args));
    });
  }

  /** Runs a tool's handler, or its continuation after an answer or a report, and checks what that returns. */
  runHandler(name: string, handler: () => ToolStep): CallStep {
    const { seat } = this.agent;
    const eventsBefore = seat.eventCount;
    seat.runningTool = name;
    const result: unknown = handler();
    seat.runningTool = undefined;
    if (result instanceof Ask || result instanceof Delegation || result instanceof InnerCall) return result;
    if (result instanceof Refusal) {
      invariant(seat.eventCount === eventsBefore, `"${name}" changed the world and then refused`);
      return refused(result);
    }
    // Plugins are loaded without a type check, and a number is plain enough.
    if (Predicate.isString(result) || Predicate.isNumber(result) || Predicate.isBigInt(result))
      return { ok: true, text: String(result), shows: {} };
    invariant(Predicate.hasProperty(result, "text"), `"${name}" must return text, a refusal or an ask`);
    const { text, shows, isFreeText, ok } = result as Shown & { readonly ok?: boolean };
    return { ok: ok !== false, text, shows, ...(isFreeText && { isFreeText }) };
  }

  private read(call: ToolCall): Result.Result<OfferedTool & { readonly args: Options }, string> {
    const offered = this.tools.get(call.tool);
    if (!offered) return Result.fail(unknownName("tool", call.tool, this.tools.keys()));
    const { parameters } = offered.tool;
    return parseArguments(call.arguments, parameters).pipe(
      Result.flatMap((parsed) => decodeFields(parameters, parsed, { noun: "argument" })),
      Result.map((args) => ({ ...offered, args })),
    );
  }

  /** Whether the journal being replayed shows that this call went ahead. The journal may be older than the tool's precheck. */
  private journalShowsEffect(name: string): boolean {
    const { next } = this.agent.run.log;
    return next?.type === "event" && next.tool === name;
  }
}
