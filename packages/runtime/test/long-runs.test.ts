import { setImmediate } from "node:timers/promises";
import { Chance, checkRun, defineTool, resume, run, Schema, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { quickOrFull } from "../../longhaul/test/depth.ts";
import { stall, stallWith } from "../../longhaul/test/stall.ts";
import { calling, journalLines, play, player, resultsOf, script } from "../../longhaul/test/support.ts";
import { chatty, forkOf, sentDuring, timeless } from "./fork-support.ts";

describe("a window", () => {
  it.each([0.3, 0.8])(
    "keeps, not evicts, the share %d of a hundred equal turns, and the task",
    async (keep) => {
      const turn = calling(["echo", { text: "word ", times: 50 }]);
      const playWith = (tokens: number) =>
        play(
          player(() => turn),
          { memory: { tokens, keep }, limits: { turns: 105 } },
        );
      const hundredTurns = (await playWith(1e6)).records("request")[100]!.contextTokens;
      const [trim] = (await playWith(hundredTurns)).records("context");
      const [task, kept] = trim!.parts as Array<{ from: number; to: number }>;
      expect(task).toEqual({ from: 0, to: 1 });
      expect(Math.abs((kept!.to - kept!.from) / 2 - 100 * keep)).toBeLessThanOrEqual(1);
    },
  );
});

describe("a journal", () => {
  it("grows in step with the turns, not with their square, and still gives any request back", async () => {
    const [turns, forkTurn] = quickOrFull([200, 234], [1000, 1234]);
    const model = chatty();
    const played = await play(model, {
      settings: { days: null },
      memory: { tokens: 4000 },
      limits: { turns },
    });
    const { id, options } = played;
    const size = () => journalLines(options.runs, id).join("\n").length;
    const half = size();
    await resume(id, { ...options, limits: { turns: 2 * turns } });
    expect(size() / half).toBeCloseTo(2, 0);
    const [rebuilt] = await sentDuring(model, () =>
      forkOf(played, { turn: forkTurn, changes: { limits: { turns: 1 } } }),
    );
    expect(rebuilt).toEqual([model.requests[forkTurn]]);
  });
});

describe("runs in one process", () => {
  it("share no luck: each seed gives the same run alone and among others", async () => {
    const steady = chatty();
    const model = player(async (index, request) => {
      for (let ticks = Chance.fromSeed(index).integer(0, 9); ticks > 0; ticks--) await setImmediate();
      return steady.reply(request, { signal: AbortSignal.abort(), warn() {} }) as never;
    });
    const { options } = await play("scripted/idle", {}, { models: [model] });
    const journalOf = async (seed: number) => {
      const { id } = await run({ environment: "stall", model: "player", seed }, options);
      return timeless(journalLines(options.runs, id));
    };
    const alone = [await journalOf(1), await journalOf(2), await journalOf(3), await journalOf(4)];
    expect(await Promise.all([1, 2, 3, 4].map(journalOf))).toEqual(alone);
  });
});

describe("a new version of an environment", () => {
  it("does not take over the old one's journal", async () => {
    const { id, options } = await play("external");
    const plugins = [{ name: "test", environments: [stallWith({ version: 2 })] }];
    await expect(resume(id, { ...options, plugins })).rejects.toThrow(/stall@1/);
  });
});

describe("awkward values", () => {
  it("NUL survives in a tool result and in a scaffold, through a resume and into SQL", async () => {
    const text = "a\u0000b";
    const model = script([
      calling(["echo", { text }], ["write_scratchpad", { text }]),
      calling(["read_scratchpad"]),
    ]);
    const played = await play(model, { scaffolds: ["scratchpad"], limits: { turns: 1 } });
    await resume(played.id, { ...played.options, limits: { turns: 2 } });
    const results = await sql(
      "SELECT result FROM tool_calls WHERE tool <> 'write_scratchpad'",
      played.options,
    );
    expect(results).toEqual([1, 2].map(() => ({ result: expect.stringContaining(text) })));
  });

  it.each<[string, Parameters<typeof stallWith>[0]]>([
    ["a score of NaN", { score: () => Number.NaN }],
    ["a score of -Infinity", { score: () => -Infinity }],
    ["a fact of NaN", { facts: () => ({ cash: Number.NaN }) }],
  ])(
    "%s fails the run, is never taken for zero or null, and leaves a journal that loads",
    async (_, changes) => {
      const { id, options, summary } = await play(script([]), {}, { environment: stallWith(changes) });
      expect(await sql("SELECT status, score FROM runs", options)).toEqual([
        { status: "failed", score: null },
      ]);
      expect(await checkRun(id, options)).toMatchObject(summary);
    },
  );

  it("a huge integer is never rounded, from a tool or from a model", async () => {
    const big = defineTool({
      name: "big",
      description: "Gives a huge number.",
      parameters: { number: Schema.optionalKey(Schema.Finite) },
      minutes: 1,
      run: () => (10n ** 20n + 1n) as never,
    });
    const model = script([calling(["big"], ["big", '{"number": 12345678901234567891}'])]);
    const played = await play(model, {}, { environment: stallWith({ tools: [...stall.tools, big] }) });
    expect(resultsOf(played).slice(0, 2)).toEqual([
      { ok: true, text: expect.stringMatching(/^100000000000000000001\b/) },
      { ok: false, text: expect.stringContaining("too large to be exact") },
    ]);
    const [row] = await sql("SELECT arguments FROM tool_calls WHERE NOT ok", played.options);
    expect(String(row?.arguments)).toContain("12345678901234567891");
  });
});
