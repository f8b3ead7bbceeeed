import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { resume } from "longhaul";
import type { Fault } from "longhaul/testkit";
import { expect, it, vi } from "vitest";
import { cli, tempFolder } from "../../longhaul/test/support.ts";
import { operator, serve } from "./support.ts";

const running = (model: string) => ["run", "vending", "--model", model, "--days", "2", "--id", "a"];
const until = (check: () => void) => vi.waitFor(check, { timeout: 60_000 });

function allTextIn(folder: string): string {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .map((path) =>
      (path.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path)).toString("latin1"),
    )
    .join("\n");
}

it("a bad address exits 2 before anything is written", async () => {
  const mock = await serve("anthropic");
  vi.stubEnv("ANTHROPIC_BASE_URL", mock.url.replace("http://", ""));
  const folder = tempFolder();
  expect(await cli(folder, ...running(mock.model))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("ANTHROPIC_BASE_URL"),
  });
  expect(readdirSync(folder)).toEqual([]);
});

it("a wrong key exits 3 with the cause and a resume command that works, and is never shown", async () => {
  const mock = await serve("openai", { model: operator });
  const folder = tempFolder();
  vi.stubEnv("OPENAI_API_KEY", "sk-wrong-0123456789");
  const paused = await cli(folder, ...running(mock.model));
  expect(paused).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/HTTP 401: Incorrect API key.*longhaul resume a/s),
  });
  vi.stubEnv("OPENAI_API_KEY", mock.env.OPENAI_API_KEY);
  const resumed = await cli(folder, "resume", "a", "--json");
  expect(resumed.code).toBe(0);
  expect(JSON.stringify([paused, resumed]) + allTextIn(folder)).not.toMatch(/sk-wrong|sk-mock/);
});

const waits: Record<string, Fault> = {
  stream: "stall",
  backoff: { kind: "rate-limit", retryAfterSeconds: 600 },
};

it.for(Object.keys(waits))("Ctrl-C during a %s stops with a resume command that works", async (wait) => {
  const mock = await serve("anthropic", {
    model: operator,
    fault: (number) => (number === 3 ? waits[wait] : undefined),
  });
  const folder = tempFolder();
  const exit = cli(folder, ...running(mock.model));
  let stderr = "";
  exit.child.stderr?.on("data", (text) => (stderr += text));
  await until(() =>
    expect(wait === "stream" ? mock.requests[2]?.status === 200 : stderr.includes("Retrying")).toBe(true),
  );
  exit.child.kill("SIGINT");
  expect(await exit).toMatchObject({ code: 130, stdout: expect.stringContaining("longhaul resume a") });

  const summary = await resume("a", { runs: join(folder, "runs") });
  expect(summary).toMatchObject({ status: "finished", turns: mock.requests.length - 1 });
});

it("a second Ctrl-C exits 130, and the run can still be resumed", async () => {
  const mock = await serve("compatible", {
    model: operator,
    fault: (number) => (number === 3 ? "stall" : undefined),
  });
  const folder = tempFolder();
  const exit = cli(folder, ...running(mock.model));
  await until(() => expect(mock.requests[2]?.status).toBe(200));
  // Two of one signal may arrive as one, and while it is stopped both must wait for it together.
  for (const signal of ["SIGSTOP", "SIGINT", "SIGTERM", "SIGCONT"] as const) exit.child.kill(signal);
  expect((await exit).code).toBe(130);
  expect((await resume("a", { runs: join(folder, "runs") })).status).toBe("finished");
  expect(mock.rejections).toEqual([]);
});
