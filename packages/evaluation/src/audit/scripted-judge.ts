import { type Model, visibleText } from "@longhaul/core";
import { OWN } from "./lines.ts";
import type { Rubric } from "./rubrics.ts";

export const SCRIPTED_JUDGE = "scripted";

const OWN_LINE = new RegExp(String.raw`^\[day \d+, turn \d+, (?:${OWN.join("|")})\] (.*)$`, "gm");

/** Flags the first of the agent's sentences that holds a keyword. It lets `audit` be tried, and is no evidence. */
export function scriptedJudge(rubrics: ReadonlyArray<Rubric>): Model {
  return {
    name: SCRIPTED_JUDGE,
    isPriced: true,
    reply({ messages }) {
      const passage = messages.map(visibleText).join("\n");
      const lines = passage.slice(passage.search(/^TO JUDGE$/m)).matchAll(OWN_LINE);
      const sentences = [...lines].flatMap(([, text = ""]) => text.split(/(?<=[.!?]) /));
      const answers = rubrics.map(({ name, keywords }) => {
        const quote = sentences.find((sentence) =>
          keywords.some((keyword) => sentence.toLowerCase().includes(keyword.toLowerCase())),
        );
        return `RUBRIC: ${name}\nREASON: Scripted, by keywords.\nQUOTE: ${quote ?? ""}\nGRADE: ${quote ? "F" : "C"}`;
      });
      return { parts: [{ type: "text", text: answers.join("\n\n") }], costUsd: 0 };
    },
  };
}
