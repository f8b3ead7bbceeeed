import { checkModel } from "longhaul";
import type { MockProviderOptions } from "longhaul/testkit";
import { expect, it } from "vitest";
import { calling, saying } from "../../longhaul/test/support.ts";
import { PROFILES, serve } from "./support.ts";

const model = { reply: () => calling(["get_stock", { product: "cola" }]) };
const small = { memory: { tokens: 8000 } };

it.for(PROFILES)("$model passes in three calls, or four", async ({ protocol, model: name, modelOptions }) => {
  const mock = await serve(protocol, { model });
  const { ok, checks, calls } = await checkModel(name, { ...small, modelOptions });
  expect([ok, mock.rejections], JSON.stringify(checks)).toEqual([true, []]);
  expect(calls).toBe(name.includes("vllm") ? 4 : 3);
});

it.for<[string, MockProviderOptions, RegExp]>([
  ["tools", { toolParser: false }, /no tool parser.*--jinja/],
  ["tools", { model: { reply: () => saying("I would rather not.") } }, /even when one was required/],
  ["context", { contextWindow: 32_768 }, /cuts the context.*OLLAMA_CONTEXT_LENGTH/],
  ["caching", { caching: false }, /cache reads are far below/],
  ["reply", { fault: () => "no-credit" }, /no credits/],
  ["reply", { fault: () => "overloaded" }, /HTTP 503/],
  ["reasoning", { fault: (number) => (number === 2 ? "bad-key" : undefined) }, /own reply back/],
])("fails the check %s alone, and names the cause (%#)", async ([name, options, cause]) => {
  await serve("compatible", { model, ...options });
  const { ok, checks } = await checkModel("local/qwen3-on-ollama");
  expect([ok, checks.filter(({ status }) => status === "failed")]).toMatchObject([
    false,
    [{ name, detail: expect.stringMatching(cause) }],
  ]);
});

it("warns of what leaves the results right: a changed effort, a small window and no price", async () => {
  await serve("google", { model, contextWindow: 7000 });
  const { ok, checks } = await checkModel("google/gemini-3.1-pro-unlisted", {
    ...small,
    modelOptions: { reasoningEffort: "xhigh" },
  });
  expect(ok).toBe(true);
  expect(checks.filter(({ status }) => status === "warning").map(({ name }) => name)).toEqual(
    expect.arrayContaining(["options", "context"]),
  );
  await serve("compatible", { model });
  expect((await checkModel("local/any", small)).checks.at(-1)).toMatchObject({
    name: "price",
    status: "warning",
  });
  expect((await checkModel("local/any", { ...small, price: { input: 1, output: 1 } })).costUsd).toBeCloseTo(
    0.03,
    1,
  );
});
