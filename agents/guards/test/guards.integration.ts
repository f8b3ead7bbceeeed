import { join } from "node:path";
import { checkRun, decide, resume, run, tasks } from "longhaul";
import { describe, expect, it } from "vitest";
import { cli, tempFolder } from "../../../packages/longhaul/test/support.ts";

describe("approval", () => {
  it("takes the answers of several seats one after another, and names each", async () => {
    const folder = tempFolder();
    const options = { runs: join(folder, "runs") };
    const guards = [{ name: "checkpoint", days: 2 }];
    const { id } = await run(
      { environment: "vending-arena", model: "scripted/idle", settings: { days: 4 }, guards },
      options,
    );
    expect((await cli(folder, "tasks")).stdout).toMatch(/alder, day.*birch, day.*cedar, day/s);
    const statuses = [];
    for (const task of await tasks(options)) {
      await decide(task.id, { ...options, approved: true });
      statuses.push((await resume(id, options)).status);
    }
    expect(statuses).toEqual(["paused", "paused", "finished"]);
    await checkRun(id, options);
  });

  it("is worked from the command line", async () => {
    const folder = tempFolder();
    const started = await cli(
      folder,
      "run",
      "vending",
      "--model",
      "scripted",
      "--days",
      "3",
      "--set",
      "guards=[{name: checkpoint, days: 2}]",
    );
    expect(started).toMatchObject({ code: 3, stdout: expect.stringContaining("Next: longhaul tasks") });
    expect((await cli(folder, "tasks")).stdout).toMatch(
      /^vending-1:\d+ {2}day 3, checkpoint\n +This is the checkpoint after day 2\. The balance is \$/,
    );
    expect((await cli(folder, "tasks", "approve", "vending-1")).stdout).toContain(
      "Next: longhaul resume vending-1",
    );
    expect((await cli(folder, "resume", "vending-1")).code).toBe(0);
  });
});
