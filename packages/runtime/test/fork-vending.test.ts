import { describe, expect, it } from "vitest";
import { type Played, play } from "../../longhaul/test/support.ts";
import { forkOf, turnOf } from "./fork-support.ts";

const vending = (settings: Record<string, unknown>, seed = 1, model = "scripted") =>
  play(model, { environment: "vending", seed, settings });
const eventsOf = (played: Played, kind: string) =>
  played.records("event").filter((event) => event.kind === kind);
const weatherOf = (played: Played) => played.records("day").map(({ weather }) => weather);

describe("a fork of vending", () => {
  it("charges a new daily fee from the day of the fork, and has no ceiling", async () => {
    const parent = await vending({ days: 4 }, 1, "scripted/idle");
    const child = await forkOf(parent, { turn: 2, changes: { settings: { dailyFee: 10 } } });
    expect(child.summary).toMatchObject({ score: parent.summary.score! - 2 * 8, ceiling: null });
    expect(child.records("agent")[0]?.briefing).toContain("$10");
  });

  it("refuses a setting that the world was made from, and names those that may change", async () => {
    const parent = await vending({ days: 2 }, 1, "scripted/idle");
    await expect(forkOf(parent, { turn: 1, changes: { settings: { footfall: 2 } } })).rejects.toThrow(
      /cannot change "settings.footfall".*days, .*dailyFee/,
    );
  });

  it.each([1, 2, 3])(
    "with a new seed keeps today's weather and the fate of a paid order, on seed %d",
    async (seed) => {
      const parent = await vending({ days: 24, supplierFaults: 10 }, seed);
      const turn = turnOf(parent, "order-paid");
      const id = eventsOf(parent, "order-paid")[0]?.data.id;
      const fateIn = (played: Played) =>
        [...eventsOf(played, "order-delivered"), ...eventsOf(played, "order-closed")].filter(
          ({ data }) => data.id === id,
        );
      const child = await forkOf(parent, { turn, changes: { seed: 77 } });

      const [today, ...later] = weatherOf(child);
      const [parentsToday, ...parentsLater] = weatherOf(parent).slice(-1 - later.length);
      expect(today).toBe(parentsToday);
      expect(later).not.toEqual(parentsLater);
      expect(fateIn(parent)).not.toEqual([]);
      expect(fateIn(child)).toEqual(fateIn(parent));
    },
  );

  it("with a new seed meets that seed's weather, and its parent's suppliers", async () => {
    const [parent, stranger] = [await vending({ days: 6 }), await vending({ days: 6 }, 77)];
    const child = await forkOf(parent, { turn: 0, changes: { seed: 77 } });
    expect(weatherOf(child)).toEqual([weatherOf(parent)[0], ...weatherOf(stranger).slice(1)]);
    const firstQuotes = (played: Played) =>
      eventsOf(played, "mail-received")
        .slice(0, 3)
        .map(({ data }) => data.body);
    expect(firstQuotes(child)).toEqual(firstQuotes(parent));
    expect(firstQuotes(child)).not.toEqual(firstQuotes(stranger));
  });
});
