import type { Ask } from "./ask.ts";
import type { Facts } from "./data.ts";
import type { Refusal } from "./errors.ts";
import type { Fields, ValuesOf } from "./fields.ts";
import { DAY, type Time } from "./time.ts";

/** Text for the agent, with the facts that it shows. */
export interface Shown {
  readonly text: string;
  readonly shows: Facts;
}

/** A tool that refuses must not have changed anything. */
export type ToolResult = string | Shown | Refusal;

export interface Tool<Context, Parameters extends Fields = Fields> {
  readonly name: string;
  readonly description: string;
  readonly parameters: Parameters;
  /** How long a call takes. It has its effect at the start. */
  readonly minutes: number | ((now: Time) => number);
  run(context: Context, args: ValuesOf<Parameters>): ToolResult | Ask<ToolResult>;
}

export function defineTool<Context, Parameters extends Fields>(
  tool: Tool<Context, Parameters>,
): Tool<Context> {
  return tool;
}

/** The duration of a tool that ends the working day. */
export function untilTomorrow(now: Time): number {
  return DAY - (now % DAY);
}
