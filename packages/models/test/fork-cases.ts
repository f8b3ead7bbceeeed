import type { ModelRequest } from "longhaul";
import { expect } from "vitest";
import { calling, saying } from "../../longhaul/test/support.ts";
import { expectAccepted, forkOf, type Profile, playOn, serve } from "./support.ts";

const NUDGED_TURN = 3;

/** Talks and calls in parallel, only talks on its third turn, and fills a small window in a few more. */
const chatty = {
  reply({ messages }: ModelRequest) {
    const isNudged = messages.filter(({ role }) => role === "assistant").length === NUDGED_TURN - 1;
    if (isNudged && messages.at(-1)?.role === "tool" && messages.at(-1)?.text.includes("[Day 2,"))
      return saying("Let me think.");
    const { parts } = calling(["echo", { text: "word ", times: 60 }], ["wait"]);
    return { parts: [...saying("On it.").parts, ...parts] };
  },
};

const MOMENTS = ["in a tool loop", "with a message", "after a nudge", "after a trim"] as const;
type Moment = (typeof MOMENTS)[number];

/** Plays a run on one model, and forks it to each of the others at each moment. */
export async function expectForksAccepted(
  from: Profile,
  targets: ReadonlyArray<Profile>,
  moments: ReadonlyArray<Moment> = MOMENTS,
): Promise<void> {
  const source = await serve(from.protocol, { model: chatty });
  const parent = await playOn(from, {
    settings: { days: 20 },
    memory: { tokens: 900 },
    limits: { turns: 12 },
  });
  expectAccepted(parent, source);
  expect(parent.records("reply")[NUDGED_TURN - 1]?.parts.some(({ type }) => type === "call")).toBe(false);
  const trimmedTurn = parent.records("request").findIndex(({ trims }) => trims > 0) + 1;
  expect(trimmedTurn).toBeGreaterThan(NUDGED_TURN);
  const inputs = {
    "in a tool loop": { turn: 2 },
    "with a message": { turn: 2, say: "Mind the cash." },
    "after a nudge": { turn: NUDGED_TURN },
    "after a trim": { turn: trimmedTurn },
  };

  for (const { protocol, model, modelOptions } of targets) {
    const mock = await serve(protocol, { model: chatty });
    for (const moment of moments) {
      // Long enough to trim again while it still holds some of the parent's turns.
      const changes = {
        model,
        modelOptions: { reasoningEffort: null, ...modelOptions },
        limits: { turns: 5 },
      };
      const child = await forkOf(parent, { ...inputs[moment], changes: changes as never });
      expectAccepted(child, mock, `${from.model} to ${model} ${moment}`);
      expect(child.summary.turns).toBe(5);
    }
  }
}
