import { spawnSync } from "node:child_process";
import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Chance, checkRun, type ModelRequest, type StudyResult, sql } from "longhaul";
import type { Fault, MockProvider } from "longhaul/testkit";
import { expect, it, vi } from "vitest";
import lemonade from "../../../docs/examples/lemonade/index.ts";
import { calling, cli, tempFolder } from "../../longhaul/test/support.ts";
import { STRICTEST, serve } from "../../models/test/support.ts";

const [RUNS, DAYS, IN_FLIGHT, KILLS] = [500, 2, 32, 12];
/** A token costs a millionth of a dollar, so that costs compare with the mock's counts as whole numbers. */
const STUDY = {
  name: "storm",
  plugins: ["lemonade.ts"],
  base: { environment: "lemonade", settings: { days: DAYS }, price: { input: 1, output: 1 } },
  factors: { model: STRICTEST.map(({ model }) => model) },
  seeds: RUNS / STRICTEST.length,
};
const inMillionths = (usd: number | null): number => Math.round(1e6 * (usd ?? Number.NaN));

/** The model's own failures are turns, and are paid for. The type makes a new fault join the list. */
const IS_A_TURN: Record<Extract<Fault, string>, boolean> = {
  "rate-limit": false,
  overloaded: false,
  "server-error": false,
  "no-credit": false,
  quota: false,
  "request-too-large": false,
  "bad-key": false,
  disconnect: false,
  "cut-stream": false,
  "stream-error": false,
  stall: false,
  "truncated-arguments": true,
  refusal: true,
  empty: true,
};
const FAULTS = [...Object.keys(IS_A_TURN), { kind: "rate-limit", retryAfterSeconds: 1 }] as Fault[];

/** Sells and waits by turns, and repeats a call that failed, so that a spoilt reply costs it no sale. */
const seller = {
  reply({ messages }: ModelRequest) {
    const last = messages.findLast((message) => message.role === "tool" && message.ok);
    const hasSold = last?.role === "tool" && last.tool === "sell_lemonade";
    return calling(hasSold ? ["wait_for_next_day"] : ["sell_lemonade", { cups: 25, price: 1.37 }]);
  },
};

/** Points every protocol at a new mock. Gives a count of the replies that they have sent whole, and their tokens. */
async function serveAll(fault?: (protocol: string, number: number) => Fault | undefined) {
  const mocks: MockProvider[] = [];
  for (const { protocol } of STRICTEST)
    mocks.push(await serve(protocol, { model: seller, fault: (number) => fault?.(protocol, number) }));
  return () => {
    expect(mocks.flatMap(({ rejections }) => rejections)).toEqual([]);
    const bills = mocks.flatMap(({ requests }) => requests.flatMap(({ usage }) => usage ?? []));
    const cost = bills.reduce((sum, { inputTokens, outputTokens }) => sum + inputTokens + outputTokens, 0);
    return { replies: bills.length, cost };
  };
}

function childrenOf(pid: number): number[] {
  const { stdout } = spawnSync("pgrep", ["-P", String(pid)], { encoding: "utf8" });
  return stdout.split("\n").filter(Boolean).map(Number);
}

it("a study of 500 runs loses none and counts none twice, through a fault in every fifth call and 12 kills", async () => {
  const folder = tempFolder();
  copyFileSync(
    new URL("../../../docs/examples/lemonade/index.ts", import.meta.url),
    join(folder, "lemonade.ts"),
  );
  writeFileSync(join(folder, "study.json"), JSON.stringify(STUDY));
  const play = (runs: string) =>
    cli(folder, ...`study study.json --runs ${runs} --jobs 2 --in-flight ${IN_FLIGHT} --json`.split(" "));
  const query = (runs: string, text: string) => sql(text, { runs: join(folder, runs) });

  const servedCalmly = await serveAll();
  const calm = await play("calm");
  expect(calm.code, calm.stderr).toBe(0);
  expect(inMillionths(JSON.parse(calm.stdout).costUsd)).toBe(servedCalmly().cost);

  // Each kill follows a seeded call by a seeded moment. The last spare the study's own process, so that it reports.
  const chance = Chance.fromSeed("storm");
  const kills = Array.from({ length: KILLS }, (_, index) => ({
    afterCall: 170 * index + chance.of("call", index).integer(1, 100),
    delayMs: chance.of("delay", index).integer(0, 40),
    isOfStudy: index % 2 === 1 && index < KILLS - 2,
  }));
  const storm = { calls: 0, killed: 0, faults: new Map<string, number>(), spoilt: 0 };
  let playing: ReturnType<typeof play>;

  function kill({ isOfStudy }: (typeof kills)[number]): void {
    const { child } = playing;
    const isAlive = child.exitCode === null && !child.killed;
    const [member] = isAlive ? childrenOf(child.pid as number) : [];
    // It waits for the next round if there is nobody left to kill in this one.
    if (member === undefined) return void kills.unshift({ afterCall: 0, delayMs: 0, isOfStudy });
    if (isOfStudy) child.kill("SIGKILL");
    else process.kill(member, "SIGKILL");
    storm.killed++;
  }
  const served = await serveAll((protocol, number) => {
    if (++storm.calls >= kills[0]?.afterCall) setTimeout(kill, kills[0].delayMs, kills.shift());
    if (!chance.of("fails", protocol, number).happens(0.2)) return undefined;
    const fault = chance.of("how", protocol, number).pick(FAULTS);
    const key = `${protocol} ${JSON.stringify(fault)}`;
    storm.faults.set(key, (storm.faults.get(key) ?? 0) + 1);
    storm.spoilt += Number(typeof fault === "string" && IS_A_TURN[fault]);
    return fault;
  });
  vi.stubEnv("LONGHAUL_IDLE_SECONDS", "5");

  const rounds = [];
  while (rounds.at(-1)?.code !== 0) {
    expect(rounds.length, "rounds").toBeLessThan(30);
    const [from, before, killedBefore] = [new Date().toISOString(), served(), storm.killed];
    const { code, stdout, stderr } = await (playing = play("storm"));
    const after = served();
    const round = { from, until: new Date().toISOString(), code, kills: storm.killed - killedBefore };
    // Only a kill may fail a run. A provider's fault pauses it.
    expect(round.kills > 0 ? [null, 0, 1, 3] : [0, 3], stderr).toContain(code);
    rounds.push({
      ...round,
      served: { replies: after.replies - before.replies, cost: after.cost - before.cost },
      result: code === null ? undefined : (JSON.parse(stdout) as StudyResult),
    });
  }
  expect([storm.killed, storm.faults.size]).toEqual([KILLS, STRICTEST.length * FAULTS.length]);
  expect(new Set(rounds.map(({ code }) => code))).toEqual(new Set([null, 1, 3, 0]));

  // Each cell has one folder and one row, and ends as it did undisturbed.
  const cells = "SELECT run_id, arm, seed, status, end_reason, days, score FROM runs ORDER BY run_id";
  const expected = await query("calm", cells);
  expect(new Set(expected.map(({ arm, seed }) => JSON.stringify([arm, seed]))).size).toBe(RUNS);
  expect(new Set(expected.map(({ score }) => score)).size).toBeGreaterThan(10);
  expect(await query("storm", cells)).toEqual(expected);
  const folders = readdirSync(join(folder, "storm")).filter((name) => name.startsWith("storm-"));
  expect(folders.toSorted()).toEqual(expected.map(({ run_id }) => run_id));
  const work = "SELECT run_id, day, tool, arguments FROM tool_calls WHERE ok ORDER BY run_id, turn";
  expect(await query("storm", work)).toEqual(await query("calm", work));

  const miscounted = `SELECT run_id FROM runs LEFT JOIN
    (SELECT run_id, list(turn ORDER BY turn) AS numbers, sum(cost_usd) AS paid FROM turns GROUP BY ALL) USING (run_id)
    WHERE numbers IS DISTINCT FROM range(1, turns + 1) OR abs(paid - cost_usd) > 1e-9`;
  expect(await query("storm", miscounted)).toEqual([]);

  // What was served is what was recorded, but for the replies that a kill caught on their way.
  const turns = await query("storm", "SELECT epoch_ms(requested_at) AS at, cost_usd FROM turns");
  const costs = [];
  let spent = 0;
  for (const { from, until, kills: killed, served: sent, result } of rounds) {
    const own = turns.filter(({ at }) => Date.parse(from) <= Number(at) && Number(at) < Date.parse(until));
    const cost = own.reduce((sum, turn) => sum + inMillionths(turn.cost_usd as number), 0);
    const lost = sent.replies - own.length;
    expect(lost).toBeGreaterThanOrEqual(0);
    expect(lost).toBeLessThanOrEqual(killed * IN_FLIGHT);
    expect(Math.sign(sent.cost - cost)).toBe(Math.sign(lost));
    spent += cost;
    if (result) costs.push({ reported: inMillionths(result.costUsd), spent });
  }
  expect(costs.map(({ reported }) => reported)).toEqual(costs.map((each) => each.spent));
  expect(turns.length - 2 * DAYS * RUNS).toBeLessThanOrEqual(storm.spoilt);
  expect(rounds.at(-1)?.result?.arms.map(({ score }) => score)).toEqual(
    (JSON.parse(calm.stdout) as StudyResult).arms.map(({ score }) => score),
  );

  const options = { runs: join(folder, "storm"), plugins: [lemonade], warn() {} };
  for (const id of folders) await checkRun(id, options);
  console.log(
    `${storm.calls} calls, ${[...storm.faults.values()].reduce((a, b) => a + b)} faults, ${rounds.length} rounds.`,
    `${served().replies - turns.length} of ${served().replies} replies were lost to a kill and paid for again.`,
  );
});
