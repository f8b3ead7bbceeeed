import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { checkRun, fork, sql, study } from "longhaul";
import { describe, expect, it } from "vitest";
import { tempFolder } from "./support.ts";

const fixture = (path: string): string => fileURLToPath(new URL(`fixtures/${path}`, import.meta.url));

function copyOf(path: string): string {
  const folder = tempFolder();
  cpSync(fixture(path), folder, { recursive: true });
  return folder;
}

describe("version 1 of a business", () => {
  it("is what a stored study goes on in, with the set-ups that it had", async () => {
    const folder = copyOf("format-1");
    const options = { runs: join(folder, "stored"), jobs: 1 };
    await study(join(folder, "study.yaml"), { ...options, changes: { seeds: 2 } });
    const query =
      "SELECT environment, count(*)::INT AS runs FROM runs WHERE study = 'fees' GROUP BY environment, setup";
    expect(await sql(query, options)).toEqual([1, 2].map(() => ({ environment: "vending@1", runs: 2 })));
  });

  it("is what a fork stays in, under the bare name too", async () => {
    const options = { runs: join(copyOf("format-1"), "stored") };
    const changes = { model: "scripted/idle", limits: { turns: 1 } };
    expect(
      await fork("vending", { ...options, changes: { ...changes, environment: "vending" } }),
    ).toMatchObject([{ environment: "vending@1" }]);
    await expect(
      fork("vending", { ...options, changes: { ...changes, environment: "vending@2" } }),
    ).rejects.toThrow("stays in its parent's environment");
  });

  it("can be compared with version 2 in one study", async () => {
    const options = { runs: tempFolder(), jobs: 1 };
    const design = {
      name: "versions",
      base: { model: "scripted/idle", settings: { days: 2 } },
      factors: { environment: ["vending@1", "vending"] },
    };
    for (const seeds of [1, 2]) await study({ ...design, seeds }, options);
    expect(
      await sql("SELECT environment, count(*)::INT AS runs FROM runs GROUP BY ALL ORDER BY ALL", options),
    ).toEqual([
      { environment: "vending@1", runs: 2 },
      { environment: "vending@2", runs: 2 },
    ]);
  });
});

describe("a run that a language model played", () => {
  const ids = readdirSync(fixture("played")).filter((name) => name !== "README.md");

  it.each(ids)("%s replays exactly", async (id) => {
    await expect(checkRun(id, { runs: copyOf("played") })).resolves.toMatchObject({ id });
  });
});
