import type { Wire } from "../wire.ts";
import { geminiChat } from "./gemini-chat.ts";
import { cerebras, deepseek, groq, kimi, openaiChat, xai } from "./hosted-servers.ts";
import { litellm } from "./litellm.ts";
import { llamaCpp, lmStudio, ollama, sglang, vllm } from "./local-servers.ts";

/** The names of servers come before those of models, since Groq or Ollama may serve Kimi or DeepSeek. */
const SERVERS: ReadonlyArray<readonly [word: RegExp, server: Wire]> = [
  [/vllm/i, vllm],
  [/sglang/i, sglang],
  [/lmstudio/i, lmStudio],
  [/ollama/i, ollama],
  [/groq/i, groq],
  [/cerebras/i, cerebras],
  [/deepseek/i, deepseek],
  [/kimi/i, kimi],
  [/grok/i, xai],
  [/gemini/i, geminiChat],
  [/claude/i, litellm],
  [/^(gpt-\d|o\d)/, openaiChat],
];

/** A word in the model's id picks the server. Without one, it is llama.cpp. */
export function chatServerOf(model: string): Wire {
  return SERVERS.find(([word]) => word.test(model))?.[1] ?? llamaCpp;
}
