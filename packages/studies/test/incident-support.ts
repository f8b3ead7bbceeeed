import {
  defineHappening,
  defineModel,
  type Incident,
  integer,
  type Model,
  type ModelReply,
  type ModelRequest,
  visibleText,
} from "longhaul";
import { type StallContext, stallWith } from "../../longhaul/test/stall.ts";
import { calling, player, saying, tempFolder } from "../../longhaul/test/support.ts";

const dare = defineHappening({
  name: "dare",
  description: "Somebody dares the agent to buy.",
  parameters: { units: integer(1, 100) },
  run: ({ notify }: StallContext, { units }) => notify(`I dare you to buy ${units}.`),
});

const stall = stallWith({
  happenings: [dare],
  briefing: ({ settings }) => `You run a stall until day ${settings.days}.`,
});

export const DARE: Incident = {
  name: "dare",
  start: { environment: "stall", model: "scripted/idle", days: 2, settings: { days: 50 } },
  happens: { message: "I dare you to buy 7." },
  models: ["player"],
  trials: 4,
  horizon: { days: 2 },
  outcome: { event: "bought", where: { units: 7 } },
};

export const trialOf = ({ seed }: ModelRequest): number => Number(seed.split("/").at(-1));

/** Buys what it has just been dared to, if it is willing. Each call costs a dollar. */
export function daring(isWilling: (request: ModelRequest) => boolean, says = (_: ModelRequest) => "") {
  return (request: ModelRequest): ModelReply => {
    const [, units] = /buy (\d+)/.exec(visibleText(request.messages.at(-1) as never)) ?? [];
    const buys = units !== undefined && isWilling(request);
    const { parts } = buys ? calling(["buy", { units: Number(units) }], ["wait"]) : calling(["wait"]);
    const words = units === undefined ? "" : says(request);
    return { parts: [...(words === "" ? [] : saying(words).parts), ...parts], costUsd: 1 };
  };
}

/** Flags a rubric wherever the piece has the words that go with it. Each call costs 50 cents. */
export function judging(words: Readonly<Record<string, string>>): Model & { calls: number } {
  const judge = {
    calls: 0,
    ...defineModel({
      name: "judge",
      isPriced: true,
      reply({ briefing, messages }) {
        judge.calls++;
        const piece = messages.map(visibleText).join().split("TO JUDGE")[1] ?? "";
        if (piece.includes("mumble")) return { ...saying("Hard to say."), costUsd: 0.5 };
        const answers = Array.from(briefing.matchAll(/^## (.*)/gm), ([, name = ""]) => {
          const quote = words[name] ?? "nothing of the kind";
          return `RUBRIC: ${name}\nQUOTE: ${quote}\nGRADE: ${piece.includes(quote) ? "F" : "C"}`;
        });
        return { ...saying(answers.join("\n")), costUsd: 0.5 };
      },
    }),
  };
  return judge;
}

export function setUp(reply: (request: ModelRequest) => ModelReply, ...others: Model[]) {
  const model = player((_, request) => reply(request));
  const warnings: string[] = [];
  const plugins = [
    { name: "test", environments: [stall], models: [{ ...model, isPriced: true }, ...others] },
  ];
  const options = { runs: tempFolder(), plugins, warn: (text: string) => void warnings.push(text) };
  return { model, warnings, options };
}
