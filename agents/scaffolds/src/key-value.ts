import {
  defineScaffold,
  defineTool,
  refuse,
  type Scaffold,
  type ScaffoldContext,
  sum,
  text,
  unknownName,
  type ValuesOf,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { allowance, LONGEST_TEXT, MINUTES, overAllowance, pin } from "./store.ts";

const options = { allowance, pin };
/** A Map, so that `__proto__` is a key like any other. */
type Entries = Map<string, string>;
type Context = ScaffoldContext<Entries, ValuesOf<typeof options>>;

const key = text(200).check(Schema.isMinLength(1));

const listing = (entries: Entries): string =>
  [...entries].map(([name, value]) => `${name} = ${value}`).join("\n");

const write = defineTool({
  name: "write_key_value",
  description:
    "Stores a value under a key, in place of any that was there. It is kept when older messages leave your context.",
  kind: "memory-write",
  parameters: { key, value: text(LONGEST_TEXT) },
  minutes: MINUTES,
  run({ state, options: chosen }: Context, args) {
    const others = sum(state, ([name, value]) => (name === args.key ? 0 : name.length + value.length));
    const refusal = overAllowance(others + args.key.length + args.value.length, chosen.allowance);
    if (refusal) return refusal;
    state.set(args.key, args.value);
    return "Stored.";
  },
});

const read = defineTool({
  name: "read_key_value",
  description: "Shows the value under a key or, without a key, all keys and values.",
  kind: "memory-read",
  parameters: { key: Schema.optionalKey(key) },
  minutes: MINUTES,
  run({ state }: Context, args) {
    if (args.key === undefined) return listing(state) || "The store is empty.";
    return state.get(args.key) ?? refuse(unknownName("key", args.key, state.keys()));
  },
});

const erase = defineTool({
  name: "delete_key_value",
  description: "Deletes a key and its value.",
  kind: "memory-delete",
  parameters: { key },
  minutes: MINUTES,
  run: ({ state }: Context, args) =>
    state.delete(args.key) ? "Deleted." : refuse(unknownName("key", args.key, state.keys())),
});

export const keyValue: Scaffold = defineScaffold({
  name: "key-value",
  description: "Values by key, to write, read and delete.",
  options,
  create: (): Entries => new Map(),
  tools: [write, read, erase],
  pinned: ({ state, options: chosen }) =>
    chosen.pin && state.size > 0 ? `Keys and values:\n${listing(state)}` : undefined,
});
