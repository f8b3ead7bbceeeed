import { readFileSync } from "node:fs";
import ts from "typescript";

/** Stands for a whole module, as in `import * as`, `export *` and `import()`. */
const EVERYTHING = "*";

export interface Import {
  readonly specifier: string;
  /** As the imported module calls them. */
  readonly names: ReadonlyArray<string>;
  readonly line: number;
}

/** Every import and re-export of a file, those of types and dynamic ones included. */
export function importsOf(path: string): Import[] {
  const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest);
  const found: Import[] = [];

  function add(specifier: ts.Node | undefined, names: ReadonlyArray<string>): void {
    if (!specifier || !ts.isStringLiteralLike(specifier)) return;
    const { line } = file.getLineAndCharacterOfPosition(specifier.getStart(file));
    found.push({ specifier: specifier.text, names, line: line + 1 });
  }

  function visit(node: ts.Node): void {
    if (ts.isImportDeclaration(node)) {
      const { name, namedBindings } = node.importClause ?? {};
      add(node.moduleSpecifier, [
        ...(name ? ["default"] : []),
        ...(namedBindings ? namesIn(namedBindings) : []),
      ]);
    } else if (ts.isExportDeclaration(node)) {
      add(node.moduleSpecifier, node.exportClause ? namesIn(node.exportClause) : [EVERYTHING]);
    } else if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) {
      add(node.argument.literal, [node.qualifier?.getText(file) ?? EVERYTHING]);
    } else if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword) {
      add(node.arguments[0], [EVERYTHING]);
    }
    ts.forEachChild(node, visit);
  }

  visit(file);
  return found;
}

function namesIn(bindings: ts.NamedImportBindings | ts.NamedExportBindings): string[] {
  if (!("elements" in bindings)) return [EVERYTHING];
  return bindings.elements.map(({ propertyName, name }) => (propertyName ?? name).text);
}
