import { checkRun, type RunInput, resume } from "longhaul";
import { describe, expect, it } from "vitest";
import { stallWith } from "../../longhaul/test/stall.ts";
import { calling, journalLines, play, player, storyOf } from "../../longhaul/test/support.ts";

const LONG = { settings: { days: 10 }, memory: { tokens: 500 } };
const usage = { inputTokens: 90, outputTokens: 10 };
const chatter = () => player(() => ({ ...calling(["echo", { text: "Hello." }]), usage }));

describe("a limit", () => {
  it.each<[RunInput["limits"], string, number]>([
    [{ turns: 4 }, "turn-limit", 4],
    [{ messages: 7 }, "message-limit", 3],
    [{ tokens: 450 }, "token-limit", 5],
  ])("of %j finishes the run as censored, with no call past it", async (limits, endReason, turns) => {
    const model = chatter();
    const { summary } = await play(model, { limits });
    expect(summary).toMatchObject({ status: "finished", endReason, turns, censored: true, score: 50 });
    expect(model.requests).toHaveLength(turns);
  });

  it("censors nothing when there is no last day", async () => {
    const { summary } = await play(chatter(), { settings: { days: null }, limits: { turns: 2 } });
    expect(summary).toMatchObject({ endReason: "turn-limit", censored: false });
  });

  it("censors nothing when the last turn reaches the last day", async () => {
    const { summary } = await play("scripted/idle", { limits: { turns: 3 } });
    expect(summary).toMatchObject({ endReason: "horizon", censored: false });
  });

  it.each(["turns", "messages", "tokens"])(
    "on %s can be raised again and again without changing the run",
    async (name) => {
      const unbroken = await play("scripted/random", LONG);
      const step = name === "tokens" ? 3000 : 7;
      const played = await play("scripted/random", { ...LONG, limits: { [name]: step } });
      for (const limit of [2 * step, 3 * step, null]) {
        const summary = await resume(played.id, { ...played.options, limits: { [name]: limit } });
        expect(summary.censored).toBe(limit !== null);
      }
      expect(storyOf(played)).toEqual(storyOf(unbroken));
      expect(await checkRun(played.id, played.options)).toMatchObject(unbroken.summary);
    },
  );

  it("that the environment sets stays lifted once lifted", async () => {
    const environment = stallWith({ defaults: { limits: { turns: 1 } } });
    const { id, options, summary } = await play(
      "scripted/idle",
      { limits: { turns: null } },
      { environment },
    );
    expect(summary.endReason).toBe("horizon");
    expect(await checkRun(id, options)).toMatchObject(summary);
  });

  it("still holds after a resume that does not raise it", async () => {
    const { id, options, summary } = await play(chatter(), { limits: { turns: 2 } });
    expect(await resume(id, options)).toEqual(summary);
    expect(await resume(id, { ...options, limits: { messages: 100 } })).toEqual({
      ...summary,
      setup: expect.not.stringMatching(summary.setup),
    });
  });

  it("cannot reopen a run that reached its last day", async () => {
    const { id, options } = await play("scripted/idle");
    await expect(resume(id, { ...options, limits: { turns: 9 } })).rejects.toThrow(/did not end at a limit/);
  });

  it.each([
    [{ turn: 9 }, /Did you mean "limits.turns"/],
    [{ turns: 0 }, /"limits.turns"/],
    [9, /"limits".*got 9/],
    [null, /"limits".*got null/],
  ])("of %j is refused by a resume, which writes nothing", async (limits, complaint) => {
    const { id, options } = await play(chatter(), { limits: { turns: 2 } });
    const before = journalLines(options.runs, id);
    await expect(resume(id, { ...options, limits: limits as RunInput["limits"] })).rejects.toThrow(complaint);
    expect(journalLines(options.runs, id)).toEqual(before);
  });
});
