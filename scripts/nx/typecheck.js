// Type-checks the source of the workspace whose folder is the argument.
// Its configuration is written here, because a tsconfig.json in each workspace would make the linter
// load the shared source once for each of them.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const TSC = "node_modules/typescript-native/bin/tsc";

const [folder = ""] = process.argv.slice(2);
const generated = join(".nx/typecheck", folder);
mkdirSync(generated, { recursive: true });
writeFileSync(
  join(generated, "tsconfig.json"),
  JSON.stringify({
    extends: resolve("tsconfig.base.json"),
    // No import leads to the declaration files of untyped libraries, so they are named.
    include: [resolve(folder, "src"), resolve("analysis/src/**/*.d.ts")],
  }),
);

// Code for the browser has a configuration of its own.
const projects = [generated, join(folder, "web")].filter((path) => existsSync(join(path, "tsconfig.json")));
for (const project of projects) {
  const { status } = spawnSync(process.execPath, [TSC, "--project", project], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
