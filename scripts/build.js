// Bundles the workspaces into the one published package. npm runs it on install and on pack.
import { readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const source = "packages/longhaul/src";

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: {
    index: `${source}/index.ts`,
    commerce: `${source}/commerce.ts`,
    cli: `${source}/cli/main.ts`,
  },
  outdir: "dist",
  bundle: true,
  // The entries share one copy of the core, and each command loads only what it needs.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys(dependencies),
  logLevel: "warning",
});
