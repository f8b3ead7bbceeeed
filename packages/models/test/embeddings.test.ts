import * as Effect from "effect/Effect";
import { expect, it } from "vitest";
import { modelsPlugin } from "../src/index.ts";
import { serveRaw } from "./raw-server.ts";

it("embeddings are retried, counted and priced", async () => {
  const body = JSON.stringify({
    data: [{ embedding: [1, 0] }, { embedding: [0, 1] }],
    usage: { prompt_tokens: 1e6 },
  });
  const busy = { status: 503, headers: { "retry-after-ms": "1" }, body: "" };
  await serveRaw("OPENAI", (number) => (number === 1 ? busy : { body }));
  const provider = modelsPlugin.providers?.find(({ prefix }) => prefix === "openai");
  const embedder = provider?.connectEmbedder?.("openai/text-embedding-3-small");
  const reply = embedder?.embed(["a", "b"], { signal: new AbortController().signal, warn: () => {} });
  expect(await Effect.runPromise(reply as Effect.Effect<unknown>)).toMatchObject({
    vectors: [
      [1, 0],
      [0, 1],
    ],
    inputTokens: 1e6,
    costUsd: expect.closeTo(0.02),
  });
});
