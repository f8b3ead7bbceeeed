import { type Fields, optionalObjects, optionalString } from "../json.ts";
import { claude } from "../profiles/claude.ts";
import { checkClaudeEffort } from "../profiles/efforts.ts";
import { deltasOf, json, type Wire } from "../wire.ts";
import { anthropicError, promptTooLong, readBlock, writesByLifetime } from "./anthropic.ts";
import { chatUsage } from "./chat.ts";
import { readChat } from "./chat-input.ts";
import { chatServer } from "./chat-server.ts";

/** A gateway in front of Claude. It honours only the cache markers that are on content parts. */
export const litellm: Wire = {
  ...chatServer({
    profileOf: claude,
    errorOf: ({ message }) => relayed("litellm.BadRequestError", message),
    overflowOf: (sizes) =>
      relayed("litellm.ContextWindowExceededError: litellm.BadRequestError", promptTooLong(sizes)),
    spendCap: json(
      400,
      litellmError("Budget has been exceeded! Current cost: 10.2, Max budget: 10.0", "budget_exceeded"),
    ),

    // Unlike Anthropic's own count of the input, `prompt_tokens` includes the reads and the writes.
    usageOf: (answer) => ({
      ...chatUsage(answer),
      prompt_tokens_details: {
        cached_tokens: answer.usage.cachedTokens,
        cache_creation_tokens: answer.usage.cacheWriteTokens,
        cache_creation_token_details: writesByLifetime(answer),
      },
      cache_read_input_tokens: answer.usage.cachedTokens,
      cache_creation_input_tokens: answer.usage.cacheWriteTokens,
    }),

    dialectOf({ reasoning }) {
      if (!reasoning) return {};
      const { text, signature } = reasoning;
      const thinking_blocks = [{ type: "thinking", thinking: text, signature }];
      return {
        reasoningDeltas: [
          ...deltasOf(text).map((reasoning_content) => ({ reasoning_content })),
          { thinking_blocks },
        ],
        reasoning: { reasoning_content: text, thinking_blocks },
      };
    },
  }),

  read(incoming) {
    const effort = optionalString(incoming.body, "reasoning_effort");
    const conversation = readChat(incoming, {
      thinking: { mode: effort === undefined || effort === "none" ? "default" : "on", effort },
      withReasoning: (blocks, message) => [
        ...(optionalObjects(message, "thinking_blocks") ?? []).map(readBlock),
        ...blocks,
      ],
    });
    checkClaudeEffort(conversation.model, effort);
    return { ...conversation, marker: undefined };
  },
};

function litellmError(message: string, type: string | null): Fields {
  return { error: { message, type, param: null, code: "400" } };
}

function relayed(prefix: string, message: string): Fields {
  return litellmError(
    `${prefix}: AnthropicException - ${JSON.stringify(anthropicError(400, message))}`,
    null,
  );
}
