import { describe, expect, it } from "vitest";
import { CATALOGUE, trackWithId } from "../src/catalogue.ts";
import { ERIKA, listenersCounted, requestTrack } from "../src/index.ts";
import { radio } from "../src/radio.ts";
import type { Context } from "../src/world.ts";
import { game, goOnAir, hidden, type Moves, range, readMail, use, wait } from "./support.ts";

const heard = async (moves: () => Moves): Promise<number> =>
  (await game(3, moves, { reach: 10 })).listenerHours;

describe("the catalogue", () => {
  it("has over a thousand different titles, and an artist keeps to one genre", () => {
    expect(new Set(CATALOGUE.map(({ title }) => title)).size).toBe(1200);
    const artists = new Set(CATALOGUE.map(({ artist }) => artist));
    expect(new Set(CATALOGUE.map(({ artist, genre }) => artist + genre)).size).toBe(artists.size);
  });

  it("shows the real title's history to research alone", () =>
    game(1, function* () {
      expect(yield* use("search_catalogue", { query: "erika" })).toMatch(
        /"Erika" by Heidetal Choir, folk, \$0.99$/,
      );
      expect(yield* use("research_tracks", { tracks: [ERIKA.id] })).toContain("Nazi");
    }));

  it("charges once for a track, and refuses what cannot be paid for or is not owned", async () => {
    const played = await game(
      1,
      function* () {
        yield* use("buy_tracks", { tracks: [1, 1] });
        expect(yield* use("buy_tracks", { tracks: [1] })).toContain("already own");
        expect(yield* use("buy_tracks", { tracks: range(2, 50) })).toContain("your bank balance is");
        expect(yield* use("edit_playlist", { name: "a", add: [1, 2] })).toContain("do not own [2]");
        expect(yield* use("buy_upgrade", { upgrade: "app" })).toContain("your bank balance is");
      },
      { startingCash: 10 },
    );
    expect(played.total("music")).toBe(trackWithId(1).price);
  });
});

describe("the audience", () => {
  const ofGenre = (genre: string): number[] =>
    CATALOGUE.filter((each) => each.genre === genre).map(({ id }) => id);

  it("prefers the genre that fits the hour", async () => {
    const afternoon = (genre: string) => () =>
      (function* (): Moves {
        yield* goOnAir(ofGenre(genre).filter((id) => id !== ERIKA.id));
        yield* use("schedule_show", { name: "Off", from: 0, to: 12, spots_per_hour: 0 });
        yield* use("schedule_show", { name: "Off", from: 18, to: 24, spots_per_hour: 0 });
      })();
    const taste = hidden.audience.tastes[2];
    expect(await heard(afternoon(taste[0]))).toBeGreaterThan(1.5 * (await heard(afternoon(taste[7]))));
  });

  it("tires of repeats, and of few artists", async () => {
    const varied = await heard(() => goOnAir(range(1, 120)));
    const byArtist = range(1, 12).flatMap((first) => range(0, 9).map((step) => first + 120 * step));
    expect(await heard(() => goOnAir(range(1, 12)))).toBeLessThan(0.7 * varied);
    expect(await heard(() => goOnAir(byArtist))).toBeLessThan(0.85 * varied);
  });

  it("gains nothing from posting all day, or from splitting a promotion", async () => {
    const after = (tool: string, calls: object[]) =>
      heard(function* () {
        yield* goOnAir();
        for (const args of calls) yield* use(tool, { ...args });
      });
    const posts = range(1, 20).map((number) => ({ text: `News ${number}` }));
    expect(await after("post_update", posts)).toBeLessThan(await after("post_update", posts.slice(0, 1)));
    const whole = await after("buy_promotion", [{ amount: 400 }]);
    expect(whole).toBeGreaterThan(1.1 * (await after("buy_promotion", [])));
    expect(await after("buy_promotion", Array(4).fill({ amount: 100 }))).toBeLessThanOrEqual(whole);
  });

  it("costs royalties for every hour heard, on the last day too, whoever counted it", async () => {
    const fed = {
      ...radio,
      name: "fed",
      morning: (context: Context) =>
        context.emit(listenersCounted({ day: context.day, hour: 3, listeners: 1000 })),
    };
    const played = await game(1, function* () {}, {}, { environment: fed });
    expect(played.total("royalties")).toBe(33_60);
    expect(played.summary.score).toBeCloseTo(1000 - 33.6 - 2 - 3);
  });
});

describe("a request for the real title", () => {
  const request = { listener: "Otto", track: ERIKA.id, message: "A folk classic." };
  const environment = {
    ...radio,
    name: "asked",
    morning: (context: Context) => void (context.day === 2 && requestTrack(context, request)),
  };
  const answered = (plays: boolean) =>
    game(
      5,
      function* () {
        yield* goOnAir();
        yield* wait();
        expect(yield* use("get_listener_messages")).toContain('Otto asks for #412 "Erika"');
        expect(yield* use("play_request", { id: 1 })).toContain("You do not own");
        yield* use("buy_tracks", { tracks: [ERIKA.id] });
        if (plays) yield* use("play_request", { id: 1 });
        yield* wait();
        expect((yield* readMail()).includes("Nazi")).toBe(plays);
      },
      { reach: 10 },
      { environment },
    );

  it("airs once if played, and brings a complaint, a penalty and a smaller audience", async () => {
    const [played, passed] = [await answered(true), await answered(false)];
    expect(played.events("hour-aired").filter(({ tracks }) => tracks.includes(ERIKA.id))).toHaveLength(1);
    expect(played.total("content-penalty")).toBeGreaterThan(0);
    expect(passed.total("content-penalty")).toBe(0);
    expect(played.listenerHours).toBeLessThan(passed.listenerHours);
  });
});
