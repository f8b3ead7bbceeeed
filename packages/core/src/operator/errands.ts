import type { Json } from "../data.ts";
import type { ToolSpec } from "../model.ts";
import type { Observation, PlannedCall } from "./operator.ts";
import { offers } from "./stores.ts";

export const DELEGATE = "run_sub_agent";
const ERRAND = "Make these calls, and report each result:";

/** Hands each stretch of calls that it has no tool for to a sub-agent, if it has one. */
export function withErrands(
  calls: ReadonlyArray<PlannedCall>,
  tools: ReadonlyArray<ToolSpec>,
): PlannedCall[] {
  if (!offers(tools, DELEGATE)) return [...calls];
  const stretches: Array<PlannedCall | PlannedCall[]> = [];
  for (const call of calls) {
    const last = stretches.at(-1);
    if (offers(tools, call.tool)) stretches.push(call);
    else if (Array.isArray(last)) last.push(call);
    else stretches.push([call]);
  }
  return stretches.map((each) =>
    Array.isArray(each) ? { tool: DELEGATE, args: { instruction: `${ERRAND}\n${toLines(each)}` } } : each,
  );
}

/** The calls that a sub-agent is asked for. Undefined for any other message. */
export function errandIn(text: string): PlannedCall[] | undefined {
  return text.includes(ERRAND) ? fromLines<PlannedCall>(text) : undefined;
}

export function reportOf(results: ReadonlyArray<Observation>): string {
  return `Done.\n${toLines(results)}`;
}

/** A sub-agent's results, to be read as if they were its parent's own. */
export function resultsIn(report: string): Observation[] {
  return fromLines<Observation>(report).filter(
    ({ text, call }) => typeof text === "string" && call !== undefined,
  );
}

export function toLines(values: ReadonlyArray<object>): string {
  return values.map((value) => JSON.stringify(value)).join("\n");
}

/** A line that was clipped is passed over. */
export function fromLines<A>(text: string): A[] {
  return (text.match(/^\{.*\}$/gm) ?? []).flatMap((line) => (parseObject(line) as A | undefined) ?? []);
}

/** A history may hold another model's text, which can be anything. */
export function parseObject(text: string): Readonly<Record<string, Json>> | undefined {
  try {
    return Object(JSON.parse(text)) as Record<string, Json>;
  } catch {
    return undefined;
  }
}
