import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { tables } from "../src/index.ts";
import { writeSampleRun } from "./sample.ts";
import { select, tempFolder } from "./support.ts";

const page = readFileSync(new URL("../../docs/sql.md", import.meta.url), "utf8");

/** The names in the first cell of each table row under a heading, such as "`a`, `b`". */
function namesUnder(heading: string): string[] {
  const section = page.split(/^#+ /m).find((text) => text.startsWith(`${heading}\n`)) ?? "";
  return (section.match(/^\| `[^|]+/gm) ?? []).flatMap((cell) => cell.match(/\w+/g) ?? []);
}

describe("docs/sql.md", () => {
  it.each(tables)("lists exactly the columns of $name", ({ name, columns }) => {
    expect(["run_id", ...namesUnder(`\`${name}\``)].toSorted()).toEqual(
      columns.map((column) => column.name).toSorted(),
    );
  });

  it("has examples that find rows", async () => {
    const runs = tempFolder();
    writeSampleRun(runs, "a");
    const examples = Array.from(page.matchAll(/```sql\n([^`]+)```/g), ([, sql = ""]) => sql);
    expect(examples).not.toEqual([]);
    for (const sql of examples) expect(await select(runs, sql), sql).not.toEqual([]);
  });
});
