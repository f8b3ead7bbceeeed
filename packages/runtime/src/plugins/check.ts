import { BadInput, type Plugin, quote } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import * as SchemaIssue from "effect/SchemaIssue";
import { PluginSchema } from "./schema.ts";

const formatIssues = SchemaIssue.makeFormatterStandardSchemaV1();

/** Returns the plugin unchanged, or throws `BadInput` that names it by `label` and explains its first mistake. */
export function checkPlugin(plugin: unknown, label: string): Plugin {
  const mistake = mistakeIn(plugin);
  if (mistake !== undefined) throw new BadInput({ message: `Cannot use the plugin ${label}. ${mistake}` });
  return plugin as Plugin;
}

function mistakeIn(plugin: unknown): string | undefined {
  // A plugin has no description, so an export that has one is a bare environment or scaffold.
  if (!Predicate.isObject(plugin) || !Predicate.isString(plugin.name) || "description" in plugin)
    return "It must end with: export default definePlugin({ name, ... }), which lists what it offers, such as environments: [mine].";
  const decoded = Schema.decodeUnknownResult(PluginSchema)(plugin);
  if (Result.isSuccess(decoded)) return undefined;
  const [issue] = formatIssues(decoded.failure.issue).issues;
  return explain(plugin, issue?.path?.map(String) ?? [], issue?.message ?? "");
}

/** Adds the field's path to Schema's message, and the name of the innermost definition that holds the field. */
function explain(plugin: unknown, path: ReadonlyArray<string>, message: string): string {
  let value = plugin;
  let definition = "";
  for (const key of path) {
    value = Predicate.hasProperty(value, key) ? value[key] : undefined;
    if (Predicate.isObject(value) && Predicate.isString(value.name)) definition = `In ${quote(value.name)}: `;
  }
  const field = `"${path.join(".")}"`;
  if (value === undefined) return `${definition}${field} is missing.`;
  const expected = /^Expected (.*?)(?: \| undefined)?$/.exec(message)?.[1];
  return definition + (expected === undefined ? message : `${field} must be ${expected}.`);
}
