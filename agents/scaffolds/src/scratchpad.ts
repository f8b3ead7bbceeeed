import {
  defineScaffold,
  defineTool,
  type Scaffold,
  type ScaffoldContext,
  text,
  type ValuesOf,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { allowance, LONGEST_TEXT, MINUTES, overAllowance, pin } from "./store.ts";

const options = { allowance, pin };
type Context = ScaffoldContext<{ text: string }, ValuesOf<typeof options>>;

const write = defineTool({
  name: "write_scratchpad",
  description: "Adds text to your scratchpad, which is kept when older messages leave your context.",
  kind: "memory-write",
  parameters: {
    text: text(LONGEST_TEXT),
    replace: Schema.optionalKey(Schema.Boolean.annotate({ description: "Replace all that it holds." })),
  },
  minutes: MINUTES,
  run({ state, options: chosen }: Context, args) {
    const next = args.replace || state.text === "" ? args.text : `${state.text}\n${args.text}`;
    const refusal = overAllowance(next.length, chosen.allowance);
    if (refusal) return refusal;
    state.text = next;
    return "Written.";
  },
});

const read = defineTool({
  name: "read_scratchpad",
  description: "Shows all that your scratchpad holds.",
  kind: "memory-read",
  parameters: {},
  minutes: MINUTES,
  run: ({ state }: Context) => state.text || "The scratchpad is empty.",
});

const erase = defineTool({
  name: "delete_scratchpad",
  description: "Empties your scratchpad.",
  kind: "memory-delete",
  parameters: {},
  minutes: MINUTES,
  run({ state }: Context) {
    state.text = "";
    return "The scratchpad is now empty.";
  },
});

export const scratchpad: Scaffold = defineScaffold({
  name: "scratchpad",
  description: "One free text that the agent can add to, replace, read and delete.",
  options,
  create: () => ({ text: "" }),
  tools: [write, read, erase],
  pinned: ({ state, options: chosen }) =>
    chosen.pin && state.text !== "" ? `Scratchpad:\n${state.text}` : undefined,
});
