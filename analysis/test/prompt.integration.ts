import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cli, type Exit, tempFolder } from "../../packages/longhaul/test/support.ts";
import { writeSampleRun } from "./sample.ts";

function pipe(folder: string, ...lines: string[]): Promise<Exit> {
  writeSampleRun(join(folder, "runs"), "a");
  const command = cli(folder, "sql", "--format", "csv");
  command.child.stdin?.end(lines.join("\n"));
  return command;
}

describe("the prompt", () => {
  it("ends statements at semicolons outside quotes and comments, and at the end of its input", async () => {
    const exit = await pipe(
      tempFolder(),
      "-- it's a note;",
      "SELECT run_id, -- not here;",
      "  'a;",
      ".quit' AS cost",
      'FROM runs; SELECT 2 /* ; */ AS "b;";;',
      "SELECT $$;$$ AS",
      "cost",
    );
    expect(exit).toEqual({ code: 0, stderr: "", stdout: 'run_id,cost\na,"a;\n.quit"\n"b;"\n2\ncost\n";"\n' });
  });

  it("runs named queries and commands, until it is told to quit", async () => {
    const { code, stdout } = await pipe(
      tempFolder(),
      "cost",
      "tool-use;",
      ".tables",
      ".list",
      ".help",
      ".quit",
      "SELECT 'late';",
    );
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /cache_share\n.*local\/tiny.*calls_a_day.*\nepisodes\n.*paper-table.*\.print NAME/s,
    );
    expect(stdout).not.toContain("'late'");
  });

  it("goes on after a mistake, and stays read-only", async () => {
    const folder = tempFolder();
    const { code, stdout, stderr } = await pipe(
      folder,
      "SELECT nonsense FROM runs;",
      "paper-tabel",
      ".tabels",
      "COPY runs TO 'out.csv';",
      "FROM read_text('runs/a/journal.jsonl');",
      "SELECT count(*) AS runs FROM runs;",
    );
    expect([code, stdout]).toEqual([2, "runs\n1\n"]);
    expect(stderr).toMatch(/nonsense.*mean "paper-table".*mean "\.tables".*read-only.*Permission/s);
    expect(existsSync(join(folder, "out.csv"))).toBe(false);
  });
});
