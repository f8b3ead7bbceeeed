import { type Block, callsIn } from "../conversation.ts";
import type { ServiceOptions } from "../options.ts";
import type { Answer } from "../wire.ts";

/** The content of a reply, with the reasoning and the calls that the server has no parser for. */
export function contentOf({ reasoning, blocks }: Answer, { thinkTags, toolParser }: ServiceOptions): string {
  const texts = blocks.flatMap((block) => {
    if (block.type === "text") return [block.text];
    if (toolParser !== false) return [];
    return [`<tool_call>\n{"name": "${block.tool}", "arguments": ${block.text}}\n</tool_call>`];
  });
  if (!thinkTags || !reasoning?.text) return texts.join("\n");
  // Some chat templates end the prompt with the opening tag, so that the model never writes it.
  return `${thinkTags === "both" ? "<think>\n" : ""}${reasoning.text}\n</think>\n\n${texts.join("\n")}`;
}

/** Chat templates cut the thought out of an earlier reply, so the model never reads it as text. */
export function withoutThought(blocks: Block[]): Block[] {
  const said = blocks.map((block) =>
    block.type === "text" ? { ...block, text: block.text.replace(/^.*<\/think>\s*/s, "") } : block,
  );
  return callsIn(said).length > 0 ? said.filter(({ type, text }) => type !== "text" || text !== "") : said;
}
