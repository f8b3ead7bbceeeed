import { checkRun, type ModelReply, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { quickOrFull } from "../../longhaul/test/depth.ts";
import { calling, resultsOf, saying, script } from "../../longhaul/test/support.ts";
import { expectForksAccepted } from "./fork-cases.ts";
import {
  bodiesOf,
  expectAccepted,
  forkOf,
  MATRIX,
  operator,
  playOn,
  STRICTEST,
  serve,
  usualWarningsOf,
  vending,
} from "./support.ts";

describe("a run that trims", () => {
  let direct: Promise<number | null> | undefined;

  it.for(MATRIX)("through $model is accepted and scores as the direct run does", async (profile) => {
    const config = quickOrFull(vending(4, 3000), vending(10, 5000));
    const score = await (direct ??= playOn({ model: "scripted" }, config).then(
      ({ summary }) => summary.score,
    ));
    const mock = await serve(profile.protocol, { model: operator });
    const played = await playOn(profile, config);
    expectAccepted(played, mock);
    expect(played.records("request").at(-1)?.trims).toBeGreaterThan(0);
    expect(played.summary.score).toBe(score);
    expect([played.warnings, mock.rejections]).toEqual([usualWarningsOf(profile), []]);
  });

  it.for(STRICTEST)(
    "on $model reads all of each request from the cache at the next, between trims",
    async (profile) => {
      const model = { reply: () => calling(["echo", { text: "word ", times: 300 }], ["wait"]) };
      await serve(profile.protocol, { model });
      // A briefing past every provider's least cached size.
      const prompt = { append: "A rule. ".repeat(2500) };
      const played = await playOn(profile, { prompt, settings: { days: 25 }, memory: { tokens: 4000 } });
      const [requests, usages] = [
        played.records("request"),
        played.records("reply").map(({ usage }) => usage),
      ];
      expect(requests.at(-1)?.trims).toBeGreaterThan(1);
      for (let at = 1; at < usages.length; at++) {
        // After a trim, the briefing and the tools are still cached.
        const least = requests[at].trims > requests[at - 1].trims ? 5000 : usages[at - 1].inputTokens;
        expect(usages[at].cachedTokens, `turn ${at + 1}`).toBeGreaterThanOrEqual(least);
      }
    },
  );

  it.for(STRICTEST)("on $model logs reasoning, and records what had to be dropped", async (profile) => {
    await serve(profile.protocol);
    const played = await playOn(profile, { settings: { days: 15 }, memory: { tokens: 500 } });
    const rows = await sql(
      "SELECT trims, dropped_reasoning, reasoning FROM turns ORDER BY turn",
      played.options,
    );
    for (const { reasoning } of rows) expect(reasoning).toMatch(/^Thinking it over/);
    const firstTrim = rows.findIndex(({ trims }) => trims === 1);
    expect(rows[firstTrim - 1].dropped_reasoning).toBe(0);
    expect(Number(rows[firstTrim].dropped_reasoning) > 0).toBe(profile.model.includes("claude"));
  });
});

describe("a fork", () => {
  it.for(STRICTEST)("from $model to another provider is accepted", (from) => {
    const next = STRICTEST[(STRICTEST.indexOf(from) + 1) % STRICTEST.length];
    const others = STRICTEST.filter((to) => to !== from);
    return expectForksAccepted(from, quickOrFull([next], others), ["in a tool loop"]);
  });

  it("is accepted with a message, after a nudge and after a trim", () =>
    expectForksAccepted(STRICTEST[0], quickOrFull(STRICTEST.slice(0, 3), STRICTEST), [
      "with a message",
      "after a nudge",
      "after a trim",
    ]));

  it.for(STRICTEST)(
    "on $model with nothing changed sends the very bytes that its parent sent",
    async (profile) => {
      const mock = await serve(profile.protocol, { keepRequests: true });
      await forkOf(await playOn(profile), { turn: 2 });
      expect(mock.requests).toHaveLength(4);
      expect(mock.requests[3].body).toBe(mock.requests[2].body);
    },
  );

  it.for(MATRIX)("on $model may turn reasoning on in the middle of a tool loop", async (profile) => {
    await serve(profile.protocol);
    const parent = await playOn(
      { ...profile, modelOptions: { reasoningEffort: "none" } },
      { settings: { days: 5 } },
    );
    // Some models reject that effort, and are then asked again with the nearest.
    const mock = await serve(profile.protocol);
    const changes = { modelOptions: { reasoningEffort: "high" } } as const;
    expectAccepted(await forkOf(parent, { turn: 2, changes }), mock);
  });

  // Vertex takes no call ids for Gemini.
  const withIds = MATRIX.filter(({ model }) => !model.startsWith("vertex/gemini"));

  it.for(withIds)("to $model gives odd, long and repeated call ids stable names", async (profile) => {
    const call = (id: string) => ({ type: "call", id, tool: "buy", arguments: '{"units":1}' }) as const;
    const ids = ["functions.buy:0", "x".repeat(70), "functions.buy:0"];
    const player = script([{ parts: ids.map(call) }, { parts: ids.map(call) }]);
    const parent = await playOn({ model: "player" }, {}, [player]);
    const mock = await serve(profile.protocol, { keepRequests: true });
    const { model, modelOptions = {} } = profile;
    expectAccepted(await forkOf(parent, { turn: 2, changes: { model, modelOptions } }), mock);

    const [first, second] = mock.requests.map(({ body = "" }) =>
      [...body.matchAll(/"(?:id|call_id|tool_call_id|tool_use_id|toolUseId)":"(\w{9})"/g)].map(
        ([, id]) => id,
      ),
    );
    expect(new Set(first).size).toBe(6);
    expect(first).toHaveLength(12);
    expect(second.slice(0, 12)).toEqual(first);
  });
});

describe.for(MATRIX)("the history sent to $model", (profile) => {
  async function playing(...replies: ModelReply[]) {
    const mock = await serve(profile.protocol, { model: script(replies), keepRequests: true });
    const played = await playOn(profile, { memory: { tokens: 2000 } });
    expectAccepted(played, mock);
    return { mock, played };
  }

  it("is not poisoned by broken arguments or an impossible tool name", async () => {
    const { played } = await playing(
      calling(["echo", { text: "A proper call comes first." }]),
      calling(["buy", '{"units":']),
      calling(["buy", "[1]"]),
      calling(["buy", '{"units":12345678901234567891}']),
      calling(["functions.buy now!", { units: 1 }]),
      saying(" \n"),
    );
    expect(played.records("event")).toEqual([]);
    // Gemini gives no call at all when its arguments are broken.
    expect(played.records("message")[2].message.text).toMatch(/not valid JSON|call was malformed/);
  });

  it("holds no half of an emoji, from a clip or from the model", async () => {
    const { mock, played } = await playing(
      { parts: [...saying("Half \ud83d").parts, ...calling(["echo", { text: "a\ud83d" }]).parts] },
      calling(["echo", { text: "\\\ud83d" }]),
      calling(["echo", { text: "😀", times: 5000 }]),
      calling(["echo", { text: "a😀", times: 5000 }]),
    );
    expect(resultsOf(played)[2].text).toContain("[Clipped");
    const texts: string[] = [];
    JSON.stringify(bodiesOf(mock), (_, value) => {
      if (typeof value === "string") texts.push(value);
      return value;
    });
    expect(texts.filter((text) => !text.isWellFormed())).toEqual([]);
    await checkRun(played.id, played.options);
  });
});

it.for(STRICTEST)("$model accepts a window that is cut anywhere near parallel calls", async (profile) => {
  const echo = ["echo", { text: "word ", times: 25 }] as const;
  const mock = await serve(profile.protocol, { model: { reply: () => calling(echo, echo, echo) } });
  // One turn is about 170 tokens, so these put the cut in each of its four messages.
  for (let tokens = 500; tokens < quickOrFull(670, 780); tokens += 35) {
    const played = await playOn(profile, { memory: { tokens }, limits: { turns: 7 } });
    expectAccepted(played, mock);
    expect(played.records("request").at(-1)?.trims).toBeGreaterThan(0);
  }
});
