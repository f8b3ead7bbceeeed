import { statSync } from "node:fs";
import { fork, run } from "longhaul";
import { expect, test } from "vitest";
import { cli } from "../../longhaul/test/support.ts";
import { countingSnapshots, newFolder, snapshotsOf } from "./snapshot-support.ts";

test("the binary's processes share their snapshots, which other code does not take", async () => {
  const folder = newFolder();
  await run({ environment: "vending", model: "scripted", settings: { days: 20 } }, { ...folder, id: "a" });
  async function filesAfterFork(): Promise<Array<[string, number]>> {
    expect(await cli(folder.runs, "fork", "a", "--runs", ".")).toMatchObject({ code: 0 });
    return snapshotsOf(folder, "a").map((path) => [path, statSync(path).birthtimeMs]);
  }
  const files = await filesAfterFork();
  expect(files).toHaveLength(1);
  expect(await filesAfterFork()).toEqual(files);

  // The source counts as another build. Its plan replays in full, and only its play finds a snapshot.
  expect((await countingSnapshots(() => fork("a", folder)))[0]).toBe(1);
  expect(snapshotsOf(folder, "a")).toHaveLength(2);
});
