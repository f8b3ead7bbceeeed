// Bundles the workspaces into the one published package. `--no-types` skips the declarations.
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { emitDeclarations } from "./declarations.js";
import { writeLicences } from "./licences.js";
import { readManifest } from "./workspaces.js";

const { dependencies = {}, exports = {} } = readManifest(".");
const source = "packages/longhaul/src";
const exported = Object.values(exports).flatMap((target) =>
  typeof target === "string" ? [] : [basename(target.default, ".js")],
);

/** @type {import("esbuild").BuildOptions} */
const forNode = {
  outdir: "dist",
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  logLevel: "warning",
};

/** The modules that do the commands' work, by their names in `dist`. @type {Map<string, string>} */
const commands = new Map();
/** @type {import("esbuild").Plugin} */
const commandsApart = {
  name: "commands-apart",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\.\/[\w-]+\.ts$/ }, ({ kind, path, resolveDir }) => {
      if (kind !== "dynamic-import") return undefined;
      const name = `cli-${basename(path, ".ts")}`;
      commands.set(name, join(resolveDir, path));
      return { path: `./${name}.js`, external: true };
    }),
};

rmSync("dist", { recursive: true, force: true });
// The parser takes in the little of Effect that it needs, since loading Effect's modules is most of a start.
const parser = await build({
  ...forNode,
  metafile: true,
  entryPoints: { cli: `${source}/cli/main.ts` },
  plugins: [commandsApart],
});
await build({
  ...forNode,
  entryPoints: {
    ...Object.fromEntries([...exported, "worker"].map((name) => [name, `${source}/${name}.ts`])),
    "table-builder": "analysis/src/store/table-builder.ts",
    "sandbox-thread": "agents/scaffolds/src/code/sandbox-thread.ts",
    ...Object.fromEntries(commands),
  },
  // The entries share one copy of the core, and each command loads only what it needs.
  splitting: true,
  external: Object.keys(dependencies),
});
// A snapshot of a run is good only for the code that took it (see packages/runtime/src/snapshots/validity.ts).
const bundles = readdirSync("dist")
  .toSorted()
  .map((name) => ({ path: join("dist", name), code: readFileSync(join("dist", name), "utf8") }));
const hash = createHash("sha256")
  .update(bundles.map(({ code }) => code).join(""))
  .digest("hex");
for (const { path, code } of bundles)
  if (code.includes('"hash of the build"'))
    writeFileSync(path, code.replace('"hash of the build"', `"${hash}"`));
const page = await build({
  metafile: true,
  entryPoints: ["main.tsx", "style.css", "index.html"].map((name) => `packages/server/web/${name}`),
  outdir: "dist/viewer",
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".html": "copy" },
  logLevel: "warning",
});
writeLicences(
  "dist/LICENSES.txt",
  [parser, page].flatMap(({ metafile }) => Object.keys(metafile.inputs)),
);
for (const folder of ["analysis/queries", "packages/evaluation/rubrics", "packages/studies/incidents"])
  cpSync(folder, `dist/${basename(folder)}`, { recursive: true });
if (!process.argv.includes("--no-types")) emitDeclarations("dist/types");
