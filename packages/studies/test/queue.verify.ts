import { appendFileSync, cpSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { study, worker } from "longhaul";
import { expect, it, onTestFinished, vi } from "vitest";
import { journalLines, tempFolder } from "../../longhaul/test/support.ts";
import { countIn, expectSound, held, idsIn, resultOf } from "./queue-scenes.ts";
import { DAYS, eventually, Machine, startValkey } from "./queue-support.ts";

it("keeps the budget across two workers while the coordinator is dead", async () => {
  const { url, leftovers } = await startValkey();
  const [home, a, b] = [new Machine(), new Machine("key", "hold"), new Machine("key", "hold")];
  const args = ["--queue", url, "--json", "--set", "repeats=2", "--set"];
  const pair = [a.work(url, "--in-flight", "1"), b.work(url, "--in-flight", "1")];
  const coordinator = home.study(...args, "budgetUsd=10");
  await eventually(() => expect([a.calls, b.calls]).toEqual([4, 4]));
  coordinator.child.kill("SIGKILL");
  await coordinator;
  for (const machine of [a, b]) machine.release();
  for (const each of pair) await eventually(() => expect(each.said()).toContain("paused (cost-limit)"));

  const spent = a.calls + b.calls;
  expect(spent).toBeOneOf([10, 11]);
  expect(await resultOf(home.study(...args, "budgetUsd=10"))).toMatchObject({
    stoppedBy: "budget",
    costUsd: spent,
  });
  expect(await resultOf(home.study(...args, "budgetUsd=20"))).toMatchObject({
    status: "finished",
    costUsd: 16,
  });
  expect(a.calls + b.calls).toBe(16);
  await eventually(async () => expect(await leftovers()).toEqual([]));

  expect(await new Machine().study(...args, "budgetUsd=10", "--model", "paid/unpriced")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("price of paid/unpriced is not known"),
  });
});

it("pauses on the coordinator's Ctrl-C, and hands a run back on a worker's with no call lost", async () => {
  const { url, leftovers } = await startValkey();
  const { home, first, coordinator, playing } = await held(url);
  coordinator.child.kill("SIGINT");
  expect((await resultOf(coordinator)).runs).toMatchObject([{ status: "paused", endReason: "interrupted" }]);
  await eventually(async () => expect(await leftovers()).toEqual([]));

  const again = home.study("--queue", url);
  await eventually(() => expect(first.calls).toBe(5));
  playing.child.kill("SIGINT");
  await eventually(() => expect(playing.said()).toContain("Handing runs back"));
  first.release();
  expect((await playing).code).toBe(0);
  const heir = new Machine("key");
  void heir.work(url);
  expect((await again).code).toBe(0);
  expect([heir.calls, countIn(home, "paused")]).toEqual([DAYS - 4, 1]);
  await expectSound(home);
});

/** A study whose run a worker has finished since its coordinator died. */
async function finishedUnseen() {
  const { url, leftovers } = await startValkey();
  const { home, first, coordinator, playing } = await held(url);
  coordinator.child.kill("SIGKILL");
  await coordinator;
  first.release();
  await eventually(() => expect(playing.said()).toContain("finished"));
  return { url, leftovers, home, first };
}

const forgetQueue = (home: Machine) => rmSync(join(home.runs, idsIn(home)[0] ?? "", "queued"));

it("pays nothing again after its coordinator died, without --queue, from a copy or from a renamed folder", async () => {
  const { url, leftovers, home, first } = await finishedUnseen();

  appendFileSync(join(home.folder, "key"), "");
  const refused = { code: 2, stderr: expect.stringContaining("was left in a queue") };
  expect(await home.study("--jobs", "1")).toMatchObject(refused);
  const plugins = ["--plugin", "lemonade.ts", "--plugin", "paid.ts"];
  expect(await home.start("resume", idsIn(home)[0] ?? "", ...plugins)).toMatchObject(refused);
  cpSync(home.runs, join(home.folder, "copy"), { recursive: true });
  expect(await home.study("--queue", url, "--runs", "copy")).toMatchObject(refused);

  renameSync(home.runs, join(home.folder, "moved"));
  expect(await resultOf(home.study("--queue", url, "--runs", "moved", "--json"))).toMatchObject({
    status: "finished",
    costUsd: DAYS,
    spentUsd: DAYS,
  });
  expect([home.calls, first.calls]).toEqual([0, DAYS]);
  await eventually(async () => expect(await leftovers()).toEqual([]));
});

it("keeps the local journal of a run that also went on in the queue, and sets the other aside", async () => {
  const { url, leftovers, home, first } = await finishedUnseen();

  // The same study in another folder has nothing to do with it.
  expect((await new Machine().study("--queue", url)).code).toBe(0);
  expect(first.calls).toBe(2 * DAYS);

  appendFileSync(join(home.folder, "key"), "");
  forgetQueue(home);
  expect((await home.study("--jobs", "1")).code).toBe(0);
  const before = journalLines(home.runs, idsIn(home)[0] ?? "");
  const { code, stderr } = await home.study("--queue", url);
  expect(await resultOf(home.study("--json"))).toMatchObject({ costUsd: DAYS, spentUsd: 2 * DAYS - 3 });
  const file = /went on both here and in the queue.* is in (\S+),/.exec(stderr)?.[1] ?? "";
  expect([code, journalLines(home.runs, idsIn(home)[0] ?? "")]).toEqual([0, before]);
  expect(readFileSync(join(home.folder, file), "utf8").match(/"type":"reply"/g)).toHaveLength(DAYS - 3);
  await eventually(async () => expect(await leftovers()).toEqual([]));
});

it("goes on from what has landed when the server restarts empty, and can be stopped while it is down", async () => {
  const valkey = await startValkey();
  const { home, first, coordinator, playing } = await held(valkey.url);
  await valkey.stop();
  await eventually(() => expect(coordinator.said()).toContain("dropped"));
  await valkey.start();
  await eventually(() => expect(first.calls).toBe(5));

  await valkey.stop();
  for (const { child } of [coordinator, playing]) child.kill("SIGTERM");
  expect(await Promise.all([coordinator, playing])).toMatchObject([{ code: 130 }, { code: 0 }]);
  appendFileSync(join(home.folder, "key"), "");
  forgetQueue(home);
  expect((await home.study("--jobs", "1")).code).toBe(0);
  await expectSound(home);
});

it("works from a program, and keeps its lock through a year of scripted play", async () => {
  const { url: queue } = await startValkey();
  vi.stubEnv("LONGHAUL_LOCK_SECONDS", "4");
  onTestFinished(() => void vi.unstubAllEnvs());
  const stop = new AbortController();
  const warnings: string[] = [];
  const working = worker({ queue, signal: stop.signal, warn: (message) => warnings.push(message) });
  const year = { name: "year", base: { environment: "vending", model: "scripted" }, seeds: 1 };
  const queued = await study(year, { queue, runs: tempFolder(), warn: () => {} });
  stop.abort();
  await working;
  expect([queued.status, warnings]).toEqual(["finished", []]);
  expect(queued.runs).toEqual((await study(year, { runs: tempFolder() })).runs);
});
