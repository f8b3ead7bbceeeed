import { checkRun, type RunInput, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { stall, stallWith } from "../../longhaul/test/stall.ts";
import { type Call, calling, play, player, resultsOf, saying, script } from "../../longhaul/test/support.ts";

const buy: Call = ["buy", { units: 1 }];
const echo: Call = ["echo", { text: "Hello." }];

describe("the tool levers", () => {
  it("leave out a tool of the environment or of a scaffold", async () => {
    const model = script([calling(buy)]);
    const played = await play(model, {
      scaffolds: ["scratchpad"],
      tools: { omit: ["buy", "read_scratchpad"] },
    });
    expect(model.requests[0]?.tools.map(({ name }) => name)).toEqual([
      "echo",
      "wait",
      "write_scratchpad",
      "delete_scratchpad",
    ]);
    expect(resultsOf(played)[0]?.text).toContain('Unknown tool "buy"');
  });

  it("reword one description", async () => {
    const model = script([]);
    await play(model, { tools: { descriptions: { buy: "Acquires." } } });
    expect(model.requests[0]?.tools.slice(0, 2)).toMatchObject([
      { description: "Acquires." },
      { description: "Says a text back." },
    ]);
  });

  it.each([{ omit: ["biy"] }, { unreliable: ["biy"] }, { descriptions: { biy: "Acquires." } }])(
    "refuse a misspelt tool in %j",
    (tools) => expect(play("scripted/idle", { tools })).rejects.toThrow('Did you mean "buy"?'),
  );

  it("allow one call per reply, and say so", async () => {
    const model = script([calling(buy, buy)]);
    const played = await play(model, { tools: { callsPerReply: "one" } });
    expect(model.requests[0]?.briefing).toContain("one tool call in each reply");
    expect(resultsOf(played).slice(0, 2)).toMatchObject([{ ok: true }, { ok: false }]);
  });
});

describe("an unreliable tool", () => {
  it("fails without effect, which spares the wait tool and scaffolds unless they are named", async () => {
    const faults = async (tools: RunInput["tools"]) => {
      const played = await play(script([calling(buy, ["read_scratchpad"], ["wait"])]), {
        scaffolds: ["scratchpad"],
        tools,
      });
      return [
        played.records("event").length > 0,
        ...resultsOf(played)
          .slice(0, 3)
          .map(({ ok }) => ok),
      ];
    };
    expect(await faults({ failRate: 1 })).toEqual([false, false, true, true]);
    expect(await faults({ failRate: 1, unreliable: ["read_scratchpad"] })).toEqual([true, true, false, true]);
  });

  it("repeats its last look-up when stale, but never fakes an action", async () => {
    const look = {
      ...stall.tools[1],
      name: "look",
      parameters: {},
      run: ({ world }) => `Stock ${world.stock}.`,
    };
    const environment = stallWith({ tools: [...stall.tools, look] });
    const played = await play(
      script([calling(["look"], buy, buy, ["look"])]),
      { tools: { staleRate: 1 } },
      { environment },
    );
    expect(
      resultsOf(played)
        .slice(0, 4)
        .map(({ text }) => text.split("\n")[0]),
    ).toEqual(["Stock 0.", "You have 1.", "You have 2.", "Stock 0."]);
  });

  it("takes longer when slow", async () => {
    const played = await play(script([calling(buy)]), { tools: { slowRate: 1, slowFactor: 4 } });
    const [first, second] = played.records("turn");
    expect(second.time - first.time).toBe(40);
  });

  it.each([
    ["failRate", "failed"],
    ["staleRate", "stale"],
    ["slowRate", "slow"],
  ])("is struck at its %s, by the seed alone, and SQL shows it", async (lever, fault) => {
    const struck = async (seed: number) => {
      const model = player(() => calling(...Array<Call>(100).fill(echo)));
      const played = await play(model, { seed, tools: { [lever]: 0.25 }, limits: { turns: 4 } });
      return { ...played, faults: played.records("message").map((each) => each.fault) };
    };
    const { faults, id, options } = await struck(1);
    const count = faults.filter(Boolean).length;
    expect(count / 400).toBeCloseTo(0.25, 1);
    expect((await struck(1)).faults).toEqual(faults);
    expect((await struck(2)).faults).not.toEqual(faults);
    expect(
      await sql(
        "select fault, count(*) as count from tool_calls where fault is not null group by all",
        options,
      ),
    ).toEqual([{ fault, count }]);
    await checkRun(id, options);
  });
});

describe("the prompt levers", () => {
  it.each([
    [{ briefing: "Sell." }, "Sell."],
    [{ append: "Be kind." }, 'You run the stall "main".\n\nBe kind.'],
    [{ briefing: "Sell.", append: "Be kind." }, "Sell.\n\nBe kind."],
  ])("make the briefing from %j", async (prompt, briefing) => {
    const model = script([]);
    await play(model, { prompt });
    expect(model.requests[0]?.briefing).toBe(briefing);
  });

  it("replace the nudge", async () => {
    const model = script([saying("Hm.")]);
    await play(model, { prompt: { nudge: "Get on." } });
    expect(model.requests[1]?.messages.at(-1)).toEqual({
      role: "user",
      text: expect.stringContaining("]\nGet on."),
    });
  });
});
