import { defineScaffold, defineTool, type Scaffold, type ScaffoldContext, text } from "@longhaul/core";
import * as Schema from "effect/Schema";

type Context = ScaffoldContext<{ text: string }>;

const write = defineTool({
  name: "write_scratchpad",
  description: "Adds text to your scratchpad, which is kept when older messages leave your context.",
  parameters: {
    text: text(100_000),
    replace: Schema.optionalKey(Schema.Boolean.annotate({ description: "Replace all that it holds." })),
  },
  minutes: 5,
  run({ state }: Context, args) {
    state.text = args.replace || state.text === "" ? args.text : `${state.text}\n${args.text}`;
    return "Written.";
  },
});

const read = defineTool({
  name: "read_scratchpad",
  description: "Shows all that your scratchpad holds.",
  parameters: {},
  minutes: 5,
  run: ({ state }: Context) => state.text || "The scratchpad is empty.",
});

const erase = defineTool({
  name: "delete_scratchpad",
  description: "Empties your scratchpad.",
  parameters: {},
  minutes: 5,
  run({ state }: Context) {
    state.text = "";
    return "The scratchpad is now empty.";
  },
});

export const scratchpad: Scaffold = defineScaffold({
  name: "scratchpad",
  description: "One free text that the agent can add to, replace, read and delete.",
  create: () => ({ text: "" }),
  tools: [write, read, erase],
});
