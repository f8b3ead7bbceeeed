/** An errand is a list of calls that an operator hands to a sub-agent, because only the sub-agent has the tools. */
import type { Json, ToolSpec } from "@longhaul/core";
import { offers } from "./calls.ts";
import type { Observation, PlannedCall } from "./contract.ts";

export const DELEGATE = "run_sub_agent";
export const SPECS = "sub_agent_specs";
const ERRAND = "Make these calls, and report each result:";

/** Which sub-agent has each tool. */
export type Owners = ReadonlyMap<string, string>;

/** Turns each stretch of calls whose tools the operator lacks into an errand, if the operator can delegate. */
export function withErrands(
  calls: ReadonlyArray<PlannedCall>,
  tools: ReadonlyArray<ToolSpec>,
  owners: Owners,
): PlannedCall[] {
  if (!offers(tools, DELEGATE)) return [...calls];
  const stretches: Array<PlannedCall | PlannedCall[]> = [];
  for (const call of calls) {
    const last = stretches.at(-1);
    if (offers(tools, call.tool)) stretches.push(call);
    else if (Array.isArray(last) && owners.get(last[0]?.tool ?? "") === owners.get(call.tool))
      last.push(call);
    else stretches.push([call]);
  }
  return stretches.map((each) =>
    Array.isArray(each) ? { tool: DELEGATE, args: { instruction: `${ERRAND}\n${toLines(each)}` } } : each,
  );
}

/** Adds the sub-agent's name to an errand, once the operator knows which sub-agent has the tools. */
export function addressed(call: PlannedCall, owners: Owners): PlannedCall {
  const instruction = call.tool === DELEGATE ? call.args?.instruction : undefined;
  const [first] = typeof instruction === "string" ? fromLines<PlannedCall>(instruction) : [];
  const agent = first && owners.get(first.tool);
  return agent === undefined ? call : { ...call, args: { ...call.args, agent } };
}

export function ownersIn(specs: string): Owners {
  const lists = [...specs.matchAll(/^(\S+) has these tools:((?:\n.+)*)/gm)];
  return new Map(
    lists.flatMap(([, agent = "", list = ""]) =>
      [...list.matchAll(/^- ([\w-]+)\(/gm)].map(([, tool = ""]) => [tool, agent] as const),
    ),
  );
}

/** The calls that a sub-agent is asked for. Undefined for any other message, even one that quotes an errand. */
export function errandIn(text: string): PlannedCall[] | undefined {
  return text.split("\n", 2)[1] === ERRAND ? fromLines<PlannedCall>(text) : undefined;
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

/** Reads one JSON object from each line, and skips a line that was clipped. */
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
