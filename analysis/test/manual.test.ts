import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { tables } from "../src/index.ts";
import { writeSampleRun } from "./sample.ts";
import { select, tempFolder } from "./support.ts";

const page = readFileSync(new URL("../../docs/sql.md", import.meta.url), "utf8");

const INTRODUCTION = `# Tables

Every table starts with \`run_id\` (VARCHAR), the name of the run's folder. Simulated money is in major
units (2.50), except in \`amount_minor\` and inside JSON, where it is in minor units (250). An environment can add
[tables of its own](plugins.md). This page is made from the definitions: \`npx vitest run analysis/test/manual.test.ts -u\`.`;

describe("the manual", () => {
  it("describes every table and column", async () => {
    const sections = tables.map(({ name, description, columns }) => {
      const rows = columns
        .slice(1)
        .map((column) => `| \`${column.name}\` | ${column.type} | ${column.description} |`);
      return `## \`${name}\`\n\n${description}\n\n| Column | Type | Meaning |\n| --- | --- | --- |\n${rows.join("\n")}`;
    });
    await expect(`${[INTRODUCTION, ...sections].join("\n\n")}\n`).toMatchFileSnapshot("../../docs/tables.md");
  });

  it("has examples that find rows", async () => {
    const runs = tempFolder();
    writeSampleRun(runs, "a");
    const examples = Array.from(page.matchAll(/```sql\n([^`]+)```/g), ([, sql = ""]) => sql);
    expect(examples).not.toEqual([]);
    for (const sql of examples) expect(await select(runs, sql), sql).not.toEqual([]);
  });
});
