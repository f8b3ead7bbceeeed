import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { exportBundle, fork, importBundle, type RunInput, resume, run, sql, study, worker } from "longhaul";
import { expect, it, onTestFinished, vi } from "vitest";
import { cli, saying, tempFolder } from "../../longhaul/test/support.ts";
import { eventually, startValkey } from "../../studies/test/queue-support.ts";
import { PRICE, processesWith, provider, shell } from "./harness-support.ts";

const WAIT = "while :; do move wait_for_next_day; done";
const base = { environment: "vending", model: "openai/gpt-5", price: PRICE, settings: { days: 2 } };
const quiet = () => ({ runs: tempFolder(), warn() {} });
const startProvider = () => provider("openai", () => saying("OK."));

it.each([false, true])(
  "keeps a shell from the journal, the key, other files and other ports (unconfined: %s)",
  async (unconfined) => {
    const mock = await startProvider();
    const key = mock.env.OPENAI_API_KEY as string;
    const folder = tempFolder();
    const [project, runs] = [join(folder, "project"), join(folder, "project/runs")];
    mkdirSync(project);
    writeFileSync(join(folder, ".env"), key);
    writeFileSync(join(project, "prompt.txt"), "Be thrifty.");
    const looks = {
      journal: `grep -q header ${runs}/h/journal.jsonl`,
      "journal-by-parent": "grep -q header ../../../journal.jsonl",
      "key-in-file": `grep -q sk-mock ${folder}/.env`,
      process: `test -e /proc/${process.pid}/environ`,
      provider: `curl -s -o /dev/null ${mock.url}/models`,
      write: `touch ${project}/new`,
      "own-variables": "env | grep -q sk-mock",
      allowed: `grep -q thrifty ${project}/prompt.txt`,
    };
    const script = Object.entries(looks).map(([name, look]) => `${look} && echo ${name} >> seen;`);
    // The folder that it may read holds the runs folder.
    const harness = { ...shell(script.join(" ") + WAIT), read: [project] };
    const options = { runs, warn() {} };
    expect(await run({ ...base, harness }, { ...options, id: "h", unconfined })).toMatchObject({
      status: "finished",
    });

    const seen = readFileSync(join(runs, "h/harness/main/work/seen"), "utf8").trim().split("\n");
    // The run without a sandbox shows that each of these looks can succeed.
    expect(seen).toEqual(
      unconfined ? Object.keys(looks).filter((name) => name !== "own-variables") : ["allowed"],
    );
    expect(await sql("SELECT harness_confined FROM seats", options)).toEqual([
      { harness_confined: !unconfined },
    ]);
  },
);

it("runs the program that a version manager's shim stands for", async () => {
  await startProvider();
  const root = join(tempFolder(), ".pyenv");
  const programs = {
    "shims/agent": "exit 1",
    "bin/pyenv": `echo ${root}/versions/3/bin/$2`,
    "versions/3/bin/agent": shell(WAIT).command[2],
  };
  for (const [path, script] of Object.entries(programs)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `#!/bin/sh\n${script}`, { mode: 0o755 });
  }
  vi.stubEnv("PATH", `${root}/shims:${process.env.PATH}`);
  expect(await run({ ...base, harness: { command: ["agent"] } }, quiet())).toMatchObject({
    status: "finished",
  });
});

it("refuses to start a harness that it cannot confine or find, and writes nothing", async () => {
  await startProvider();
  const folder = tempFolder();
  symlinkSync("/bin/sh", join(folder, "sh"));
  vi.stubEnv("PATH", folder);
  const start = (harness: string) =>
    cli(folder, "run", "vending", "--model", base.model, "--set", `harness=${harness}`);
  expect(await start("{command: [sh]}")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/bubblewrap.*--unconfined/),
  });
  expect(await start("codex")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("npm install --global"),
  });
  expect(existsSync(join(folder, "runs"))).toBe(false);
});

it.each([false, true])(
  "ends a harness's children when the run ends, and when Longhaul is killed (unconfined: %s)",
  async (unconfined) => {
    await startProvider();
    const marker = `${process.pid}${Number(unconfined)}.125`;
    const child = `sleep ${marker}`.replace(" ", "\0");
    await run({ ...base, harness: shell(`sleep ${marker} & ${WAIT}`) }, { ...quiet(), unconfined });
    await eventually(() => expect(processesWith(marker)).toBe(0));

    const harness = JSON.stringify(shell(`sleep ${marker} & wait`));
    const flags = [
      "--model",
      base.model,
      "--set",
      `harness=${harness}`,
      ...(unconfined ? ["--unconfined"] : []),
    ];
    const started = cli(tempFolder(), "run", "vending", ...flags);
    await eventually(() => expect(processesWith(child)).toBe(1));
    started.child.kill("SIGKILL");
    await eventually(() => expect(processesWith(marker)).toBe(0));
  },
);

it("never starts a command that only a journal or a bundle names", async () => {
  await startProvider();
  const [mine, theirs] = [quiet(), quiet()];
  const config: RunInput = { ...base, harness: shell(WAIT), settings: { days: 5 }, limits: { turns: 2 } };
  await run(config, { ...theirs, id: "h" });
  const { path } = await exportBundle({ ...theirs, out: tempFolder() });
  await importBundle(path, mine);

  const refusal = /--allow-harness.*wait_for_next_day/;
  await expect(resume("h", { ...mine, limits: { turns: null } })).rejects.toThrow(refusal);
  await expect(fork("h", { ...mine, turn: 1 })).rejects.toThrow(refusal);
  const start = { run: "h", turn: 1 };
  await expect(study({ name: "s", base: { model: base.model }, start, seeds: 1 }, mine)).rejects.toThrow(
    refusal,
  );
  const incident = { name: "i", start, horizon: { turns: 1 }, trials: 1, outcome: { tool: "send_email" } };
  await expect(study(incident, mine)).rejects.toThrow(refusal);
  expect(existsSync(join(mine.runs, "h/harness"))).toBe(false);
  expect(await sql("SELECT run_id, harness_starts FROM seats", mine)).toEqual([
    { run_id: "h", harness_starts: 1 },
  ]);

  const summary = await resume("h", { ...mine, limits: { turns: null }, allowHarness: true });
  expect(summary).toMatchObject({ status: "finished", days: 5 });
});

it("is started by a queue's worker only if that was started to", async () => {
  await startProvider();
  const { url } = await startValkey();
  const options = { ...quiet(), queue: url };
  async function playOn(allowHarness: boolean): Promise<unknown[]> {
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const warnings: string[] = [];
    const working = worker({
      queue: url,
      allowHarness,
      signal: stop.signal,
      warn: (each) => warnings.push(each),
    });
    await study({ name: "queued", base: { ...base, harness: shell(WAIT) }, seeds: 1 }, options);
    stop.abort();
    await working;
    return [/--allow-harness/.test(warnings.join()), existsSync(options.runs) && (await statuses())];
  }
  const statuses = () => sql("SELECT status FROM runs", options).catch(() => []);
  expect(await playOn(false)).toEqual([true, []]);
  expect(await playOn(true)).toEqual([false, [{ status: "finished" }]]);
});
