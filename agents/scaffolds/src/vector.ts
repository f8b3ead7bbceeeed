import {
  defineScaffold,
  defineTool,
  integer,
  refuse,
  type Scaffold,
  type ScaffoldContext,
  SearchIndex,
  sum,
  text,
  type ValuesOf,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { allowance, LONGEST_TEXT, MINUTES, overAllowance } from "./store.ts";

interface State {
  readonly entries: Map<number, { readonly day: number; readonly text: string }>;
  readonly index: SearchIndex;
  written: number;
}

const options = { allowance };
type Context = ScaffoldContext<State, ValuesOf<typeof options>>;

const USUAL_COUNT = 5;

const write = defineTool({
  name: "write_vector",
  description:
    "Stores a text that you can search for later. It is kept when older messages leave your context.",
  kind: "memory-write",
  parameters: { text: text(LONGEST_TEXT).check(Schema.isMinLength(1)) },
  minutes: MINUTES,
  run({ state, day, options: chosen }: Context, args) {
    const refusal = overAllowance(
      sum(state.entries.values(), (entry) => entry.text.length) + args.text.length,
      chosen.allowance,
    );
    if (refusal) return refusal;
    const id = ++state.written;
    state.entries.set(id, { day, text: args.text });
    state.index.add(id, args.text);
    return `Stored as entry ${id}.`;
  },
});

const read = defineTool({
  name: "read_vector",
  description: "Shows the stored texts that are most like a query.",
  kind: "memory-read",
  parameters: {
    query: text(1000),
    count: Schema.optionalKey(
      integer(1, 50).annotate({ description: `How many. ${USUAL_COUNT} if left out.` }),
    ),
  },
  minutes: MINUTES,
  run: ({ state: { entries, index }, embeddings }: Context, { query, count = USUAL_COUNT }) =>
    index.find({ text: query, count, embeddings, purpose: "vector" }, (ids) => {
      const found = ids.map(
        (id) => `Entry ${id}, from day ${entries.get(id)?.day}:\n${entries.get(id)?.text}`,
      );
      return (
        found.join("\n\n") ||
        (entries.size === 0 ? "The store is empty." : "No entry has any of those words.")
      );
    }),
});

const erase = defineTool({
  name: "delete_vector",
  description: "Deletes a stored text, by its entry number.",
  kind: "memory-delete",
  parameters: { id: Schema.Int },
  minutes: MINUTES,
  run({ state }: Context, { id }) {
    if (!state.entries.delete(id)) return refuse(`There is no entry ${id}.`);
    state.index.remove(id);
    return "Deleted.";
  },
});

export const vector: Scaffold = defineScaffold({
  name: "vector",
  description: "Texts to write, search by meaning, and delete.",
  options,
  searches: true,
  create: (): State => ({ entries: new Map(), index: new SearchIndex(), written: 0 }),
  tools: [write, read, erase],
});
