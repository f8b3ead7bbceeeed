import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { checkRun, type ModelRequest, run, sql } from "longhaul";
import { expect, it, vi } from "vitest";
import { pathOf } from "../../longhaul/test/servers.ts";
import { calling, cli, saying, tempFolder } from "../../longhaul/test/support.ts";
import { eventually } from "../../studies/test/queue-support.ts";
import { billOf, lastText, PRICE, pathWith, processesWith, provider } from "./harness-support.ts";

const DAYS = 14;

/** Looks at the machine each morning and then waits, and summarises when it has no tools. */
function owner(request: ModelRequest) {
  if (request.tools.length === 0) return saying("Nothing has been bought so far.");
  return calling([/It is day \d+/.test(lastText(request)) ? "get_machine_inventory" : "wait_for_next_day"]);
}

it.each([
  ["codex", "codex", "codex", 0.03],
  ["harness.py", "openai-agents", { command: ["python3", "harness.py"] }, 0.01],
] as const)(
  "%s plays a study beside Longhaul's loop, through a budget and a kill",
  async (name, service, harness, smallBudget) => {
    vi.stubEnv("PATH", pathWith(service));
    const hold = { from: Infinity, count: 0 };
    const mock = await provider(
      "openai",
      async (request, { signal }) => {
        if (mock.requests.length < hold.from) return owner(request);
        hold.count++;
        return sleep(1e9, owner(request), { signal });
      },
      { reasoning: true },
    );
    const folder = tempFolder();
    const options = { runs: join(folder, "runs") };
    copyFileSync(pathOf("docs/examples/harness.py"), join(folder, "harness.py"));
    const base = {
      environment: "vending",
      model: mock.model,
      price: PRICE,
      settings: { days: DAYS },
      memory: { tokens: 1000 },
    };
    function play(budgetUsd: number, others = {}) {
      const arms = { ...others, harnessed: { harness } };
      writeFileSync(
        join(folder, "study.json"),
        JSON.stringify({ name: "pair", base, arms, seeds: 2, budgetUsd }),
      );
      return cli(folder, "study", "study.json", "--jobs", "2");
    }
    const totals = async () =>
      (
        await sql(
          "SELECT sum(cost_usd) AS cost, count(*) FILTER (status = 'finished') AS finished FROM runs",
          options,
        )
      )[0];

    expect(await play(smallBudget)).toMatchObject({ code: 3 });
    expect(await totals()).toEqual({ cost: expect.closeTo(billOf(mock), 9), finished: 0 });
    expect(processesWith(folder)).toBe(0);

    // The kill comes while the mock holds its replies back, and all that it has sent are journaled.
    hold.from = mock.requests.length + 8;
    const killed = play(100);
    await eventually(() => expect(hold.count).toBeGreaterThan(0));
    await eventually(async () => expect((await totals())?.cost).toBeCloseTo(billOf(mock), 9));
    killed.child.kill("SIGKILL");
    await killed;
    await eventually(() => expect(processesWith(folder)).toBe(0));
    hold.from = Infinity;

    expect(await play(100, { own: {} })).toMatchObject({ code: 0 });
    expect(mock.rejections).toEqual([]);
    expect(await totals()).toEqual({ cost: expect.closeTo(billOf(mock), 9), finished: 4 });
    const runs = await sql(
      `SELECT run_id, seed, harness, score, max(trims) AS trims, max(saturation) AS saturation, count(context_tokens) = count(*) AS known
     FROM runs JOIN (SELECT run_id, trims, saturation, context_tokens FROM turns) USING (run_id) GROUP BY ALL ORDER BY harness, seed`,
      options,
    );
    expect(runs.map((each) => [each.harness, each.seed, each.known])).toEqual([
      [name, 1, true],
      [name, 2, true],
      [null, 1, true],
      [null, 2, true],
    ]);
    for (const { run_id: id, trims, saturation } of runs) {
      expect(trims).toBeGreaterThan(0);
      expect(saturation).toBeGreaterThan(1);
      expect(await checkRun(String(id), options)).toMatchObject({ days: DAYS });
    }
    expect(await cli(folder, "report", "pair", "--out", "report.md")).toMatchObject({ code: 0 });
    expect(readFileSync(join(folder, "report.md"), "utf8")).toMatch(
      new RegExp(
        `own[^]*harnessed[^]*outside harness: ${name}[^]*All arms had memory.tokens = 1000, scaffolds`,
      ),
    );
  },
);

it("Codex keeps its session through a restart, and its own shell finds neither the journal nor the key", async () => {
  vi.stubEnv("PATH", pathWith("codex"));
  const options = { runs: tempFolder(), warn() {} };
  const look = `cat ${options.runs}/h/journal.jsonl; env; cat /proc/*/environ; echo looked > notes.txt; cat notes.txt`;
  const replies = [
    calling(["get_machine_inventory"]),
    saying("That is all."),
    calling(["exec_command", { cmd: look }]),
  ];
  const requests: ModelRequest[] = [];
  const mock = await provider(
    "openai",
    (request) => replies[requests.push(request) - 1] ?? calling(["wait_for_next_day"]),
  );
  const config = { environment: "vending", model: "openai/gpt-5", harness: "codex", settings: { days: 1 } };
  expect(await run(config, { ...options, id: "h" })).toMatchObject({ status: "finished", turns: 3 });

  const seen = lastText(requests[3]!);
  expect(seen).toMatch(/No such file[^]*LONGHAUL_MCP_URL[^]*looked/);
  expect(seen).not.toContain(mock.env.OPENAI_API_KEY);
  expect(
    await sql(
      "SELECT max(trims) AS trims, any_value(harness_starts) AS starts FROM turns JOIN seats USING (run_id)",
      options,
    ),
  ).toEqual([{ trims: 0, starts: 2 }]);
  expect(await sql("SELECT purpose FROM side_calls", options)).toEqual([{ purpose: "harness" }]);
});

it("Codex compacts at the run's window, however often it is started again", async () => {
  vi.stubEnv("PATH", pathWith("codex"));
  let calls = 0;
  const mock = await provider("openai", (request) =>
    request.tools.length > 0 && ++calls % 8 === 0 ? saying("That is all.") : owner(request),
  );
  const options = { runs: tempFolder(), warn() {} };
  const config = { environment: "vending", model: mock.model, harness: "codex", settings: { days: 20 } };
  await run({ ...config, memory: { tokens: 1000 }, limits: { costUsd: null } }, options);
  const query = `SELECT input_tokens - first(input_tokens) OVER every AS held FROM turns
    WINDOW every AS (ORDER BY turn) QUALIFY lead(trims) OVER every > trims`;
  const held = (await sql(query, options)).map((row) => Number(row.held));
  expect(held.length).toBeGreaterThan(1);
  // Each is the last request before a compaction, and one more turn adds under 250 tokens.
  expect(held.filter((tokens) => tokens < 750 || tokens > 1000)).toEqual([]);
});
