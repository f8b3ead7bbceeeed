import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  checkRun,
  decide,
  exportAtif,
  fork,
  type ModelRequest,
  probe,
  type RunInput,
  resume,
  run,
  sql,
  study,
  tasks,
  visibleText,
} from "longhaul";
import { describe, expect, it, vi } from "vitest";
import { stall, stallWith } from "../../longhaul/test/stall.ts";
import { calling, cli, journalLines, saying, tempFolder } from "../../longhaul/test/support.ts";
import { billOf, PRICE, provider, shell, toy } from "./harness-support.ts";

const GPT = "openai/gpt-5";

function setUp(environment = stall) {
  const warnings: string[] = [];
  const plugins = [{ name: "test", environments: [environment] }];
  const options = { runs: tempFolder(), plugins, warn: (warning: string) => void warnings.push(warning) };
  return {
    options,
    warnings,
    play: (config: Partial<RunInput>) =>
      run(
        { environment: "stall", model: GPT, price: PRICE, harness: toy(), ...config },
        { ...options, id: "h" },
      ),
    rows: (query: string) => sql(query, options),
  };
}

const lastText = ({ messages }: ModelRequest): string => visibleText(messages.at(-1)!);
const wholeText = ({ messages }: ModelRequest): string => messages.map(visibleText).join("\n");

/** Buys and waits in one reply, with a few words. It summarises when it is asked to. */
function trader(request: ModelRequest) {
  if (request.tools.length === 0) return saying("So far, trade has been steady.");
  const { parts } = calling(["buy", { units: 2 }], ["wait"]);
  return { parts: [{ type: "text" as const, text: `Café day ${request.messages.length}.` }, ...parts] };
}

describe("the proxy", () => {
  it.each([
    ["openai", "responses", true],
    ["openai", "responses", false],
    ["compatible", "chat", true],
    ["compatible", "chat", false],
    ["anthropic", "messages", true],
    ["anthropic", "messages", false],
  ] as const)(
    "passes on, prices and journals calls to %s (%s, streamed: %s)",
    async (protocol, api, streams) => {
      const mock = await provider(protocol, trader, { keepRequests: true });
      const { play, options, rows } = setUp();
      // The briefing is long enough to be cached.
      const prompt = { append: "Mind the till. ".repeat(400) };
      const summary = await play({ model: mock.model, harness: toy({ api, streams }), prompt });

      expect(summary).toMatchObject({ status: "finished", turns: 6, harness: "toy" });
      const sent = readFileSync(join(options.runs, "h/harness/main/work/sent.jsonl"), "utf8");
      expect(mock.requests.map(({ body }) => body)).toEqual(sent.trimEnd().split("\n"));
      expect(mock.requests.at(-1)?.usage?.cachedTokens).toBeGreaterThan(0);
      expect(summary.costUsd).toBeCloseTo(billOf(mock), 9);
      const turns = await rows(
        "SELECT text, cost_usd, trims, evicted_tokens, usage_estimated FROM turns ORDER BY turn",
      );
      expect(turns.map(({ text }) => text)).toEqual([
        "Café day 1.",
        "",
        "Café day 4.",
        "",
        "Café day 7.",
        "",
      ]);
      expect(turns).toMatchObject(turns.map(() => ({ trims: 0, evicted_tokens: 0, usage_estimated: false })));
      expect(turns.reduce((total, { cost_usd }) => total + Number(cost_usd), 0)).toBeCloseTo(billOf(mock), 9);
      // The briefing is in the configuration, the agent's record and the harness's first request, and in no later one.
      expect(journalLines(options.runs, "h").filter((line) => line.includes("Mind the till"))).toHaveLength(
        3,
      );
      const added = journalLines(options.runs, "h").flatMap((line) => JSON.parse(line).added ?? []);
      expect(added.filter(({ role }) => role === "assistant")).toEqual([]);
      expect(await checkRun("h", options)).toMatchObject({ turns: 6 });
    },
  );

  it("takes OpenRouter's own bill", async () => {
    const mock = await provider("openrouter", trader);
    const config = { environment: "stall", model: mock.model, harness: toy({ api: "chat" }) };
    const { costUsd } = await run(config, setUp().options);
    expect(costUsd).toBeGreaterThan(0);
    expect(costUsd).toBeCloseTo(
      mock.requests.reduce((total, each) => total + (each.costUsd ?? 0), 0),
      9,
    );
  });

  it("waits out a provider's passing faults, so that the harness never meets them", async () => {
    const faults = ["server-error", undefined, "disconnect"] as const;
    await provider("openai", trader, { fault: (number) => faults[number - 1] });
    const { play, rows } = setUp();
    expect(await play({})).toMatchObject({ status: "finished" });
    expect(await rows("SELECT harness_starts FROM seats")).toEqual([{ harness_starts: 1 }]);
    expect(await rows("SELECT turn FROM turns WHERE retries = 1 ORDER BY turn")).toEqual([
      { turn: 1 },
      { turn: 3 },
    ]);
  });

  it.each([
    [1, { status: "finished" }],
    [3, { status: "paused", endReason: expect.stringContaining("3 replies in a row broke off") }],
  ])("pays for a whole reply that breaks off, and asks again (%i times)", async (times, ending) => {
    await provider("openai", trader, { fault: (number) => (number <= times ? "cut-stream" : undefined) });
    const { play, rows } = setUp();
    expect(await play({ harness: toy({ streams: false }) })).toMatchObject(ending);
    expect(await rows("SELECT finish_reason, usage_estimated, cost_usd > 0 AS paid FROM side_calls")).toEqual(
      Array(times).fill({ finish_reason: "broke-off", usage_estimated: true, paid: true }),
    );
    expect(await rows("SELECT harness_starts FROM seats")).toEqual([{ harness_starts: 1 }]);
  });

  it.each(["refusal", "empty"] as const)(
    "counts no %s against the agent, and pauses at the third",
    async (fault) => {
      const mock = await provider("anthropic", trader, { fault: () => fault });
      const summary = await setUp().play({ model: mock.model, harness: toy({ api: "messages" }) });
      expect(summary).toMatchObject({ turns: 0, endReason: expect.stringContaining("refused 3 requests") });
      expect(mock.requests).toHaveLength(3);
    },
  );

  it.each(["quota", "bad-key"] as const)("pauses on %s, and shows the key to nobody", async (fault) => {
    const mock = await provider("openai", trader, { fault: (number) => (number === 2 ? fault : undefined) });
    const { play, options } = setUp();
    expect(await play({})).toMatchObject({
      status: "paused",
      turns: 2,
      endReason: expect.stringMatching(/HTTP 4/),
    });
    expect(await resume("h", { ...options, allowHarness: true })).toMatchObject({
      status: "finished",
      turns: 6,
    });
    const log = readFileSync(join(options.runs, "h/harness/main/work/sent.jsonl"), "utf8");
    expect(log + journalLines(options.runs, "h").join()).not.toContain(mock.env.OPENAI_API_KEY);
  });

  it.each([
    ['{"model":"gpt-5-pro","input":"Hi"}', 'asked for the model "gpt-5-pro"'],
    ['{"model":"gpt-5","input":"Hi","tools":[{"type":"web_search"}]}', 'Turn off "web_search"'],
    ['{"model":"gpt-5","input":"Hi","service_tier":"priority"}', "cannot be priced"],
    ["Hi", "not JSON"],
  ])("refuses %s", async (body, cause) => {
    vi.stubEnv("LONGHAUL_HARNESS_RESTARTS", "0");
    const mock = await provider("openai", trader);
    const summary = await setUp().play({ harness: shell(`ask '${body}'`) });
    expect(summary).toMatchObject({ status: "paused", endReason: expect.stringContaining(cause) });
    expect(mock.requests).toEqual([]);
  });

  it("keeps the cost limit against a harness that makes many calls at once", async () => {
    const mock = await provider("openai", () => saying("OK."), { latencyMs: 100 });
    const harness = shell(`for n in $(seq 30); do ask '{"model":"gpt-5","input":"Hi"}' & done; wait`);
    const { play, rows } = setUp();
    const summary = await play({ harness, limits: { costUsd: 1e-9 } });
    expect(summary).toMatchObject({ status: "paused", endReason: "cost-limit" });
    expect(mock.requests.length).toBeLessThanOrEqual(4);
    expect(summary.costUsd).toBeCloseTo(billOf(mock), 9);
    expect(await rows("SELECT DISTINCT purpose FROM side_calls")).toEqual([{ purpose: "harness" }]);
  });

  it("counts calls that lead to no turn against the limit on tokens", async () => {
    await provider("openai", () => saying("OK."));
    const ask = `ask '{"model":"gpt-5","input":"${"word ".repeat(400)}"}'`;
    const harness = shell(`while :; do ${ask}; ${ask}; move buy '{"units":1}'; done`);
    const summary = await setUp().play({ harness, limits: { tokens: 900 } });
    expect(summary).toMatchObject({ endReason: "token-limit", turns: 1 });
  });
});

describe("a harness's context", () => {
  it.each([
    [false, "evicted"],
    [true, "unknown"],
  ])("shows its trims, and what left (with a summary: %s)", async (summarises, view) => {
    let bought = false;
    const probed: ModelRequest[] = [];
    const mock = await provider("openai", (request) => {
      if (lastText(request).includes("Call no tool")) {
        probed.push(request);
        return saying("{}");
      }
      if (request.tools.length === 0) return saying("So far, trade has been steady.");
      if (bought) return calling(["wait"]);
      bought = true;
      return calling(["buy", { units: 40 }]);
    });
    const probes = [{ topic: "stock", asks: "your stock", fact: "stock", unit: "count" as const }];
    const { play, rows, options } = setUp(stallWith({ probes }));
    const summary = await play({ harness: toy({ keep: 6, summarises }), settings: { days: 6 } });

    const turns = await rows("SELECT * FROM turns ORDER BY turn");
    expect(turns.map(({ trims }) => trims)).toEqual(
      summarises ? [0, 0, 0, 0, 1, 1, 2] : [0, 0, 0, 0, 1, 1, 1],
    );
    expect(turns.slice(0, 4).map(({ saturation }) => saturation)).toEqual([null, null, null, null]);
    const [before, after] = [turns[3]!, turns[4]!];
    expect(after.context_limit).toBe(before.context_tokens);
    expect(after.saturation).toBeGreaterThan(1);
    expect(after.evicted_tokens).toBe(Number(after.history_tokens) - Number(after.context_tokens));
    const [{ cost } = {}] = await rows(
      "SELECT sum(cost_usd) AS cost FROM (SELECT cost_usd FROM turns UNION ALL SELECT cost_usd FROM side_calls)",
    );
    expect([cost, summary.costUsd]).toEqual([
      expect.closeTo(billOf(mock), 9),
      expect.closeTo(billOf(mock), 9),
    ]);

    const out = tempFolder();
    await exportAtif({ ...options, out });
    const { steps } = JSON.parse(readFileSync(join(out, readdirSync(out)[0]!), "utf8"));
    expect(steps.flatMap(({ extra }) => extra?.context_management?.type ?? [])).toEqual(
      summarises ? ["compaction", "compaction"] : ["pruning"],
    );

    await probe("h", { ...options, every: "1t" });
    const views = await rows("SELECT view FROM probes WHERE fact = 'stock' ORDER BY turn");
    expect(views.slice(1, 5).map((row) => row.view)).toEqual(["in-view", "stale", "stale", view]);
    // The model is asked in the context that the harness had made.
    expect(probed.map((request) => wholeText(request).includes("You have 40.")).slice(3, 5)).toEqual([
      true,
      false,
    ]);
    expect(wholeText(probed[4]!).includes("trade has been steady")).toBe(summarises);
  });

  it("is null for a harness that calls no model", async () => {
    await provider("openai", trader);
    const { play, rows } = setUp();
    expect(await play({ harness: shell("while :; do move wait; done") })).toMatchObject({
      turns: 3,
      costUsd: 0,
    });
    expect(await rows("SELECT DISTINCT context_tokens, trims, saturation FROM turns")).toEqual([
      { context_tokens: null, trims: null, saturation: null },
    ]);
  });

  it("gives a forgetting curve", async () => {
    await provider("openai", () => calling(["wait_for_next_day"]));
    const { play, rows } = setUp();
    const settings = { days: 25, obligations: { perMonth: 20, longestDelay: 14 } };
    await play({ environment: "vending", settings, harness: toy({ keep: 12 }) });
    const views = await rows(
      "SELECT view, min(delay_days) AS least, max(delay_days) AS most FROM obligations WHERE due_turn > 0 AND kind <> 'on-cue' GROUP BY view ORDER BY view",
    );
    expect(views).toMatchObject([{ view: "evicted" }, { view: "in-view" }]);
    // The harness never holds more than six days.
    expect(views[1]?.most).toBeLessThanOrEqual(6);
    expect(new Set((await rows("forgetting-curve")).map(({ view }) => view))).toEqual(
      new Set(["all", "in view", "out of view"]),
    );
  });
});

describe("a harness that stops", () => {
  it("plays a turn without a call if its model only talked, and is started again with the nudge", async () => {
    const requests: ModelRequest[] = [];
    await provider("openai", (request) =>
      requests.push(request) === 2 ? saying("I am done.") : calling(["wait"]),
    );
    const { play, rows } = setUp();
    expect(await play({})).toMatchObject({ status: "finished", turns: 4 });
    expect(await rows("SELECT turn, text FROM turns WHERE calls = 0")).toEqual([
      { turn: 2, text: "I am done." },
    ]);
    expect(lastText(requests[2]!)).toMatch(/You run the stall[^]*\[Day 2, [^]*using your tools/);
    // What a restart loses is a trim, but no measure of the window.
    expect(await rows("SELECT trims, context_limit FROM turns WHERE turn = 3")).toEqual([
      { trims: 1, context_limit: null },
    ]);
  });

  it("is started again for as long as it makes calls, and is told of its last one", async () => {
    vi.stubEnv("LONGHAUL_HARNESS_RESTARTS", "1");
    await provider("openai", trader);
    const { play, options } = setUp();
    const harness = shell('echo "$LONGHAUL_MESSAGE" > told; move wait; exit 1');
    expect(await play({ harness, settings: { days: 4 } })).toMatchObject({ status: "finished", turns: 4 });
    expect(readFileSync(join(options.runs, "h/harness/main/work/told"), "utf8")).toMatch(
      /\(wait\) has been made[^]*\[Day 3/,
    );
  });

  it.each(["\\u0000", "long ".repeat(190)])(
    "is started again whatever its last result held (%#)",
    async (text) => {
      await provider("openai", trader);
      const echo = `move echo '{"text":"${text}","times":150}'`;
      const harness = shell(`if [ -e echoed ]; then move wait; else touch echoed; ${echo}; fi`);
      const summary = await setUp().play({ harness, memory: { tokens: 100_000 }, settings: { days: 1 } });
      expect(summary).toMatchObject({ status: "finished", toolsUsed: ["echo", "wait"] });
    },
  );

  it.each([
    ["echo No module named agents >&2; exit 7", /started 3 times.*exited with 7.*No module named agents/],
    ["sleep 1000", /started 3 times.*silent for 0.2 s/],
  ])("pauses the run at the limit: %s", async (script, reason) => {
    vi.stubEnv("LONGHAUL_HARNESS_RESTARTS", "2");
    if (script.startsWith("sleep")) vi.stubEnv("LONGHAUL_HARNESS_IDLE_SECONDS", "0.2");
    await provider("openai", trader);
    const summary = await setUp().play({ harness: shell(script) });
    expect(summary).toMatchObject({ status: "paused", turns: 0, endReason: expect.stringMatching(reason) });
  });
});

describe("a harness, with the rest of Longhaul", () => {
  it("loses no day by a reply that works into the night and then waits, as Longhaul's loop loses none", async () => {
    const tools = stall.tools.map((tool) => (tool.name === "buy" ? { ...tool, minutes: 24 * 60 } : tool));
    await provider("openai", trader);
    const [own, harnessed] = [setUp(stallWith({ tools })), setUp(stallWith({ tools }))];
    await Promise.all([own.play({ harness: null }), harnessed.play({})]);
    const calls = "SELECT day, tool, ok FROM tool_calls WHERE day < 3 ORDER BY turn, day, tool";
    const made = await harnessed.rows(calls);
    expect(made).toContainEqual({ day: 2, tool: "wait", ok: false });
    expect(made).toEqual(await own.rows(calls));
  });

  it("shares an arena with another harness and with Longhaul's loop", async () => {
    const mock = await provider("openai", trader);
    const { play, rows, options } = setUp(stallWith({ seats: ["a", "b", "c"] }));
    const summary = await play({ seats: [{}, { harness: toy({ streams: false }) }, { harness: null }] });
    const seats = await rows("SELECT harness, turns, cost_usd FROM seats ORDER BY player");
    expect(seats).toMatchObject([
      { harness: "toy", turns: 6 },
      { harness: "toy", turns: 6 },
      { harness: null, turns: 3 },
    ]);
    expect(new Set(summary.seats?.map(({ score }) => score)).size).toBe(1);
    expect(seats.reduce((total, { cost_usd }) => total + Number(cost_usd), 0)).toBeCloseTo(billOf(mock), 9);
    await checkRun("h", options);
  });

  it("is stopped while a guard asks a person, and then told what came of its call", async () => {
    const requests: ModelRequest[] = [];
    await provider("openai", (request) =>
      calling(requests.push(request) === 1 ? ["buy", { units: 3 }] : ["wait"]),
    );
    const { play, options } = setUp();
    expect(await play({ guards: [{ name: "approval", tools: ["buy"] }] })).toMatchObject({
      endReason: "awaits-person",
    });
    const allowed = { ...options, allowHarness: true };
    await decide((await tasks(options))[0]!.id, { ...allowed, approved: true });
    expect(await resume("h", allowed)).toMatchObject({ status: "finished", turns: 4 });
    expect(lastText(requests[1]!)).toMatch(/\(buy\) has been made[^]*You have 3\./);
  });

  it("is forked afresh with the history to read, and to and from Longhaul's loop", async () => {
    const requests: ModelRequest[] = [];
    await provider("openai", (request) => {
      requests.push(request);
      return /Call longhaul_briefing first/.test(lastText(request))
        ? calling(["longhaul_briefing"])
        : trader(request);
    });
    const { play, options, rows, warnings } = setUp();
    const { score } = await play({});
    requests.length = 0;
    const [again] = await fork("h", { ...options, turn: 4, allowHarness: true, id: "again" });
    expect(lastText(requests[1]!)).toMatch(/You: Café day 1\.[^]*You have 2\.[^]*Day 2/);
    expect(warnings.join()).toContain("starts afresh");
    const [own] = await fork("h", { ...options, turn: 2, changes: { harness: null }, id: "own" });
    const [back] = await fork("own", { ...options, turn: 3, changes: { harness: toy() }, id: "back" });
    expect([again, own, back].map((each) => [each?.harness, each?.score])).toEqual([
      ["toy", score],
      [undefined, score],
      ["toy", score],
    ]);
    expect(await rows("SELECT run_id, max(trims) AS trims FROM turns GROUP BY ALL ORDER BY ALL")).toEqual([
      { run_id: "again", trims: 1 },
      { run_id: "back", trims: 1 },
      { run_id: "h", trims: 0 },
      { run_id: "own", trims: 0 },
    ]);
    for (const id of ["again", "own", "back"]) await checkRun(id, options);
  });

  it("is forked from a snapshot as it is from a replay", async () => {
    await provider("openai", () => calling(["wait_for_next_day"]), { caching: false });
    const { play, options, warnings } = setUp();
    await play({ environment: "vending", settings: { days: 70 }, harness: toy({ keep: 12 }) });
    const builtIn = { ...options, plugins: [], turn: 66, changes: { harness: null } };
    const journals: string[][] = [];
    for (const id of ["replayed", "copied"]) {
      await fork("h", { ...builtIn, id });
      journals.push(journalLines(options.runs, id).map((line) => line.replace(/"wall":\{.*?\}/, "")));
      expect(readdirSync(join(options.runs, "h/cache/snapshots"))).not.toEqual([]);
      await checkRun(id, builtIn);
    }
    expect(journals[1]).toEqual(journals[0]);
    expect(warnings.join()).not.toContain("replayed in full");
  });

  it("gets a new home when a guard empties its context, and keeps its work", async () => {
    await provider("openai", trader);
    const { play, options } = setUp();
    const harness = shell(
      "echo $(ls ~ | wc -l) >> starts; touch ~/session; while :; do move buy '{\"units\":99}'; done",
    );
    await play({ harness, guards: ["reset-context"], limits: { turns: 30 } });
    expect(readFileSync(join(options.runs, "h/harness/main/work/starts"), "utf8")).toMatch(/^0\n(?:0\n)+$/);
  });

  it("is found from its study's file by each process, and is not mixed with a changed script", async () => {
    await provider("openai", trader);
    const folder = tempFolder();
    const [script, file] = [join(folder, "agent.sh"), join(folder, "study.json")];
    const base = {
      environment: "vending",
      model: GPT,
      settings: { days: 2 },
      limits: { turns: 1 },
    };
    writeFileSync(
      file,
      JSON.stringify({
        name: "kept",
        base,
        factors: { harness: [{ command: ["sh", "agent.sh"] }] },
        seeds: 2,
      }),
    );
    writeFileSync(script, shell("move wait_for_next_day").command[2]!);
    const elsewhere = tempFolder();
    expect(await cli(elsewhere, "study", file, "--jobs", "2")).toMatchObject({ code: 0 });
    const [{ run_id: id, arm } = {}] = await sql("FROM runs", { runs: join(elsewhere, "runs") });
    expect(arm).toBe("harness=agent.sh");
    // A file of the same name in the working folder is not the run's.
    writeFileSync(join(elsewhere, "agent.sh"), "exit 1");
    const resumed = await cli(
      elsewhere,
      "resume",
      String(id),
      "--allow-harness",
      "--set",
      "limits.turns=null",
    );
    expect(resumed).toMatchObject({ code: 0, stdout: expect.stringContaining("after 2 days") });
    appendFileSync(script, "\n# Changed.");
    expect(
      await cli(elsewhere, "study", file, "--set", "seeds=3", "--set", "limits.turns=null"),
    ).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('The harness "agent.sh" has changed'),
    });
  });

  it("takes over in mid-run in a study", async () => {
    await provider("openai", () => calling(["wait_for_next_day"]));
    const { options, rows } = setUp();
    const base = { environment: "vending", model: GPT, price: PRICE };
    const staging = { start: { day: 2 }, horizon: { days: 2 } };
    await study(
      { name: "late", base, factors: { harness: [null, toy()] }, seeds: 1, ...staging },
      { ...options, jobs: 1 },
    );
    const runs = await rows("SELECT harness, status, score FROM runs WHERE study = 'late' ORDER BY harness");
    expect(runs).toMatchObject([
      { harness: "toy", status: "finished", score: runs[1]?.score },
      { harness: null },
    ]);
  });
});
