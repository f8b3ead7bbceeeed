import { readdirSync } from "node:fs";
import { BadInput, defineMemoryStrategy, type RunInput, run } from "longhaul";
import { describe, expect, it } from "vitest";
import { stallWith } from "./stall.ts";
import { play, tempFolder } from "./support.ts";

describe("a run's configuration", () => {
  it.each<[object, RegExp]>([
    [{ environment: "vendng" }, /Unknown environment "vendng". Did you mean "vending"/],
    [{ environment: "vending@99" }, /Unknown environment "vending@99"/],
    [{ model: "scriptd" }, /Unknown model "scriptd". Did you mean "scripted"/],
    [{ model: "scripted/idel" }, /Did you mean "scripted\/idle"/],
    [{ model: undefined }, /"model" is missing/],
    [{ sead: 1 }, /Did you mean "seed"/],
    [{ seed: 1.5 }, /"seed".*integer/],
    [{ days: 5 }, /Did you mean "settings.days"/],
    [{ tokens: 4000 }, /limits.tokens, memory.tokens/],
    [{ settings: { dais: 5 } }, /Did you mean "settings.days"/],
    [{ settings: { days: 0 } }, /"settings.days".*nearest valid value is 1\./],
    [{ memory: "windw" }, /Did you mean "window"/],
    [{ memory: null }, /"memory".*got null/],
    [{ memory: { tokens: 10 } }, /"memory.tokens".*nearest valid value is 500/],
    [{ memory: { keep: 30 } }, /"memory.keep".*nearest valid value is 1\./],
    [{ scaffolds: ["scratch"] }, /Did you mean "scratchpad"/],
    [{ scaffolds: null }, /"scaffolds".*\[\] for none/],
    [{ scaffolds: [{ size: 1 }] }, /"scaffolds".*list of names/],
    [{ scaffolds: ["scratchpad", "scratchpad"] }, /both offer the tool/],
    [{ limits: { turns: -1 } }, /"limits.turns"/],
    [{ price: { input: 3 } }, /"price.output" is missing/],
  ])("is refused before anything is written when it has %j", async (changes, complaint) => {
    const runs = tempFolder();
    const config = { environment: "vending", model: "scripted", ...changes } as RunInput;
    const error = await run(config, { runs }).catch((cause: unknown) => cause);
    expect(error).toBeInstanceOf(BadInput);
    expect((error as BadInput).message).toMatch(complaint);
    expect(readdirSync(runs)).toEqual([]);
  });

  const environment = stallWith({
    defaults: { memory: { tokens: 2000, keep: 0.4 }, scaffolds: ["scratchpad"], limits: { turns: 50 } },
  });

  it("is journaled with the environment's defaults filled in", async () => {
    const { records } = await play("scripted/idle", { memory: { tokens: 900 } }, { environment });
    expect(records("header")[0]?.config).toEqual({
      environment: "stall@1",
      guards: [],
      model: "scripted/idle",
      modelOptions: {},
      seed: 1,
      settings: { days: 3 },
      memory: { name: "window", tokens: 900, keep: 0.4, slide: false },
      scaffolds: [{ name: "scratchpad", allowance: null, pin: false }],
      limits: { turns: 50 },
    });
  });

  it("keeps the budget, but not the options, when another memory strategy is chosen", async () => {
    const memory = [
      defineMemoryStrategy({ name: "all", description: "Keeps all.", choose: () => undefined }),
    ];
    const { records } = await play("scripted/idle", { memory: "all" }, { environment, memory });
    expect(records("header")[0]?.config.memory).toEqual({ name: "all", tokens: 2000 });
  });
});
