import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { cli, tempFolder } from "../../packages/longhaul/test/support.ts";
import { writeSampleRun } from "./sample.ts";

describe("named queries", () => {
  it("are listed, printed and run by the built command, which names the nearest after a slip", async () => {
    const folder = tempFolder();
    writeSampleRun(join(folder, "runs"), "a");
    expect((await cli(folder, "sql", "--list")).stdout).toMatch(/^saturation-effect +Does a smaller window/m);
    writeFileSync(join(folder, "mine.sql"), (await cli(folder, "sql", "cost", "--print")).stdout);
    expect(JSON.parse((await cli(folder, "sql", "mine.sql", "--json")).stdout)).toEqual(
      await sql("cost", { runs: join(folder, "runs") }),
    );
    expect(await cli(folder, "sql", "papertable")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean "paper-table"'),
    });
  });
});
