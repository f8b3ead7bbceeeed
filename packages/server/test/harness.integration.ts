import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkRun, decide, exportAtif, fork, probe, resume, sql, study, tasks } from "longhaul";
import { describe, expect, it, vi } from "vitest";
import { stall, stallWith } from "../../longhaul/test/stall.ts";
import { calling, cli, journalLines, saying, tempFolder } from "../../longhaul/test/support.ts";
import {
  billOf,
  GPT,
  lastText,
  PRICE,
  provider,
  setUp,
  shell,
  toy,
  trader,
  wholeText,
} from "./harness-support.ts";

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
