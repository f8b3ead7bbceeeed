// Installs the dependencies when node_modules is missing or differs from the lock file.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/**
 * @param {string} lockFile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, "utf8")).packages : {};
}

// npm writes this record last, so an interrupted install has none.
const installed = packagesIn("node_modules/.package-lock.json");
const upToDate = Object.entries(packagesIn("package-lock.json"))
  .filter(([path]) => path.includes("node_modules/"))
  .every(([path, { version, optional }]) =>
    path in installed ? installed[path]?.version === version && existsSync(path) : optional,
  );

if (!upToDate) {
  console.error("Installing dependencies...");
  // Node 20 gets engine warnings about parts of platform-node that are never loaded.
  const quiet = "--loglevel=error --no-audit --no-fund";
  // Under `npm install --global .`, npm would pass on its own destination.
  const here = "--global=false --prefix=.";
  const { status } = spawnSync(`npm install --no-save --ignore-scripts --include=dev ${quiet} ${here}`, {
    shell: true,
    // Standard output belongs to the caller, which may be `npm pack --json`.
    stdio: ["ignore", process.stderr, "inherit"],
  });
  process.exitCode = status ?? 1;
}
