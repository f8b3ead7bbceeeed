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
  const workspaces = listWorkspaces(".");
  for (const name of readdirSync(outDir, { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".d.ts")) continue;
    const file = join(outDir, name);
    let text = readFileSync(file, "utf8");
    for (const workspace of workspaces) {
      const path = relative(dirname(file), join(outDir, workspace.folder, "src/index.js"));
      text = text.replaceAll(`"${workspace.name}"`, `"./${path.replaceAll(sep, "/")}"`);
    }
    writeFileSync(file, text);
  }
}
