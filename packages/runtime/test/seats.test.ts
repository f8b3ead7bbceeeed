import { setImmediate } from "node:timers/promises";
import { Chance, checkRun, type ModelRequest, resume } from "longhaul";
import { describe, expect, it } from "vitest";
import { quickOrFull } from "../../longhaul/test/depth.ts";
import { stallWith } from "../../longhaul/test/stall.ts";
import { calling, play, player, storyOf } from "../../longhaul/test/support.ts";

const SEATS = ["north", "south", "east"];
const environment = stallWith({ seats: SEATS });

const keyOf = ({ seed, messages }: ModelRequest): string => `${seed} ${messages.length}`;

/** Its replies depend on the request alone. The order in which they arrive depends on the jitter. */
function jittery(jitter: number, isDown = (_index: number) => false) {
  return player(async (index, request) => {
    if (isDown(index)) throw new Error("Down.");
    for (let ticks = Chance.fromSeed(jitter, index).integer(0, 20); ticks > 0; ticks--) await setImmediate();
    const chance = Chance.fromSeed(keyOf(request));
    if (chance.happens(0.25)) return calling(["wait"]);
    return chance.happens(0.6) ? calling(["buy", { units: 2 }]) : calling(["echo", { text: "Hm." }]);
  });
}

describe("several seats", () => {
  it.each([{}, { turns: 11 }, { messages: 20 }, { tokens: 4000 }])(
    "play the same run whichever reply comes first, under limits %j",
    async (limits) => {
      const [first, ...others] = await Promise.all(
        [1, 2, 3, 4].map((jitter) => play(jittery(jitter), { limits }, { environment })),
      );
      const arrivals = others.map((played) => played.records("reply").map(({ request }) => request));
      expect(new Set(arrivals.map(String)).size).toBeGreaterThan(1);
      for (const played of others) {
        expect(storyOf(played)).toEqual(storyOf(first!));
        expect(await checkRun(played.id, played.options)).toMatchObject(first!.summary);
      }
    },
  );

  it("take their turns in order of simulated time, and each get a score", async () => {
    const { records } = await play(jittery(1), {}, { environment });
    const times = records("turn").map(({ time }) => time);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(Object.keys(records("finished")[0]!.scores)).toEqual(SEATS);
  });

  it("keep the replies in flight when one seat's model fails", async () => {
    const model = jittery(1, (index) => index === 1);
    const played = await play(model, {}, { environment });
    expect(played.summary.status).toBe("paused");
    expect(played.records("reply")).toHaveLength(2);
    const { turns } = await resume(played.id, played.options);
    expect(model.requests).toHaveLength(turns + 1);
    expect(storyOf(played)).toEqual(storyOf(await play(jittery(2), {}, { environment })));
  });

  it("lose no paid reply at a limit", async () => {
    const unbroken = storyOf(await play(jittery(2), {}, { environment }));
    for (let turns = 2; turns < quickOrFull(8, 14); turns++) {
      const model = jittery(turns);
      const played = await play(model, { limits: { turns } }, { environment });
      expect(played.records("reply")).toHaveLength(turns);
      await resume(played.id, { ...played.options, limits: { turns: null } });
      expect(new Set(model.requests.map(keyOf)).size).toBe(model.requests.length);
      const withoutIds = (story: unknown[]) => JSON.stringify(story).replace(/"request":\d+/g, "");
      expect(withoutIds(storyOf(played))).toEqual(withoutIds(unbroken));
    }
  });

  it("play on when one of them ends", async () => {
    const failing = stallWith({
      seats: SEATS,
      endDay: ({ seat, end }) => void (seat === "south" && end("bankrupt")),
    });
    const { records, summary } = await play("scripted/idle", {}, { environment: failing });
    expect(records("day").filter(({ seat }) => seat === "south")).toHaveLength(1);
    expect(summary).toMatchObject({ endReason: "horizon", days: 3, turns: 7 });
  });
});
