import {
  askModel,
  askSource,
  checkRun,
  defineMemoryStrategy,
  defineSource,
  defineTool,
  resume,
  textOf,
} from "longhaul";
import { describe, expect, it } from "vitest";
import { bought, type StallContext, stallWith } from "../../longhaul/test/stall.ts";
import { calling, type Extras, play, player, saying, storyOf } from "../../longhaul/test/support.ts";

/** A source whose answers depend on how many it has given, so that none can be recomputed. */
function oracle(failsAt = Infinity) {
  const state = { answered: 0, failsAt };
  const source = defineSource({
    name: "oracle",
    async fetch(_: string) {
      if (state.answered >= state.failsAt) throw new Error("Switched off.");
      return ++state.answered;
    },
  });
  return { source, state };
}
type Oracle = ReturnType<typeof oracle>["source"];

const ASKERS: Record<string, (source: Oracle) => Extras> = {
  "a tool": (source) => ({
    environment: stallWith({
      extraTools: () => [
        defineTool({
          name: "consult",
          description: "Asks twice, and buys the sum.",
          parameters: {},
          minutes: 30,
          run: ({ emit }: StallContext) =>
            askSource(source, "first", (first) =>
              askSource(source, "second", (second) => {
                emit(bought({ units: first + second }));
                return `Bought ${first + second}.`;
              }),
            ),
        }),
      ],
    }),
  }),
  "a rule": (source) => ({
    environment: stallWith({
      startDay({ ask, emit }) {
        for (const which of ["first", "second"])
          ask(askSource(source, which, (units) => emit(bought({ units }))));
      },
    }),
  }),
  "a memory strategy": (source) => ({
    memory: [
      defineMemoryStrategy<{}, number>({
        name: "hosted",
        description: "Keeps a running total.",
        choose: ({ state = 0 }) =>
          askSource(source, "first", (first) =>
            askSource(source, "second", (second) => ({
              context: [{ role: "user", text: `Total: ${state + first + second}` }],
              state: state + first + second,
            })),
          ),
      }),
    ],
  }),
};

describe.each(Object.entries(ASKERS))("a question from %s", (_, extrasWith) => {
  async function playWith(source: Oracle) {
    const extras = extrasWith(source);
    const model = player(() => calling(["consult"], ["wait"]));
    const played = await play(
      model,
      { memory: extras.memory?.[0]?.name ?? "window" },
      { ...extras, sources: [source] },
    );
    return { ...played, requests: model.requests };
  }

  it("replays with its source switched off", async () => {
    const { source, state } = oracle();
    const { id, options, summary, records } = await playWith(source);
    expect(records("answer").map(({ value }) => value)).toEqual([1, 2, 3, 4, 5, 6]);
    state.failsAt = 0;
    expect(await checkRun(id, options)).toMatchObject({ ...summary, status: "finished" });
  });

  it.each([0, 2, 3])(
    "pauses when its source fails after %d answers, and asks for none again",
    async (answers) => {
      const { source, state } = oracle(answers);
      const played = await playWith(source);
      expect(played.summary).toMatchObject({ status: "paused", endReason: "oracle: Switched off." });
      state.failsAt = Infinity;
      await resume(played.id, played.options);
      expect(state.answered).toBe(6);
      const unbroken = await playWith(oracle().source);
      expect(storyOf(played)).toEqual(storyOf(unbroken));
      expect(played.requests).toEqual(unbroken.requests);
    },
  );
});

describe("a question to a model", () => {
  it("is sent without tools, is paid for, and is no turn", async () => {
    const writer = { ...player(() => ({ ...saying("Sunny."), costUsd: 1 })), name: "writer" };
    const question = { purpose: "forecast", model: "writer", briefing: "Be brief.", text: "Weather?" };
    const environment = stallWith({
      morning: ({ ask, notify }) => ask(askModel(question, ({ parts }) => notify(textOf(parts)))),
    });
    const played = await play("scripted/idle", {}, { environment, models: [writer] });
    expect(played.summary).toMatchObject({ turns: 3, costUsd: 3 });
    expect(played.records("message")[1]?.message.text).toContain("Sunny.");
    await checkRun(played.id, played.options);
    expect(writer.requests).toHaveLength(3);
    expect(writer.requests[0]).toMatchObject({
      briefing: "Be brief.",
      tools: [],
      messages: [{ text: "Weather?" }],
    });
  });
});
