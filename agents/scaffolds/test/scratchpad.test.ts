import { call } from "longhaul";
import { describe, expect, it } from "vitest";
import { stallWith } from "../../../packages/longhaul/test/stall.ts";
import {
  type Call,
  calling,
  play,
  player,
  resultsOf,
  script,
} from "../../../packages/longhaul/test/support.ts";

const scaffolds = ["scratchpad"];
const write = (text: string): Call => ["write_scratchpad", { text }];
const read: Call = ["read_scratchpad"];

describe("the scratchpad", () => {
  it.each<[string, Call[], string]>([
    ["starts empty", [], "The scratchpad is empty."],
    ["adds each text on a new line", [write("one"), write("two")], "one\ntwo"],
    ["can be replaced", [write("one"), ["write_scratchpad", { text: "two", replace: true }]], "two"],
    ["can be emptied", [write("one"), ["delete_scratchpad"], write("two")], "two"],
    ["is unchanged by a refused call", [write("one"), ["write_scratchpad", { replace: true }]], "one"],
  ])("%s", async (_, calls, text) => {
    const played = await play(script([calling(["wait"], ...calls, read)]), { scaffolds });
    expect(resultsOf(played)[calls.length + 1]).toEqual({ ok: true, text });
  });

  it("outlasts the window", async () => {
    const filler = calling(["echo", { text: " word", times: 200 }]);
    const model = script([calling(write("The code is 42.")), filler, filler, filler, calling(read)]);
    await play(model, { scaffolds, memory: { tokens: 500 } });
    expect(JSON.stringify(model.requests[4]?.messages)).not.toContain("code is 42");
    expect(JSON.stringify(model.requests[5]?.messages)).toContain("code is 42");
  });

  it("is rebuilt when a run is reopened", async () => {
    const { id, options } = await play("external", { scaffolds });
    await call(id, "write_scratchpad", { text: "The code is 42." }, options);
    expect((await call(id, "read_scratchpad", {}, options)).result).toContain("The code is 42.");
  });

  it("is not shared between seats", async () => {
    const model = player((_, { briefing }) => calling(["wait"], write(briefing), read));
    const environment = stallWith({ seats: ["north", "south"] });
    const played = await play(model, { scaffolds, settings: { days: 2 } }, { environment });
    const pads = resultsOf(played).filter(({ text }) => text.startsWith("You run"));
    expect(pads.map(({ text }) => text)).toEqual([
      'You run the stall "north".',
      'You run the stall "south".',
    ]);
  });

  it("is offered only to agents that carry it", async () => {
    const played = await play(script([calling(read)]), { scaffolds: [] });
    expect(resultsOf(played)[0]?.text).toContain('Unknown tool "read_scratchpad"');
  });
});
