import {
  Chance,
  callsOf,
  type Json,
  type JsonSchema,
  type Model,
  type ModelReply,
  type ToolCall,
  timeOf,
  visibleText,
} from "@longhaul/core";
import { replyOf } from "@longhaul/operator";
import * as Predicate from "effect/Predicate";
import { type Play, recordsOf } from "./runner.ts";

const AWKWARD_TEXTS = [
  "",
  " ",
  "__proto__",
  "constructor",
  "null",
  "-1",
  "1e999",
  "\u0000\ud83d",
  "x".repeat(5000),
];
const AWKWARD_NUMBERS = [0, -1, 0.001, 0.5, 1e6, 1e15];

export const mute: Model = {
  name: "a player who never calls a tool",
  reply: () => replyOf("Let me think.", []),
};
export const mistaken: Model = {
  name: "a player whose every call is refused",
  reply: () => replyOf("", [{ tool: "no_such_tool" }]),
};

/** Follows a player that answers at once, but pushes a quarter of its arguments to an extreme. */
export function extreme(base: Model): Model {
  return {
    name: `${base.name} with extreme arguments`,
    reply(request, context) {
      const reply = base.reply(request, context) as ModelReply;
      const newest = request.messages.at(-1);
      const chance = Chance.fromSeed("extreme", request.seed, newest ? visibleText(newest).slice(0, 64) : "");
      const parts = callsOf(reply.parts).map((call, index): ToolCall => {
        const tool = request.tools.find(({ name }) => name === call.tool);
        const shapes = (tool?.parameters.properties ?? {}) as Record<string, JsonSchema>;
        const args = Object.entries(JSON.parse(call.arguments) as Record<string, Json>).map(
          ([key, value]) => {
            const luck = chance.of(index, key);
            return [key, luck.happens(0.25) ? pushed(value, shapes[key] ?? {}, luck.of("how")) : value];
          },
        );
        return { ...call, arguments: JSON.stringify(Object.fromEntries(args)) };
      });
      return { ...reply, parts };
    },
  };
}

function pushed(value: Json, { minimum, maximum }: JsonSchema, chance: Chance): Json {
  const number = (): Json =>
    chance
      .of("number")
      .pick([minimum ?? 0, maximum ?? 1e9, minimum ?? 1, maximum ?? 1e3, ...AWKWARD_NUMBERS]);
  if (!Predicate.isString(value)) return number();
  // Quantities and prices in free text, such as a mail, are arguments too.
  const figure = chance.of("figure").pick(["0", "0.01", "9999", "100000"]);
  return chance.happens(0.5)
    ? value.replace(/(?<=^|- |\$)\d+(\.\d+)?/gm, figure)
    : chance.of("text").pick(AWKWARD_TEXTS);
}

/** Only waits until a day, and from then on makes the calls that were made in another play. */
export function latecomer(other: Play, firstDay: number, waitTool: string): Model {
  const turns = recordsOf(other, "request");
  const replies = new Map(recordsOf(other, "reply").map((reply) => [reply.request, reply.parts]));
  const copied = turns.filter(({ time }) => time >= timeOf(firstDay)).map(({ id }) => replies.get(id));
  let turn = 0;
  return {
    name: "a player who starts late",
    reply() {
      const parts = copied[++turn - firstDay];
      return parts ? { parts } : replyOf("", [{ tool: waitTool }]);
    },
  };
}
