import { type ModelRequest, probe } from "longhaul";
import { describe, expect, it } from "vitest";
import { saying } from "../../longhaul/test/support.ts";
import { MATRIX, playOn, serve, trader } from "../../models/test/support.ts";

describe("strict providers", () => {
  it.each(MATRIX)("$model takes a probe, also where a call is required", async (profile) => {
    const reply = (request: ModelRequest) =>
      request.options.toolChoice !== "required" &&
      JSON.stringify(request.messages.at(-1)).includes("JSON object")
        ? saying('{"day": 2}')
        : trader.reply(request);
    const mock = await serve(profile.protocol, { model: { reply } });
    const { id, options } = await playOn({
      ...profile,
      modelOptions: { ...profile.modelOptions, toolChoice: "required" },
    });
    const { runs } = await probe(id, { ...options, every: "2d" });
    expect(mock.rejections).toEqual([]);
    expect(runs[0].facts.right).toBe(1);
  });
});
