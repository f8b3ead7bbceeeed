import { defineMemoryStrategy } from "longhaul";
import { describe, it } from "vitest";
import { calling, play, script } from "../../longhaul/test/support.ts";
import { expectSurvivesCuts, shortFork, shortRun } from "./crash-support.ts";

const around = (text: string, before: number, after: number) => (lines: string[]) => {
  const at = lines.findIndex((line) => line.includes(text));
  return Array.from({ length: before + after + 1 }, (_, index) => at - before + index);
};

describe("a crash", () => {
  it("at any write around a payment moves money and stock exactly once", async () => {
    await expectSurvivesCuts(await shortRun(), around('"reason":"payment"', 2, 2));
  });

  it("at a trim leaves the later requests as they would have been", async () => {
    await expectSurvivesCuts(await shortRun(), around('{"type":"context"', 0, 1));
  });

  it("at any of a fork's first writes leaves it with its changes, made once", async () => {
    await expectSurvivesCuts(await shortFork(), () => [1, 2, 3, 4, 5]);
  });

  it("changes nothing for a memory strategy whose state JSON would alter", async () => {
    const counting = defineMemoryStrategy({
      name: "counting",
      description: "Says what its state was.",
      choose: ({ state, context }) => ({
        context: [
          ...context,
          {
            role: "user",
            text: `It was ${(state as { zero?: number } | undefined)?.zero?.toLocaleString()}.`,
          },
        ],
        state: { zero: -0 },
      }),
    });
    const model = script([calling(["wait"])]);
    const played = await play(model, { memory: "counting" }, { memory: [counting] });
    await expectSurvivesCuts({ model, played });
  });
});
