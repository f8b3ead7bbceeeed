import { groupBy, type Json, quote, type ToolSpec } from "@longhaul/core";
import type { Exchange } from "@longhaul/runtime";
import * as Result from "effect/Result";
import { firstText, isList, isObject, type JsonObject, objectIn } from "./json.ts";
import type { Notes } from "./notes.ts";

/** A model can call a tool by a name that no provider would accept in a list. */
const USABLE_NAME = /^[\w-]{1,64}$/;

/** Reads a list of tools. Of two tools with one name, the later counts. */
export function toolsOf(listed: ReadonlyArray<Json>, notes: Notes): ToolSpec[] {
  const tools = new Map<string, ToolSpec>();
  for (const each of listed) {
    const tool = { ...objectIn(each), ...objectIn(objectIn(each).function) };
    const name = firstText(tool.name);
    const schema = tool.parameters ?? tool.input_schema;
    // A provider's own tool has a type, and a schema that only the provider knows.
    if (name === undefined || (!isObject(schema) && (tool.type ?? "function") !== "function")) {
      notes.leaveOut(`tool without a schema, ${quote(name ?? tool.type ?? each)}`);
      continue;
    }
    // The schema is written out and read again, since 1e999 parses to a number that no journal can hold.
    const text = JSON.stringify({ type: "object", properties: {}, ...objectIn(schema) });
    const parameters = JSON.parse(text) as ToolSpec["parameters"];
    tools.set(name, { name, description: firstText(tool.description) ?? "", parameters });
  }
  return [...tools.values()];
}

/**
 * Infers tools from their calls: each gets every argument that was ever given, with its type if it had only
 * one.
 */
export function inferTools(exchanges: ReadonlyArray<Exchange>, notes: Notes): ToolSpec[] {
  const usable = exchanges.filter(({ tool }) => USABLE_NAME.test(tool));
  notes.leaveOut("inferred tool of a call whose name providers refuse", exchanges.length - usable.length);
  return [...groupBy(usable, ({ tool }) => tool)].map(([name, calls]) => {
    const given = calls.flatMap((call) => Object.entries(argumentsIn(call)));
    const properties = [...groupBy(given, ([key]) => key)].map(([key, uses]) => {
      const [type, ...others] = new Set(uses.flatMap(([, value]) => typeOf(value) ?? []));
      const shape = type === undefined || others.length > 0 ? {} : { type };
      return [key, type === "array" ? { ...shape, items: {} } : shape] as const;
    });
    return {
      name,
      description: "",
      parameters: { type: "object", properties: Object.fromEntries(properties) as Json },
    };
  });
}

function argumentsIn(call: Exchange): JsonObject {
  return objectIn(Result.getOrUndefined(Result.try((): unknown => JSON.parse(call.arguments))));
}

function typeOf(value: Json | undefined): string | undefined {
  if (value === null) return undefined;
  return isList(value) ? "array" : typeof value;
}
