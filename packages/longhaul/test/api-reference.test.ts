import { readFileSync } from "node:fs";
import ts from "typescript";
import { describe, expect, it } from "vitest";

const ENTRY_POINTS = {
  longhaul: "index.ts",
  "longhaul/commerce": "commerce.ts",
  "longhaul/testkit": "testkit.ts",
};

/** Types are exported too, so the names are read from the source and not from the loaded module. */
function exportsOf(file: URL): string[] {
  const source = ts.createSourceFile(file.pathname, readFileSync(file, "utf8"), ts.ScriptTarget.Latest);
  return source.statements.flatMap((statement) => {
    if (!ts.isExportDeclaration(statement)) throw new Error(`${file.pathname} may only re-export names.`);
    const { exportClause, moduleSpecifier } = statement;
    if (!exportClause) return exportsOf(new URL((moduleSpecifier as ts.StringLiteral).text, file));
    return ts.isNamedExports(exportClause)
      ? exportClause.elements.map(({ name }) => name.text)
      : [exportClause.name.text];
  });
}

/** Gives the names in the first column of the tables under an entry point's heading. */
function documentedIn(entryPoint: string): string[] {
  const page = readFileSync(new URL("../../../docs/api.md", import.meta.url), "utf8");
  const section = page.split(/^## /m).find((text) => text.startsWith(`\`${entryPoint}\`\n`)) ?? "";
  const firstCells = section.match(/^\| `[^|]*/gm) ?? [];
  return firstCells.flatMap((cell) => cell.match(/\w+/g) ?? []);
}

describe("docs/api.md", () => {
  it.each(Object.entries(ENTRY_POINTS))(
    "names each export of %s once, and nothing else",
    (entryPoint, file) => {
      const exported = exportsOf(new URL(`../src/${file}`, import.meta.url));
      expect(documentedIn(entryPoint).toSorted()).toEqual(exported.toSorted());
    },
  );
});
