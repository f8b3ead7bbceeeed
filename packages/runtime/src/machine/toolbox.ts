import {
  Ask,
  dayOf,
  decodeFields,
  type Fields,
  invariant,
  jsonSchemaOf,
  messageOf,
  Refusal,
  refuse,
  type Shown,
  type Tool,
  type ToolCall,
  type ToolResult,
  type ToolSpec,
  unknownName,
} from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import type { RunSetup } from "../setup.ts";
import type { Seat } from "./seat.ts";

/** What a mistake costs: a call that names no tool or cannot be read, or a reply without a call. */
export const MISTAKE_MINUTES = 5;

export interface Outcome extends Shown {
  readonly ok: boolean;
}

export interface Progress {
  readonly minutes: number;
  readonly step: Outcome | Ask<ToolResult>;
}

/** The tools of one agent, each with the context that it runs in. */
export class Toolbox {
  readonly #seat: Seat;
  readonly #tools = new Map<string, { readonly tool: Tool<unknown>; readonly context: unknown }>();

  constructor(setup: RunSetup, seat: Seat) {
    this.#seat = seat;
    for (const tool of setup.tools) this.#tools.set(tool.name, { tool, context: seat.context });
    for (const { scaffold, options } of setup.scaffolds) {
      const context = {
        state: scaffold.create(options),
        options,
        get now() {
          return seat.context.now;
        },
        get day() {
          return dayOf(seat.context.now);
        },
      };
      for (const tool of scaffold.tools) this.#tools.set(tool.name, { tool, context });
    }
  }

  get specs(): ToolSpec[] {
    return [...this.#tools.values()].map(({ tool: { name, description, parameters } }) => ({
      name,
      description,
      parameters: jsonSchemaOf(parameters),
    }));
  }

  start(call: ToolCall): Progress {
    const entry = this.#tools.get(call.tool);
    if (!entry) return mistake(unknownName("tool", call.tool, this.#tools.keys()));
    const { tool, context } = entry;
    const args = Result.flatMap(parseArguments(call.arguments, tool.parameters), (parsed) =>
      decodeFields(tool.parameters, parsed, { noun: "argument" }),
    );
    if (Result.isFailure(args)) return mistake(args.failure);

    const minutes = Predicate.isNumber(tool.minutes) ? tool.minutes : tool.minutes(this.#seat.context.now);
    invariant(
      Number.isInteger(minutes) && minutes > 0,
      `"${tool.name}" must take whole minutes, at least one`,
    );
    return { minutes, step: this.attempt(tool.name, () => tool.run(context, args.success)) };
  }

  /** Runs a tool, or the part of it that follows an answer. */
  attempt(name: string, run: () => ToolResult | Ask<ToolResult>): Outcome | Ask<ToolResult> {
    const eventsBefore = this.#seat.eventCount;
    const result = run();
    if (result instanceof Ask) return result;
    if (result instanceof Refusal) {
      invariant(this.#seat.eventCount === eventsBefore, `"${name}" changed the world and then refused`);
      return refused(result);
    }
    if (Predicate.isString(result)) return { ok: true, text: result, shows: {} };
    invariant(Predicate.hasProperty(result, "text"), `"${name}" must return text, a refusal or an ask`);
    return { ok: true, text: result.text, shows: result.shows };
  }
}

export function refused(refusal: Refusal): Outcome {
  return { ok: false, text: `Refused: ${refusal.message}`, shows: refusal.shows };
}

function mistake(message: string): Progress {
  return { minutes: MISTAKE_MINUTES, step: refused(refuse(message)) };
}

const MOST_LEVELS = 32;

function parseArguments(text: string, parameters: Fields): Result.Result<unknown, string> {
  // Models send no text at all for a tool without parameters.
  if (text.trim() === "") return Result.succeed({});
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (cause) {
    return Result.fail(`The arguments are not valid JSON: ${messageOf(cause)}.`);
  }
  if (depthOf(parsed) > MOST_LEVELS)
    return Result.fail(`The arguments nest deeper than ${MOST_LEVELS} levels.`);
  if (!Predicate.isObject(parsed)) return Result.succeed(parsed);
  // Models send null for an optional parameter that they mean to leave out.
  const takesNull = (key: string): boolean =>
    Schema.isSchema(parameters[key]) && Schema.is(parameters[key])(null);
  const given = Object.entries(parsed).filter(([key, value]) => value !== null || takesNull(key));
  return Result.succeed(Object.fromEntries(given));
}

/** Level by level, since recursion is what deep nesting breaks. */
function depthOf(value: unknown): number {
  let depth = 0;
  for (let level = [value]; level.length > 0 && depth <= MOST_LEVELS; depth++) {
    level = level.flatMap((item): unknown[] => (Predicate.isObjectKeyword(item) ? Object.values(item) : []));
  }
  return depth;
}
