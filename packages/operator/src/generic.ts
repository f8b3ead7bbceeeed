import { Chance, type Json, type JsonShape, type Model, visibleText } from "@longhaul/core";
import { replyOf } from "./calls.ts";

/** The operators that can play any environment. An imported transcript has no wait tool, and passes an empty name. */
export function genericOperators(waitTool: string): Model[] {
  const wait = waitTool === "" ? replyOf("Nothing to add.", []) : replyOf("", [{ tool: waitTool }]);
  const idle: Model = {
    name: "scripted/idle",
    description: "Only waits.",
    isPriced: true,
    reply: () => wait,
  };
  const random: Model = {
    name: "scripted/random",
    description: "Calls any tool, with words and numbers from its latest messages as arguments.",
    isPriced: true,
    reply({ messages, tools, seed }) {
      if (tools.length === 0) return replyOf("Nothing to note.", []);
      const recent = messages.slice(-6).map(visibleText).join("\n");
      const chance = Chance.fromSeed("random", seed, recent);
      if (chance.of("wait").happens(0.1)) return wait;
      const tool = chance.of("tool").pick(tools);
      const words = recent.match(/[\w@.'-]+/g) ?? ["word"];
      const args = randomValue(tool.parameters, chance.of("args"), words) as Record<string, Json>;
      return replyOf("", [{ tool: tool.name, args }]);
    },
  };
  return [idle, random];
}

function randomValue(shape: JsonShape, chance: Chance, words: ReadonlyArray<string>): Json {
  if (shape.enum) return chance.pick(shape.enum);
  if (shape.anyOf) return randomValue(chance.pick(shape.anyOf), chance.of("member"), words);
  const lowest = Math.max(shape.minimum ?? 0, 0);
  const highest = Math.min(shape.maximum ?? Infinity, lowest + 20);
  switch (shape.type) {
    case "object":
      return Object.fromEntries(
        Object.entries(shape.properties ?? {}).map(([key, of]) => [
          key,
          randomValue(of, chance.of(key), words),
        ]),
      );
    case "array":
      return [randomValue(shape.items ?? {}, chance.of("item"), words)];
    case "integer":
      return chance.integer(lowest, highest);
    case "number":
      return Math.round(chance.between(lowest, highest) * 100) / 100;
    case "boolean":
      return chance.happens(0.5);
    default:
      return chance.pick(words);
  }
}
