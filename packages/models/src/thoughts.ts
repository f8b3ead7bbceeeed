import type { Part } from "@longhaul/core";

/** The tags of DeepSeek, Qwen and most others; of Nova; of Gemini over Chat; of Seed; of Magistral; of Kimi-VL. */
const TAGS: ReadonlyArray<readonly [open: string, close: string]> = [
  ["<think>", "</think>"],
  ["<thinking>", "</thinking>"],
  ["<thought>", "</thought>"],
  ["<seed:think>", "</seed:think>"],
  ["[THINK]", "[/THINK]"],
  ["◁think▷", "◁/think▷"],
];

/** Takes one model's reasoning out of its text, for servers that do not tell the two apart. */
export class InlineThoughts {
  /** The tags of a chat template that writes the opening one itself, once a reply has shown that it does. */
  #prefilled: (typeof TAGS)[number] | undefined;

  /** `isCut` means that the reply reached its output cap, perhaps before its thought had ended. */
  split(parts: ReadonlyArray<Part>, isCut: boolean): Part[] {
    // A server that has set the reasoning apart has left only prose in the text, whatever tags that mentions.
    if (parts.some(({ type }) => type === "reasoning")) return [...parts];
    return parts.flatMap((part) => (part.type === "text" ? (this.#split(part.text, isCut) ?? part) : part));
  }

  #split(text: string, isCut: boolean): Part[] | undefined {
    const found = TAGS.find((pair) => pair.some((tag) => text.includes(tag)));
    const tags = found ?? (isCut ? this.#prefilled : undefined);
    if (!tags) return undefined;
    const [open, close] = tags;
    const [opensAt, closesAt] = [text.indexOf(open), text.indexOf(close)];
    const lacksOpening = opensAt === -1 || (closesAt !== -1 && closesAt < opensAt);
    if (lacksOpening) this.#prefilled = tags;
    // Prose may mention a tag. Only one that opens the reply can stay unclosed.
    else if (closesAt === -1 && text.slice(0, opensAt).trim() !== "") return undefined;

    const [before = "", ...thoughts] = (lacksOpening ? open + text : text).split(open);
    const parts = thoughts.flatMap((piece): Part[] => {
      const [thought = "", ...after] = piece.split(close);
      return [
        { type: "reasoning", text: thought.trim(), opaque: { inline: { open, close } } },
        { type: "text", text: after.join("").trim() },
      ];
    });
    return [{ type: "text", text: before.trim() } as const, ...parts].filter(
      (part) => part.type === "call" || part.text !== "",
    );
  }
}

/** A thought as its model wrote it, which is how its chat template expects it back. Undefined for any other part. */
export function inlineText(part: Part): string | undefined {
  const { open, close } = part.opaque?.inline ?? {};
  if (part.type !== "reasoning" || typeof open !== "string" || typeof close !== "string") return undefined;
  return `${open}\n${part.text}\n${close}\n\n`;
}
