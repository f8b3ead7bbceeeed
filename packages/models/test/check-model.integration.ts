import { expect, it } from "vitest";
import { calling, cli, tempFolder } from "../../longhaul/test/support.ts";
import { serve } from "./support.ts";

const model = { reply: () => calling(["get_stock", { product: "cola" }]) };

it("the command exits 1, and prints the one failed check with its cause", async () => {
  await serve("compatible", { model, toolParser: false });
  const { code, stdout } = await cli(tempFolder(), "check", "model", "local/qwen3-on-ollama");
  const failures = stdout.split("\n").filter((line) => line.startsWith("FAILED"));
  expect([code, failures]).toEqual([1, [expect.stringMatching(/^FAILED +tools .*no tool parser.*--jinja/)]]);
});

it.for([["scripted"], ["local/any", "--set", "seed=1"], ["nobody/any"]])(
  "the command refuses %s",
  async (args) => {
    await serve("compatible");
    expect((await cli(tempFolder(), "check", "model", ...args)).code).toBe(2);
  },
);
