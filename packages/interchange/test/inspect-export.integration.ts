import { spawn } from "node:child_process";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { exportInspect, importTranscript, run, sql } from "longhaul";
import { chromium } from "playwright-core";
import { expect, it, onTestFinished, vi } from "vitest";
import { quickOrFull } from "../../longhaul/test/depth.ts";
import { tempFolder } from "../../longhaul/test/support.ts";
import { inspectPython } from "./inspect.ts";

const READ = fileURLToPath(new URL("inspect-read.py", import.meta.url));
/** It only catches a hang. */
const PATIENCE_MS = 120_000;

async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Starts `inspect view`, and gives its address. */
async function view(logs: string): Promise<string> {
  const python = (await inspectPython("-c", "import sys; print(sys.executable)")).trim();
  const port = String(await freePort());
  const args = ["-m", "inspect_ai", "view", "--log-dir", logs, "--host", "127.0.0.1", "--port", port];
  // It keeps a note of its port in the user's data folder.
  const server = spawn(python, args, {
    env: { ...process.env, XDG_DATA_HOME: tempFolder() },
    stdio: "ignore",
  });
  onTestFinished(() => void server.kill("SIGKILL"));
  const address = `http://127.0.0.1:${port}`;
  await vi.waitFor(() => fetch(address), { timeout: PATIENCE_MS, interval: 250 });
  return address;
}

it("exports a scripted run that Inspect reads and shows, and that import takes back", async () => {
  const days = quickOrFull(45, 365);
  const [options, out] = [{ runs: tempFolder() }, tempFolder()];
  const config = {
    environment: "vending",
    model: "scripted",
    settings: { days },
    // This window is sure to be trimmed, which Inspect must show as a compaction.
    memory: { tokens: 30_000 },
    scaffolds: ["scratchpad", "sub-agents"],
  };
  const played = await run(config, { ...options, id: "long" });
  await exportInspect({ ...options, run: "long", out });
  const path = join(out, "long.eval");
  const [read, address] = await Promise.all([inspectPython(READ, path), view(out)]);

  const [counts] = await sql(
    `SELECT (FROM tool_calls SELECT count(*)) AS tool, (FROM turns SELECT count(*)) AS model,
      (FROM turns SELECT count(*) FILTER (agent = 'main')) AS own`,
    options,
  );
  const { own, ...events } = counts ?? {};
  expect(JSON.parse(read)).toMatchObject({
    status: "success",
    mean: played.score,
    score: played.score,
    tokens: played.inputTokens + played.outputTokens,
    events: { ...events, compaction: expect.any(Number) },
    spans: { day: days, agent: expect.any(Number) },
    openings: ["system user"],
  });
  const back = await importTranscript(path, { runs: tempFolder(), warn: () => {} });
  expect(back.runs).toMatchObject([{ model: "scripted", turns: own }]);

  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.setDefaultTimeout(PATIENCE_MS);
  const errors: string[] = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  await page.route(
    (url) => url.origin !== address,
    (route) => route.abort(),
  );
  await page.goto(`${address}/#/logs/long.eval/samples/sample/1/1/transcript`);
  await page.getByText("Day 2", { exact: true }).first().waitFor();
  await page.getByText(String(played.score)).first().waitFor();
  expect(await page.getByText(/agents? hidden/).count()).toBe(0);
  await page.locator("#messages").click();
  await page.locator("#messages-contents").getByText("Your work starts now.").first().waitFor();
  expect(errors).toEqual([]);
});
