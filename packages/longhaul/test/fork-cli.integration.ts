import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { checkRun, type RunSummary, resume, run } from "longhaul";
import { startMockProvider } from "longhaul/testkit";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { cli, tempFolder } from "./support.ts";

const words = (line: string): string[] => line.split(" ");
const IDLE = { environment: "vending", model: "scripted/idle", settings: { days: 3 } };

/** A folder with the finished run "root". */
async function withRoot(): Promise<{ folder: string; runs: string }> {
  const folder = tempFolder();
  const runs = join(folder, "runs");
  await run(IDLE, { runs, id: "root" });
  return { folder, runs };
}

/** More trials than play at once. Those that have begun await a model that never answers. */
async function stalledTrials() {
  const { folder, runs } = await withRoot();
  let isStalled = true;
  const parts = [{ type: "call", id: "", tool: "wait_for_next_day", arguments: "{}" }] as const;
  const mock = await startMockProvider("compatible", {
    model: { reply: () => ({ parts }) },
    fault: () => (isStalled ? "stall" : undefined),
  });
  onTestFinished(() => mock.close());
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const [name, value] of Object.entries(mock.env)) vi.stubEnv(name, value);
  const forking = cli(folder, ...words(`fork root --turn 2 --model ${mock.model} --trials 18 --json`));
  await vi.waitUntil(() => mock.requests.length > 0, { timeout: 60_000 });

  async function expectAllResume(): Promise<void> {
    isStalled = false;
    const ids = readdirSync(runs).filter((id) => id !== "root");
    expect(ids).toHaveLength(18);
    for (const id of ids) expect(await resume(id, { runs })).toMatchObject({ status: "finished", turns: 1 });
  }
  return { forking, expectAllResume };
}

describe("the fork command", () => {
  it("names the parent of one fork, and lists several with a query that runs", async () => {
    const { folder } = await withRoot();
    const one = await cli(folder, ...words("fork root --turn 1 --days 5 --seed 2 --say Hello"));
    expect(one.stdout).toMatch(/root-fork-1 finished after 5 days.*seed 2.*A fork of root after turn 1/s);
    const many = await cli(
      folder,
      ...words("fork root --turn 2 --model scripted/idle --model scripted --trials 2"),
    );
    expect(many.stdout).toMatch(/4 forks of root after turn 2.*root-fork-5.*no evidence about LLMs/s);
    const query = /sql "(.*)"/.exec(many.stdout)?.[1] ?? "";
    expect(JSON.parse((await cli(folder, "sql", query, "--json")).stdout)).toHaveLength(2);
  });

  it.each([
    ["fork root --turn -1", /turn/],
    ["fork root --turn 9", /latest that a fork can follow is 2/],
    ["fork root --turn 1 --set settings.startingCash=9", /cannot change "settings.startingCash"/],
    ["resume root --set memory.tokens=900", /not "memory".*longhaul fork root --turn N/],
  ])("exits 2 with nothing written for: %s", async (line, complaint) => {
    const { folder, runs } = await withRoot();
    expect(await cli(folder, ...words(line))).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(complaint),
    });
    expect(readdirSync(runs, { recursive: true })).toEqual(["root", join("root", "journal.jsonl.gz")]);
  });

  it("pauses every trial at Ctrl-C, and each resumes", async () => {
    const { forking, expectAllResume } = await stalledTrials();
    forking.child.kill("SIGINT");
    const { code, stdout } = await forking;
    expect(code).toBe(130);
    const { runs } = JSON.parse(stdout) as { runs: RunSummary[] };
    expect(runs.map(({ endReason }) => endReason)).toEqual(Array(18).fill("interrupted"));
    await expectAllResume();
  });

  it("leaves no empty folder at SIGKILL, so that trials which had not begun resume too", async () => {
    const { forking, expectAllResume } = await stalledTrials();
    forking.child.kill("SIGKILL");
    await forking;
    await expectAllResume();
  });
});

describe("a full disk", () => {
  it.skipIf(process.platform === "win32")("pauses the run, which resumes to the unbroken one", async () => {
    const folder = tempFolder();
    const runs = join(folder, "runs");
    const binary = fileURLToPath(new URL("../../../bin/longhaul.js", import.meta.url));
    const command = [
      process.execPath,
      binary,
      ...words("run vending --model scripted/idle --days 30 --id full"),
    ];
    const exit = spawnSync("sh", ["-c", 'ulimit -f 24 && exec "$@"', "sh", ...command], {
      cwd: folder,
      encoding: "utf8",
    });
    expect(exit.stdout).toMatch(/paused.*Cannot write the journal.*longhaul resume full/s);
    expect(exit.status).toBe(3);
    const unbroken = await run({ ...IDLE, settings: { days: 30 } }, { runs });
    expect(await resume("full", { runs })).toEqual({ ...unbroken, id: "full" });
    expect(await checkRun("full", { runs })).toMatchObject({ status: "finished" });
  });
});
