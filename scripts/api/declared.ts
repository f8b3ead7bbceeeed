import { join } from "node:path";
import ts from "typescript";

/**
 * What the entries export, and then the declaration of each of those and of every type of ours that they lead to.
 * `entries` gives each entry's declaration file under `root`, by the name that users import.
 */
export function declaredApi(root: string, entries: Readonly<Record<string, string>>): string {
  const files = Object.values(entries).map((file) => join(root, file));
  const program = ts.createProgram(files, { module: ts.ModuleKind.NodeNext, types: [], noLib: true });
  const checker = program.getTypeChecker();
  const printer = ts.createPrinter({ removeComments: true });
  const texts = new Map<ts.Node, string>();

  function follow(symbol: ts.Symbol | undefined): void {
    const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    for (const node of target?.declarations ?? []) {
      const file = node.getSourceFile();
      const statement = ts.isVariableDeclaration(node) ? node.parent.parent : node;
      if (statement.parent !== file || texts.has(statement)) continue;
      if (program.isSourceFileFromExternalLibrary(file)) continue;
      const text = printer.printNode(ts.EmitHint.Unspecified, statement, file);
      // Where a declaration lives is no part of the API.
      texts.set(statement, text.replace(/^(?:export |declare )+|import\("\.[^"]*"\)\./g, ""));
      visit(statement);
    }
  }
  function visit(node: ts.Node): void {
    if (ts.isIdentifier(node)) follow(checker.getSymbolAtLocation(node));
    ts.forEachChild(node, visit);
  }

  const lists = Object.keys(entries).map((entry, at) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(files[at]) as ts.SourceFile);
    const exported = checker.getExportsOfModule(module as ts.Symbol);
    exported.forEach(follow);
    const names = exported.map(({ name }) => name).toSorted();
    return `# Exports of ${entry}\n\n${names.join("\n")}`;
  });
  return [...lists, `# Declarations\n\n${[...texts.values()].toSorted().join("\n")}`].join("\n\n");
}
