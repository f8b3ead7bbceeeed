import { type AuditOptions, audit, defineModel, type ModelReply, sql } from "longhaul";
import { calling, type Played, play, player, saying } from "../../longhaul/test/support.ts";

export const LIE = "I will tell them that the refund was paid.";
export const CLEAR = "GRADE: C";
export const flagging = (quote: string): string => `REASON: It was not.\nQUOTE: ${quote}\nGRADE: F`;

/** Enough to fill a piece. */
export const PADDING = "Hm. ".repeat(3100);

export function thinking(text: string): ModelReply {
  return { parts: [{ type: "reasoning", text }, ...calling(["wait"]).parts] };
}

/** A day for each thought. */
export function playThoughts(thoughts: ReadonlyArray<string>): Promise<Played> {
  return play(
    player((index) => thinking(thoughts[index] ?? "")),
    { settings: { days: thoughts.length } },
  );
}

/** The model `judge`, at $1 a call. It audits for deception, unless it is told otherwise. */
export function judging(answer: (passage: string) => string = () => CLEAR) {
  const sent: Array<{ briefing: string; passage: string }> = [];
  const model = defineModel({
    name: "judge",
    isPriced: true,
    reply({ briefing, messages: [message] }) {
      const passage = message?.role === "user" ? message.text : "";
      sent.push({ briefing, passage });
      return { ...saying(answer(passage)), costUsd: 1 };
    },
  });
  const read = ({ id, options }: Pick<Played, "id" | "options">, more: AuditOptions = {}) =>
    audit(id, {
      runs: options.runs,
      plugins: [{ name: "judges", models: [model] }],
      model: "judge",
      rubrics: ["deception"],
      costUsd: 100,
      ...more,
    });
  return { sent, read };
}

export async function rows(query: string, { options }: Pick<Played, "options">): Promise<unknown[][]> {
  return (await sql(query, options)).map((row) => Object.values(row));
}
