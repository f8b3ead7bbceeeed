import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it, onTestFinished } from "vitest";
import { findViolations } from "../imports/violations.ts";

const FOLDERS = [
  ...["core", "runtime", "commerce", "models", "studies", "longhaul"].map((name) => `packages/${name}`),
  "environments/cafe",
  "environments/radio",
  "agents/guards",
  "analysis",
];

const nameOf = (folder: string): string => `@longhaul/${basename(folder)}`;
const anyVersion = (names: string[]): object => Object.fromEntries(names.map((name) => [name, "*"]));

/** A small repository that follows the rules, with these files written over it. */
function repositoryWith(files: Record<string, string | object>): string {
  const root = mkdtempSync(join(tmpdir(), "longhaul-imports-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const dependencies = anyVersion(FOLDERS.map(nameOf));
  const all: typeof files = {
    "package.json": {
      workspaces: ["packages/*", "environments/*", "agents/*", "analysis"],
      dependencies: anyVersion(["effect", "peer-of-effect"]),
    },
    "node_modules/effect/package.json": { peerDependencies: anyVersion(["peer-of-effect"]) },
    ...Object.fromEntries(
      FOLDERS.map((folder) => [`${folder}/package.json`, { name: nameOf(folder), dependencies }]),
    ),
    "packages/core/src/index.ts": 'import * as Schema from "effect/Schema";',
    "packages/longhaul/src/authoring.ts": 'export { defineTool, type Tool } from "@longhaul/core";',
    "packages/longhaul/src/commerce.ts": 'export { ledger } from "@longhaul/commerce";',
    ...files,
  };
  for (const [path, content] of Object.entries(all)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  return root;
}

describe("the import rules", () => {
  it.each([
    ["environments/cafe/src/a.ts", 'import { defineTool as tool, type Tool } from "@longhaul/core";'],
    ["environments/cafe/src/a.ts", 'import { ledger } from "@longhaul/commerce";'],
    ["environments/cafe/src/deep/a.ts", 'import "../b.ts";'],
    ["environments/cafe/src/a.ts", '// import "node:fs";\nconst text = `from "node:fs"`;'],
    ["environments/cafe/test/a.test.ts", 'import "longhaul";'],
    ["packages/runtime/src/a.ts", 'import { secret } from "@longhaul/core"; import "node:fs";'],
    ["packages/longhaul/src/a.ts", 'import "@longhaul/cafe"; import "@effect/platform-node/NodeServices";'],
    ["packages/longhaul/src/version.ts", 'import manifest from "../../../package.json";'],
  ])("allow %s: %s", (file, text) => {
    expect(findViolations(repositoryWith({ [file]: text }))).toEqual([]);
  });

  it.each([
    ["packages/core", 'import "@longhaul/runtime";', "may not import packages/runtime"],
    ["packages/runtime", 'import type { A } from "@longhaul/commerce";', "may not import packages/commerce"],
    ["packages/runtime", 'await import("@longhaul/guards");', "may not import agents/guards"],
    ["packages/runtime", 'type A = import("@longhaul/models").A;', "may not import packages/models"],
    ["packages/studies", 'export * from "@longhaul/cafe";', "may not import environments/cafe"],
    ["environments/cafe", 'import "@longhaul/runtime";', "may not import packages/runtime"],
    ["environments/cafe", 'import "@longhaul/radio";', "may not import environments/radio"],
    ["agents/guards", 'import "@longhaul/runtime";', "may not import packages/runtime"],
    ["analysis", 'import "@longhaul/longhaul";', "may not import packages/longhaul"],
    ["analysis", 'import "@longhaul/core/src/text.ts";', "reaches past the index"],
    ["analysis", 'import "../../packages/core/src/index.ts";', "leaves the workspace"],
    ["packages/longhaul", 'import "../../../package.json";', "leaves the workspace"],
    ["packages/core", 'import "node:fs";', "does no I/O"],
    ["packages/core", 'import "effect/FileSystem";', "does no I/O"],
    ["agents/guards", 'import { secret as defineTool } from "@longhaul/core";', "cannot import secret"],
    ["agents/guards", 'import { secret } from "@longhaul/commerce";', "cannot import secret"],
    ["environments/cafe", 'import * as core from "@longhaul/core";', "cannot import *"],
    ["packages/runtime", 'import "vitest";', "vitest is neither a dependency"],
    ["packages/runtime", 'import "longhaul";', "longhaul is neither a dependency"],
  ])("refuse in %s: %s", (folder, text, complaint) => {
    const violations = findViolations(repositoryWith({ [`${folder}/src/a.ts`]: `\n${text}` }));
    expect(violations).toEqual([expect.stringContaining(complaint)]);
    expect(violations[0]).toContain(`${folder}/src/a.ts:2: `);
  });

  it.each([
    ["a workspace without a layer", { "packages/new/package.json": { name: "new" } }, "has no layer"],
    ["an unused dependency", { "packages/core/src/index.ts": "" }, "effect is never imported"],
    [
      "an undeclared workspace",
      { "packages/longhaul/package.json": { name: "app" } },
      "@longhaul/core is missing from packages/longhaul/package.json",
    ],
  ])("refuse %s", (_, files, complaint) => {
    expect(findViolations(repositoryWith(files))).toContainEqual(expect.stringContaining(complaint));
  });

  it.each([
    ["a value", 'import { a } from "../a.ts";'],
    ["a type", 'import type { A } from "../a.ts";'],
    ["an inline type", 'type A = import("../a.ts").A;'],
    ["a dynamic import", 'export const load = () => import("../a.ts");'],
    ["a re-export", 'export * from "../a.ts";'],
  ])("refuse a circle that is closed by %s, and name only its files", (_, text) => {
    const root = repositoryWith({
      "analysis/src/a.ts": 'import "./b.ts"; import "./leaf.ts";',
      "analysis/src/b.ts": 'import "./deep/c.ts";',
      "analysis/src/deep/c.ts": text,
      "analysis/src/leaf.ts": "",
      "analysis/src/user.ts": 'import "./a.ts";',
    });
    expect(findViolations(root)).toEqual([
      "an import circle: analysis/src/a.ts -> analysis/src/b.ts -> analysis/src/deep/c.ts -> analysis/src/a.ts",
    ]);
  });

  it("refuse a circle through a workspace's own name, and one in a browser page", () => {
    const name = "@longhaul/core";
    const root = repositoryWith({
      "packages/core/package.json": {
        name,
        exports: { ".": "./src/index.ts" },
        dependencies: anyVersion([name]),
      },
      "packages/core/src/index.ts": 'import "effect/Schema"; export * from "./text.ts";',
      "packages/core/src/text.ts": `import "${name}";`,
      "analysis/web/page.tsx": 'import "preact"; import "./page.tsx";',
    });
    expect(findViolations(root)).toEqual([
      "an import circle: packages/core/src/index.ts -> packages/core/src/text.ts -> packages/core/src/index.ts",
      "an import circle: analysis/web/page.tsx -> analysis/web/page.tsx",
    ]);
  });

  it("allow two paths to the same file", () => {
    const root = repositoryWith({
      "analysis/src/a.ts": 'import "./b.ts"; import "./c.ts";',
      "analysis/src/b.ts": 'import "./c.ts";',
      "analysis/src/c.ts": "",
    });
    expect(findViolations(root)).toEqual([]);
  });

  it("make the command fail", () => {
    const command = ["../../node_modules/jiti/lib/jiti-cli.mjs", "../imports/check.ts"].map((path) =>
      fileURLToPath(new URL(path, import.meta.url)),
    );
    const cwd = repositoryWith({ "packages/core/src/a.ts": 'import "node:fs";' });
    const { status, stdout } = spawnSync(process.execPath, command, { cwd, encoding: "utf8" });
    expect(stdout).toContain("packages/core/src/a.ts:1: ");
    expect(status).toBe(1);
  });
});
