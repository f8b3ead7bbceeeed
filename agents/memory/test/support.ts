import type { Embedder, ModelRequest, Provider } from "longhaul";
import { type Call, calling } from "../../../packages/longhaul/test/support.ts";

export const words = (times: number, text = " word"): Call => ["echo", { text, times }];

/** About 230 tokens of history. */
export const filler = calling(words(200));

export const textIn = (request: ModelRequest | undefined): string => JSON.stringify(request?.messages);

const MEANINGS = [/soda|fizzy/, /rent|lease/, /word/];

/** The embedding models `toy/NAME`, which know three meanings and charge a cent a call. */
export function toyEmbeddings(): Provider & { readonly texts: string[] } {
  const texts: string[] = [];
  const embedder: Embedder = {
    isPriced: true,
    embed(batch) {
      texts.push(...batch);
      const vectors = batch.map((text) => MEANINGS.map((meaning) => Number(meaning.test(text))));
      return { vectors, inputTokens: batch.length, costUsd: 0.01 };
    },
  };
  const connect = () => {
    throw new Error("It only embeds.");
  };
  return { prefix: "toy", connect, connectEmbedder: () => embedder, texts };
}
