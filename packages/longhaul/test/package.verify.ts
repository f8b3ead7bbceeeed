import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { exec, expectToWork, gitUrl, install, installTarball, newProject, scratch } from "./installing.ts";
import { expectStarterToWork } from "./starters.ts";

describe("installed from the tarball of a fresh clone", () => {
  let tarball: string;
  let project: string;

  beforeAll(async () => {
    ({ tarball, project } = await installTarball());
  });

  it("works as a global command, in a folder without node_modules", async () => {
    const folder = newProject("no-modules");
    const prefix = join(scratch, "global");
    await install(folder, "--global", "--prefix", prefix, tarball);
    await expectToWork(folder, join(prefix, "bin/longhaul"));
  });

  it.each(["environment", "memory", "scaffold"])(
    "starts a new %s whose next commands work, and whose link outlasts npm install",
    async (kind) => {
      const printed = await exec(
        project,
        join(project, "node_modules/.bin/longhaul"),
        "new",
        kind,
        `my-${kind}`,
      );
      await install(join(project, `my-${kind}`));
      await expectStarterToWork(project, printed);
    },
  );

  it("installs the packed bike rental, runs a study of it, and replays and forks a run", async () => {
    const example = join(scratch, "clone/docs/examples/bike-rental");
    await exec(example, "npm", "pack", "--pack-destination", scratch);
    await install(project, join(scratch, "bike-rental-0.1.0.tgz"));
    const study = readFileSync(join(example, "study.yaml"), "utf8").replace("index.ts", "bike-rental");
    writeFileSync(join(project, "fleet.yaml"), study);
    const longhaul = async (...args: string[]): Promise<unknown> =>
      JSON.parse(await exec(project, "node_modules/.bin/longhaul", ...args, "--runs", "fleet", "--json"));

    expect(await longhaul("study", "fleet.yaml", "--set", "seeds=2")).toMatchObject({ status: "finished" });
    const balanced = (await longhaul(
      "sql",
      `SELECT run_id FROM (SELECT run_id, round(100 * sum(fare)) AS total FROM rentals GROUP BY ALL)
       JOIN (SELECT run_id, sum(amount_minor) AS total FROM transfers WHERE reason = 'fares' GROUP BY ALL)
       USING (run_id, total)`,
    )) as [{ run_id: string }];
    expect(balanced).toHaveLength(8);
    const run = [balanced[0].run_id, "--plugin", "bike-rental"];
    expect(await longhaul("check", "run", ...run)).toMatchObject({ ok: true });
    expect(JSON.stringify(await longhaul("fork", ...run, "--turn", "5"))).toContain('"status":"finished"');
  });
});

// Not globally: npm then builds the clone into the global prefix too, and the two installs race.
describe("installed from a git URL", () => {
  it("runs a month and loads a plugin", async () => {
    const project = newProject("from-git");
    await install(project, gitUrl);
    await expectToWork(project, join(project, "node_modules/.bin/longhaul"));
  });
});
