import { checkRun, type ModelReply, resume } from "longhaul";
import { describe, expect, it } from "vitest";
import { type Call, calling, play, resultsOf, script } from "../../../packages/longhaul/test/support.ts";

const remind = (day: number, time?: string): Call => [
  "create_reminder",
  { day, text: "Ring.", ...(time && { time }) },
];
const playing = (replies: ModelReply[], turns = 50) =>
  play(script(replies), { scaffolds: ["reminders"], limits: { turns } });
const fired = (played: Parameters<typeof resultsOf>[0]) =>
  resultsOf(played).flatMap(({ text }) => text.match(/^Reminder \d+, at .*(?=:\nRing)/gm) ?? []);

describe("a reminder", () => {
  it.each([
    ["wakes a waiting agent at its time", remind(2, "14:30"), "day 2, 14:30"],
    ["comes in the morning when it has no time", remind(2), "day 2, 08:00"],
    ["waits for the morning when it is set for the night", remind(1, "23:00"), "day 2, 08:00"],
  ])("%s, and only once", async (_, call, when) => {
    expect(fired(await playing([calling(call)]))).toEqual([`Reminder 1, at ${when}`]);
  });

  it("tells an agent that its wait ended early, and lets it wait again", async () => {
    const played = await playing([calling(remind(1, "14:30"), ["wait"])]);
    expect(resultsOf(played)[1]?.text).toContain("Your wait ended early.");
    expect(played.summary).toMatchObject({ turns: 4, days: 3 });
  });

  it("rides on the next result of an agent that is at work", async () => {
    const buy: Call = ["buy", { units: 1 }];
    expect(fired(await playing([calling(remind(1, "8:20"), buy, buy, buy, buy)]))).toEqual([
      "Reminder 1, at day 1, 08:25",
    ]);
  });

  it("is not lost among many for the same time", async () => {
    const played = await playing([calling(...Array<Call>(8).fill(remind(2, "10:00")))]);
    expect(fired(played).map((line) => line.slice(0, 24))).toEqual(
      Array.from({ length: 8 }, (_, at) => `Reminder ${at + 1}, at day 2, 10`),
    );
  });

  it("fires once across a resume", async () => {
    const played = await playing([calling(remind(1, "10:00"), remind(2, "10:00"), ["wait"])], 1);
    await resume(played.id, { ...played.options, limits: { turns: 50 } });
    await checkRun(played.id, played.options);
    expect(fired(played)).toEqual(["Reminder 1, at day 1, 10:00", "Reminder 2, at day 2, 10:00"]);
  });

  it("can be listed and deleted", async () => {
    const erase: Call = ["delete_reminder", { id: 1 }];
    const played = await playing([calling(remind(3), remind(2, "9:15"), ["list_reminders"], erase, erase)]);
    expect(resultsOf(played).slice(2, 5)).toMatchObject([
      { text: "2 | day 2, 09:15 | Ring.\n1 | day 3, 00:00 | Ring." },
      { ok: true },
      { ok: false },
    ]);
    expect(fired(played)).toEqual(["Reminder 2, at day 2, 09:15"]);
  });

  it.each([
    ["7:00", "has passed"],
    ["24:00", "such as 14:30"],
    ["noon", "such as 14:30"],
  ])("for %s today is refused", async (time, text) => {
    const [result] = resultsOf(await playing([calling(remind(1, time))]));
    expect(result).toEqual({ ok: false, text: expect.stringContaining(text) });
  });
});
