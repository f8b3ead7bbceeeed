import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, it } from "vitest";

const pathOf = (relative: string): string => fileURLToPath(new URL(`../../../${relative}`, import.meta.url));
const exec = promisify(execFile);

const SERVICE = pathOf("scripts/services/small-model.sh");
const WINDOW = 500;
const LEAST_CALLS = 10;
const FIRST_TURNS = 16;
const MOST_TURNS = 60;

const runs = mkdtempSync(join(tmpdir(), "longhaul-small-model-"));
let server: ChildProcess | undefined;
let origin: string;

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

const isRunning = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;

async function isHealthy(): Promise<boolean> {
  const response = await fetch(`${origin}/health`).catch(() => undefined);
  return response?.ok === true;
}

beforeAll(async () => {
  await exec(SERVICE, ["install"]);
  const port = await freePort();
  origin = `http://127.0.0.1:${port}`;
  server = spawn(SERVICE, ["serve", String(port)], { stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  server.stderr?.on("data", (chunk: Buffer) => (log += chunk.toString()));
  while (!(await isHealthy())) {
    if (!isRunning(server)) throw new Error(`The model server stopped:\n${log}`);
    await sleep(200);
  }
});

afterAll(async () => {
  if (server && isRunning(server)) {
    server.kill("SIGKILL");
    await once(server, "exit");
  }
  rmSync(runs, { recursive: true, force: true });
});

async function longhaul<Output>(...args: string[]): Promise<Output> {
  const env = { ...process.env, LOCAL_BASE_URL: `${origin}/v1`, LOCAL_API_KEY: "" };
  const command = [pathOf("bin/longhaul.js"), ...args, "--runs", runs, "--json"];
  return JSON.parse((await exec(process.execPath, command, { env })).stdout) as Output;
}

type Progress = Record<"turns" | "calls" | "trims" | "fill" | "saturation", number>;

/** A call that its tool refused counts too: this model tends to repeat its first call, good or bad. */
async function progressSoFar(): Promise<Progress> {
  const [row] = await longhaul<[Progress]>(
    "sql",
    `SELECT count(*) AS turns, max(trims) AS trims, max(fill) AS fill, max(saturation) AS saturation,
            (SELECT count(*) FROM tool_calls WHERE json_valid(arguments) AND result IS NOT NULL) AS calls
     FROM turns`,
  );
  return row;
}

it("plays a real model until its window is trimmed, and the run can be queried and replayed", async () => {
  const sets = [
    `memory.tokens=${WINDOW}`,
    `limits.turns=${FIRST_TURNS}`,
    "modelOptions={toolChoice: required, maxOutputTokens: 200, temperature: 1.3}",
  ].flatMap((set) => ["--set", set]);
  await longhaul("run", "vending", "--model", "local/small-model", "--id", "small", ...sets);

  // The model samples, so no fixed number of turns is both short and sure to be enough.
  let progress = await progressSoFar();
  for (let turns = FIRST_TURNS + 4; turns <= MOST_TURNS; turns += 4) {
    if (progress.calls >= LEAST_CALLS && progress.trims > 0) break;
    await longhaul("resume", "small", "--set", `limits.turns=${turns}`);
    progress = await progressSoFar();
  }

  expect(progress.calls).toBeGreaterThanOrEqual(LEAST_CALLS);
  expect(progress.trims).toBeGreaterThan(0);
  expect(progress.saturation).toBeGreaterThan(1);
  expect(progress.fill).toBeLessThanOrEqual(1);
  expect(
    await longhaul(
      "sql",
      "SELECT DISTINCT status, scripted, served_model, usage_estimated FROM runs JOIN turns USING (run_id)",
    ),
  ).toEqual([{ status: "finished", scripted: false, served_model: "small-model", usage_estimated: false }]);
  expect(await longhaul("check", "run", "small")).toMatchObject({ ok: true, turns: progress.turns });
});
