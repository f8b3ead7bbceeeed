// Bundles the workspaces into the one published package. `--no-types` skips the declarations.
import { cpSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { emitDeclarations } from "./declarations.js";
import { readManifest } from "./workspaces.js";

const { dependencies = {}, exports = {} } = readManifest(".");
const source = "packages/longhaul/src";
const exported = Object.values(exports).flatMap((target) =>
  typeof target === "string" ? [] : [basename(target.default, ".js")],
);

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: [
    ...exported.map((name) => ({ in: `${source}/${name}.ts`, out: name })),
    { in: `${source}/worker.ts`, out: "worker" },
    { in: `${source}/cli/main.ts`, out: "cli" },
  ],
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
await build({
  entryPoints: ["main.tsx", "style.css", "index.html"].map((name) => `packages/server/web/${name}`),
  outdir: "dist/viewer",
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".html": "copy" },
  logLevel: "warning",
});
for (const folder of ["analysis/queries", "analysis/rubrics", "packages/studies/incidents"])
  cpSync(folder, `dist/${basename(folder)}`, { recursive: true });
if (!process.argv.includes("--no-types")) emitDeclarations("dist/types");
