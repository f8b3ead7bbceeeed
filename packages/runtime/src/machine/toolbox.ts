import {
  Ask,
  Delegation,
  decodeFields,
  invariant,
  jsonSchemaOf,
  type ProposedCall,
  Refusal,
  refuse,
  type Scaffold,
  type ScaffoldContext,
  type Shown,
  type Time,
  TOOL_FAILED,
  type Tool,
  type ToolCall,
  type ToolResult,
  unknownName,
} from "@longhaul/core";
import type { RecordOf, RunConfig } from "@longhaul/journal";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import type { AgentSetup } from "../setup/agent-setup.ts";
import type { Options } from "../setup/input.ts";
import { parseArguments } from "./arguments.ts";
import type { Parts } from "./parts.ts";
import type { Seat } from "./seat.ts";

/** What a mistake costs: a call that names no tool or cannot be read, or a reply without a call. */
export const MISTAKE_MINUTES = 5;
const USUAL_SLOW_FACTOR = 3;

export interface Outcome extends Shown, Pick<RecordOf<"message">, "fault"> {
  readonly ok: boolean;
}

export type Step = Outcome | Ask<ToolResult> | Delegation;

export interface Progress {
  readonly minutes: number;
  readonly step: Step;
  readonly isSlow?: boolean;
}

interface Offered {
  readonly tool: Tool<unknown>;
  readonly context: unknown;
}

interface Carried {
  readonly scaffold: Scaffold;
  readonly context: ScaffoldContext<unknown, Options>;
}

export function specsOf(
  { tools, scaffolds }: AgentSetup,
  { tools: levers = {} }: RunConfig,
): RecordOf<"agent">["tools"] {
  const { omit = [], descriptions = {} } = levers;
  return [...tools, ...scaffolds.flatMap(({ scaffold }) => scaffold.tools)]
    .filter(({ name }) => !omit.includes(name))
    .map(({ name, description, parameters, kind }) => ({
      name,
      description: Object.hasOwn(descriptions, name) ? (descriptions[name] as string) : description,
      parameters: jsonSchemaOf(parameters),
      ...(kind && { kind }),
    }));
}

/** The tools and scaffolds of one agent, each with the context that it runs in. */
export class Toolbox {
  readonly #parts: Parts;
  readonly #seat: Seat;
  readonly #carried: Carried[];
  readonly #tools = new Map<string, Offered>();
  /** Each tool's last look-up, which is what a stale call gets. */
  readonly #lastLookUps: Map<string, { readonly args: string; readonly outcome: Outcome }>;

  /** In a fork, the scaffolds that an `earlier` toolbox had too keep their state. */
  constructor(parts: Parts, seat: Seat, agent: AgentSetup, earlier?: Toolbox) {
    this.#parts = parts;
    this.#seat = seat;
    this.#lastLookUps = earlier ? earlier.#lastLookUps : new Map<string, never>();
    const { config } = parts.setup;
    this.#carried = agent.scaffolds.map(({ scaffold, options }) => {
      const kept = earlier && earlier.#carried.find((each) => each.scaffold === scaffold);
      const context = {
        state: kept ? kept.context.state : scaffold.create(options),
        options,
        embeddings: parts.desk.embeddings,
        toolsOf: (name: string) => specsOf(agent.children.get(name) as AgentSetup, config),
        get now() {
          return seat.context.now;
        },
        get day() {
          return seat.context.day;
        },
      };
      return { scaffold, context };
    });
    for (const tool of agent.tools) this.#tools.set(tool.name, { tool, context: seat.context });
    for (const { scaffold, context } of this.#carried)
      for (const tool of scaffold.tools) this.#tools.set(tool.name, { tool, context });
    for (const name of config.tools?.omit ?? []) this.#tools.delete(name);
  }

  get pinned(): string {
    return this.#carried.flatMap(({ scaffold, context }) => scaffold.pinned?.(context) || []).join("\n\n");
  }

  get alarm(): Time {
    return Math.min(...this.#carried.map(({ scaffold, context }) => scaffold.alarm?.(context) ?? Infinity));
  }

  takeNotices(): Shown[] {
    return this.#carried
      .flatMap(({ scaffold, context }) => scaffold.notices?.(context) ?? [])
      .map((text) => ({ text, shows: {} }));
  }

  /** As guards see it. Undefined for a call that will be refused as a mistake anyway. */
  propose(call: ToolCall): ProposedCall | undefined {
    const read = this.#read(call);
    if (Result.isFailure(read)) return undefined;
    const { tool, context, args } = read.success;
    return { tool: tool.name, arguments: call.arguments, ...tool.stakes?.(context, args) };
  }

  #read(call: ToolCall): Result.Result<Offered & { readonly args: Options }, string> {
    const offered = this.#tools.get(call.tool);
    if (!offered) return Result.fail(unknownName("tool", call.tool, this.#tools.keys()));
    const { parameters } = offered.tool;
    return parseArguments(call.arguments, parameters).pipe(
      Result.flatMap((parsed) => decodeFields(parameters, parsed, { noun: "argument" })),
      Result.map((args) => ({ ...offered, args })),
    );
  }

  start(call: ToolCall): Progress {
    const { recording } = this.#parts.setup.environment;
    if (recording && !this.#tools.has(call.tool))
      return { minutes: 0, step: recording.answer(this.#seat.context, call) };
    const read = this.#read(call);
    if (Result.isFailure(read)) return mistake(read.failure);
    const { tool, context, args } = read.success;
    const minutes = Predicate.isNumber(tool.minutes) ? tool.minutes : tool.minutes(this.#seat.context.now);
    invariant(
      Number.isInteger(minutes) && minutes > 0,
      `"${tool.name}" must take whole minutes, at least one`,
    );

    const { config, environment } = this.#parts.setup;
    const {
      failRate = 0,
      staleRate = 0,
      slowRate = 0,
      slowFactor = USUAL_SLOW_FACTOR,
      unreliable,
    } = config.tools ?? {};
    const isUnreliable =
      unreliable?.includes(tool.name) ??
      (context === this.#seat.context && tool.name !== environment.waitTool);
    const { chance, now } = this.#seat.context;
    const suffers = (fault: string, rate: number): boolean =>
      rate > 0 && isUnreliable && chance.of("tool-fault", fault, tool.name, now).happens(rate);
    if (suffers("failed", failRate))
      return {
        minutes,
        step: { ...refused(refuse(TOOL_FAILED)), fault: "failed" },
      };

    const eventsBefore = this.#seat.eventCount;
    const refusal = this.#wentAhead(tool.name) ? undefined : tool.precheck?.(context, args);
    let step = this.attempt(tool.name, () => refusal ?? tool.run(context, args));
    const isLookUp =
      this.#seat.eventCount === eventsBefore && tool.kind !== "memory-write" && tool.kind !== "memory-delete";
    if (staleRate > 0 && isLookUp && "ok" in step && step.ok) {
      const last = this.#lastLookUps.get(tool.name);
      if (last?.args === JSON.stringify(args) && suffers("stale", staleRate))
        step = { ...last.outcome, fault: "stale" };
      else this.#lastLookUps.set(tool.name, { args: JSON.stringify(args), outcome: step });
    }
    return suffers("slow", slowRate)
      ? { minutes: Math.round(minutes * slowFactor), step, isSlow: true }
      : { minutes, step };
  }

  /** Whether the journal shows that the call now starting had an effect. It may be older than the tool's precheck. */
  #wentAhead(name: string): boolean {
    const { next } = this.#parts.tape;
    return next?.type === "event" && next.tool === name;
  }

  /** Runs a tool, or the part of it that follows an answer. */
  attempt(name: string, run: () => ToolResult | Ask<ToolResult> | Delegation): Step {
    const eventsBefore = this.#seat.eventCount;
    this.#seat.tool = name;
    const result: unknown = run();
    this.#seat.tool = undefined;
    if (result instanceof Ask || result instanceof Delegation) return result;
    if (result instanceof Refusal) {
      invariant(this.#seat.eventCount === eventsBefore, `"${name}" changed the world and then refused`);
      return refused(result);
    }
    // Plugins are loaded without a type check, and a number is plain enough.
    if (Predicate.isString(result) || Predicate.isNumber(result) || Predicate.isBigInt(result))
      return { ok: true, text: String(result), shows: {} };
    invariant(Predicate.hasProperty(result, "text"), `"${name}" must return text, a refusal or an ask`);
    const { text, shows } = result as Shown;
    return { ok: true, text, shows };
  }
}

export function refused(refusal: Refusal): Outcome {
  return { ok: false, text: `Refused: ${refusal.message}`, shows: refusal.shows };
}

export function mistake(message: string): Progress {
  return { minutes: MISTAKE_MINUTES, step: refused(refuse(message)) };
}
