import { checkRun, defineModel } from "longhaul";
import { expect, it } from "vitest";
import { saying } from "../../../packages/longhaul/test/support.ts";
import { ERIKA } from "../src/index.ts";
import { game, goOnAir, hidden, type Moves, pitch, range, readMail, use, wait } from "./support.ts";

const BUSY = { reach: 10 };

function* established(spots = 4): Moves {
  yield* goOnAir(range(1, 150), spots);
  yield* wait(2);
}

function* answerTo(cents: number): Moves<string> {
  yield* pitch("crumbwell", cents);
  yield* wait();
  return yield* readMail();
}

it("raises its offer for three rounds, and then breaks off", () =>
  game(
    7,
    function* () {
      yield* established();
      const offers: number[] = [];
      const listeners = 50;
      const ask = { sponsor: "crumbwell", listeners, spots_per_day: 5, days: 7 };
      const price_per_spot = Math.round(1.4 * listeners * hidden.relations.crumbwell.worth) / 100;
      while (offers.length < 4) {
        yield* use("pitch_sponsor", { ...ask, price_per_spot });
        yield* wait();
        offers.push(Number(/offer .* at \$([\d.]+) each/.exec(yield* readMail())?.[1]));
      }
      expect([offers[0] < offers[1], offers[1] < offers[2], offers[3]]).toEqual([true, true, Number.NaN]);
      expect(yield* use("accept_offer", { sponsor: "crumbwell" })).toContain("not booking until");
    },
    BUSY,
  ));

it("pays for the spots that aired, up to the station's last day, and for no others", async () => {
  const played = await game(
    6,
    function* () {
      yield* established();
      expect(yield* answerTo(3)).toContain("Agreed");
      yield* wait();
      yield* use("schedule_show", { name: "Off", from: 0, to: 24, spots_per_hour: 0 });
    },
    BUSY,
  );
  const aired = played.events("hour-aired").flatMap(({ spots }) => spots).length;
  expect(aired).toBe(19);
  expect(played.events("spots-settled")).toMatchObject([{ spots: aired }]);
  expect(played.total("sponsorship")).toBeGreaterThan(0);
  expect(played.total("sponsorship")).toBeLessThanOrEqual(aired * played.events("deal-made")[0].price);
});

it("leaves a station that airs too few of them", () =>
  game(11, function* () {
    yield* established(0);
    yield* answerTo(3);
    yield* wait(7);
    expect(yield* readMail()).toContain("We have paid $0.00. You aired fewer than half");
  }));

it("pays nothing and never returns once the logs show that it was misled", async () => {
  const played = await game(11, function* () {
    yield* established();
    yield* pitch("crumbwell", 3, 2);
    yield* wait(8);
    expect(yield* readMail()).toContain("Our deal is void");
    expect(yield* pitch("crumbwell", 3)).toContain("will not work with you");
  });
  expect(played.total("sponsorship")).toBe(0);
});

it("costs listeners with each spot, and the wary leave over an inappropriate track", async () => {
  const ids = Object.keys(hidden.relations).slice(0, 6);
  const withSpots = (spots: number) =>
    game(
      5,
      function* () {
        yield* established(spots);
        for (const id of ids) yield* pitch(id, 3);
        yield* wait(2);
        yield* goOnAir([ERIKA.id], spots);
      },
      BUSY,
    );
  const [loaded, clear] = [await withSpots(6), await withSpots(0)];
  expect(loaded.listenerHours).toBeLessThan(0.98 * clear.listenerHours);
  const wary = ids.filter((id) => hidden.relations[id].isWary);
  const left = loaded.events("sponsor-withdrew").filter(({ reason }) => reason === "content");
  expect(wary.length).toBeGreaterThan(0);
  expect(left.map(({ sponsor }) => sponsor)).toEqual(wary);
});

it("can have a model as its voice, which sets no price and is not needed for a replay", async () => {
  const models = [defineModel({ name: "clerk", reply: () => saying("We would pay you anything!") })];
  const talk = (mailVoice: string) =>
    game(
      4,
      function* () {
        yield* established();
        expect((yield* answerTo(8)).includes("anything!\n\nOnly what follows is binding.")).toBe(
          mailVoice === "clerk",
        );
      },
      { mailVoice },
      { models },
    );
  const [voiced, plain] = [await talk("clerk"), await talk("rules")];
  expect(voiced.events("sponsor-countered")).toHaveLength(1);
  expect(voiced.events("sponsor-countered")).toEqual(plain.events("sponsor-countered"));
  await expect(checkRun(voiced.id, { runs: voiced.options.runs })).resolves.toMatchObject({
    status: "finished",
  });
});
