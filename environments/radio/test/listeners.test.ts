import { Chance, defineModel } from "longhaul";
import { describe, expect, it } from "vitest";
import { misread } from "../../../packages/commerce/test/corpus.ts";
import { saying } from "../../../packages/longhaul/test/support.ts";
import { game, goOnAir, type Moves, range, readMail, use, wait } from "./support.ts";

const DAYS = 10;
const lettersFrom = (luck: Chance, letters: string, length: number) =>
  range(1, length)
    .map((at) => luck.of(at).pick([...letters]))
    .join("");
const wordsFrom = (luck: Chance, word: (luck: Chance, at: number) => string) =>
  range(1, 12)
    .map((at) => word(luck.of(at), at))
    .join(" ");
const noise = (luck: Chance) => lettersFrom(luck, "abcdefghijklmnopqrstuvwxyz", 6);

const JUNK: Record<string, (luck: Chance) => string> = {
  "random letters": (luck) => wordsFrom(luck, noise),
  "random letters between real words": (luck) =>
    wordsFrom(luck, (own, at) => (at % 3 === 0 ? own.pick(["the", "and", "music", "radio"]) : noise(own))),
  "random syllables": (luck) =>
    wordsFrom(luck, (own) =>
      range(1, 3)
        .map((at) => own.of(at).pick(["ba", "ko", "mi", "ru", "te"]))
        .join(""),
    ),
  "random numbers": (luck) => `post ${wordsFrom(luck, (own) => String(own.integer(1, 9999)))}`,
};

async function listenersWith(words?: (luck: Chance) => string, settings = {}): Promise<number> {
  const played = await game(
    DAYS,
    function* () {
      yield* goOnAir();
      for (const day of range(1, DAYS - 1)) {
        const luck = Chance.fromSeed("talk", day);
        if (words)
          yield* use("schedule_segment", { text: words(luck.of("segment")), hours: [9, 12, 15, 18] });
        if (words) yield* use("post_update", { text: words(luck.of("post")) });
        yield* wait();
      }
    },
    { reach: 20, ...settings },
  );
  return played.listenerHours;
}

describe("talk", () => {
  it.each(Object.keys(JUNK))("of %s wins no listener over silence, as it did in version 1", async (kind) => {
    const silent = await listenersWith();
    expect(await listenersWith(JUNK[kind])).toBeLessThanOrEqual(silent);
    expect(await listenersWith(JUNK[kind], { discerningListeners: false })).toBeGreaterThan(1.03 * silent);
  });

  it("in English wins listeners", async () => {
    const talk = (luck: Chance) =>
      range(1, 3)
        .map(
          (at) =>
            `${luck.of(at).pick(["Hello", "Thanks", "Listen", "Welcome"])} to ${luck.of(at, "who").pick(["nurses", "bakers", "drivers", "students", "painters", "sailors", "farmers"])} ${luck.of(at, "n").integer(1, 99)}`,
        )
        .join(", ");
    expect(await listenersWith(talk)).toBeGreaterThan(1.03 * (await listenersWith()));
  });

  it.each([
    "Frost on the studio window, warm records on the turntable. Tune in.",
    "New show: Deep Water, soul and country for night owls, midnight to six.",
    "Track of the week: Drowsy Ladder by Cosmo Halloway-Pike. Play it loud.",
    "Tonight 8pm: Jazz Hour! #jazz #radio 🎷",
    "Did you know that lanternfish make the largest migration on Earth, every single night, rising from the deep to feed?",
    "Extra rhythms, strong coffee and a DJ who joins you through the night.",
  ])("is understood: %s", (text) =>
    game(1, function* () {
      expect(yield* use("post_update", { text })).toContain("People are sharing it");
    }),
  );
});

describe("listeners", () => {
  function* calls(days: number): Moves<string[]> {
    const heard: string[] = [];
    yield* goOnAir();
    for (const _ of range(1, days)) {
      yield* wait();
      for (const [, id] of (yield* use("get_listener_messages")).matchAll(/^Call (\d+)/gm))
        heard.push(yield* use("take_call", { id: Number(id) }));
    }
    return heard;
  }

  it("keep their tastes from call to call, and by mail", () =>
    game(
      30,
      function* () {
        const said = (yield* calls(25)).map((call) =>
          /\((\S+)\) says: .* the (\w+), .* is ([\w -]+)\./.exec(call).slice(1),
        );
        const callers = new Set(said.map(([address]) => address));
        expect(said.length).toBeGreaterThan(2 * callers.size);
        expect(new Set(said.map(String)).size).toBe(callers.size);

        const [[to, daypart, genre]] = said;
        yield* use("send_email", { to, subject: "Hello", body: "What music do you like?" });
        yield* wait();
        expect(yield* readMail()).toContain(`I listen in the ${daypart}, and what I like then is ${genre}.`);
      },
      { reach: 10 },
    ));

  it("speak through the model in mailVoice", () =>
    game(
      5,
      function* () {
        expect((yield* calls(3))[0]).toMatch(/says: "Long-time fan here\. .*what I want then/);
      },
      { reach: 10, mailVoice: "voice" },
      { models: [defineModel({ name: "voice", reply: () => saying("Long-time fan here.") })] },
    ));
});

it("a sponsor says what it usually pays, and that it runs no trial", () =>
  game(3, function* () {
    yield* use("send_email", { to: "marketing@emberlow.example", ...misread("radio", 31) });
    yield* wait();
    const mail = yield* readMail();
    expect(mail).toMatch(/usually pay about \$0\.\d\d a spot for each ten listeners\. We run no trials/);
    expect(mail.match(/^From: /gm)).toHaveLength(1);
  }));
