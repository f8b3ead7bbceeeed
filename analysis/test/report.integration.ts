import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cli, tempFolder } from "../../packages/longhaul/test/support.ts";

describe("a report", () => {
  it("is written by the command, which names the nearest study after a slip", async () => {
    const folder = tempFolder();
    expect(await cli(folder, "report")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no runs"),
    });
    await cli(folder, "study", "models", "--set", "seeds=1", "--set", "settings.days=3", "--jobs", "1");
    expect(await cli(folder, "report", "modles")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean "models"'),
    });
    expect(await cli(folder, "report", "models", "--out", "paper/table.md")).toMatchObject({ code: 0 });
    const files = readdirSync(join(folder, "paper"));
    expect(files).toContain("table.md");
    for (const file of files)
      expect(readFileSync(join(folder, "paper", file), "utf8")).toMatch(
        /scripted results|results are scripted/i,
      );
  });
});
