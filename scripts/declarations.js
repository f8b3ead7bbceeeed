import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { listWorkspaces } from "./workspaces.js";

// By path, because the TypeScript that Nx needs also claims the name `tsc`.
const TSC = "node_modules/typescript-native/bin/tsc";

/**
 * Writes the source's type declarations. Workspaces are not published, so their names become paths.
 * @param {string} outDir
 */
export function emitDeclarations(outDir) {
  execFileSync(process.execPath, [TSC, "--project", "tsconfig.types.json", "--outDir", outDir], {
    stdio: "inherit",
  });
  const entries = listWorkspaces(".").flatMap(({ name, folder, exports = {} }) =>
    Object.entries(exports).map(([entry, target]) => ({
      specifier: name + entry.slice(1),
      source: join(folder, typeof target === "string" ? target : target.default),
    })),
  );
  for (const name of readdirSync(outDir, { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".d.ts")) continue;
    const file = join(outDir, name);
    let text = readFileSync(file, "utf8");
    for (const { specifier, source } of entries) {
      const path = relative(dirname(file), join(outDir, source.replace(/\.ts$/, ".js")));
      text = text.replaceAll(`"${specifier}"`, `"./${path.replaceAll(sep, "/")}"`);
    }
    writeFileSync(file, text);
  }
}
