import { formatMoney, toMinor, visibleText } from "@longhaul/core";
import { type Play, recordsOf } from "./runner.ts";

/** A play as its agent saw it, in Markdown, for a test to hold against a committed file. */
export function formatPlaythrough(play: Play): string {
  const { environment, seed, score, currency, endReason } = play.summary;
  const fenced = (text: string): string => `\`\`\`text\n${text}\n\`\`\``;
  const [agent] = recordsOf(play, "agent");
  const turns = new Set(recordsOf(play, "request").map(({ id }) => id));
  const exchanges = play.records.flatMap((record) => {
    if (record.type === "message") return [record.message.text.replace(/^(?=.)/gm, "    ")];
    return record.type === "reply" && turns.has(record.request)
      ? [visibleText({ role: "assistant", parts: record.parts })]
      : [];
  });
  return `${[
    `# ${environment}, seed ${seed}`,
    `A scripted player's run. It ended (${endReason}) with a score of ${formatMoney(toMinor(score ?? 0), currency)}.`,
    "## Briefing",
    fenced(agent?.briefing ?? ""),
    "## Tools",
    fenced(
      agent?.tools
        .map(
          ({ name, description, parameters }) =>
            `${name}(${Object.keys(parameters.properties ?? {}).join(", ")}): ${description}`,
        )
        .join("\n") ?? "",
    ),
    "## Play",
    fenced(exchanges.join("\n")),
  ].join("\n\n")}\n`;
}
