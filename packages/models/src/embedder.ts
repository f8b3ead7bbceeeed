import type { Embedder, EmbedderReply } from "@longhaul/core";
import type { Hosting } from "./endpoint.ts";
import { listedCost } from "./prices.ts";
import { serviceOf, splitName } from "./service.ts";

/** The embedding model `PREFIX/ID`, at an OpenAI-compatible `/embeddings`. */
export function connectEmbedder(name: string, hosting: Hosting | undefined): Embedder {
  const service = serviceOf(name, hosting);
  const { prefix, id } = splitName(name);
  const costOf = (inputTokens: number): number | undefined =>
    listedCost(prefix, id, { inputTokens, outputTokens: 0 });

  async function attempt(texts: ReadonlyArray<string>, abortSignal: AbortSignal): Promise<EmbedderReply> {
    const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
    const client = createOpenAICompatible({ ...service.connection, name: "compatible" }).embeddingModel(id);
    const { embeddings, usage } = await client.doEmbed({
      values: texts.map((text) => text.toWellFormed()),
      abortSignal,
    });
    return { vectors: embeddings, inputTokens: usage?.tokens, costUsd: usage && costOf(usage.tokens) };
  }

  return {
    isPriced: costOf(1) !== undefined,
    embed: (texts, context) => service.call((signal) => attempt(texts, signal), context),
  };
}
