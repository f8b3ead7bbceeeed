import type { Message, ModelRequest, Part } from "@longhaul/core";
import type { Block, Conversation } from "./conversation.ts";
import { Memo } from "./memo.ts";
import type { Meaning } from "./prefixes.ts";

/** No protocol but Anthropic's can flag a failed call. The first line of a result is the time. */
const REFUSED = /^.*\nRefused: /;

/** Turns what came over the wire back into what a model would have been given directly. */
export class Decoder {
  /** Operators cache by message identity, so an unchanged prefix must give the same objects. */
  readonly #messages = new Memo<Message>();

  decode(conversation: Conversation, meaning: Meaning): ModelRequest {
    const briefing: string[] = [];
    const messages: Message[] = [];
    const toolByCall = new Map<string, string>();
    const add = (last: Block | undefined, message: Message): void => {
      messages.push(last ? this.#reuse(meaning.through.get(last) ?? "", message, last.text.length) : message);
    };
    for (const { role, blocks } of conversation.entries) {
      if (role === "assistant") {
        const said = blocks.filter((block) => block.type === "text" || block.type === "call");
        for (const block of said) if (block.type === "call") toolByCall.set(block.id, block.tool);
        if (said.length > 0) add(said.at(-1), { role, parts: said.map(partOf) });
        continue;
      }
      for (const block of blocks) {
        const { text } = block;
        if (block.type === "result") {
          const tool = toolByCall.get(block.id) ?? "";
          add(block, { role: "tool", callId: block.id, tool, ok: !REFUSED.test(text), text });
        } else if (role === "system" && messages.length === 0) briefing.push(text);
        else add(block, { role: "user", text });
      }
    }
    const { tools, temperature, maxOutputTokens, requiresCall } = conversation;
    return {
      briefing: briefing.join("\n\n"),
      messages,
      tools: tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
      options: {
        ...(temperature !== undefined && { temperature }),
        ...(maxOutputTokens !== undefined && { maxOutputTokens }),
        ...(requiresCall && { toolChoice: "required" }),
      },
      seed: "1/main",
    };
  }

  #reuse(hash: string, message: Message, characters: number): Message {
    const known = this.#messages.get(hash);
    // The hash ignores where one assistant message ends and the next begins.
    if (known && partCount(known) === partCount(message)) return known;
    this.#messages.set(hash, message, characters);
    return message;
  }
}

function partCount(message: Message): number {
  return message.role === "assistant" ? message.parts.length : 0;
}

function partOf(block: Block): Part {
  if (block.type !== "call") return { type: "text", text: block.text };
  return { type: "call", id: block.id, tool: block.tool, arguments: block.text };
}
