// Works out which files each check of a workspace depends on. The answer comes from the manifests and
// from the tests' own text, so there is no list to keep up to date. Patterns are relative to the root.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";

/** @typedef {import("../workspaces.js").Workspace} Workspace */
/** @typedef {{ root: string, workspaces: Workspace[] }} Repository */

/** Tests import the product by its published name, `longhaul`, which this workspace provides. */
const PRODUCT = "@longhaul/app";

/** These folders of a workspace matter only to its own checks, and to a test that names a file in them. */
const NOT_SHIPPED = ["test", "bench", "playthroughs", "node_modules"];

/** Matches a quoted workspace name or path. A path that goes on with `${` stands for its whole folder. */
const MENTION = /["`]((?:\.\.?\/|docs\/|fixtures\/|@longhaul\/|longhaul(?=["/]))[\w./-]*)(\$\{)?/g;

/**
 * The type checker reads a workspace's source and that of its dependencies.
 * `npm run check:imports` makes sure that the source imports no workspace that its manifest leaves out.
 * @param {Repository} repository
 * @param {Workspace} workspace
 */
export function typecheckInputs(repository, workspace) {
  return withDependencies(repository, [workspace.name]).flatMap((used) => shippedBy(repository, used));
}

/**
 * @param {Repository} repository
 * @param {Workspace} workspace
 */
export function testInputs(repository, workspace) {
  const unitTests = checksOf(repository, workspace).filter((file) => file.endsWith(".test.ts"));
  return [`${workspace.folder}/**/*`, ...usedBy(repository, workspace, unitTests)];
}

/**
 * The linter uses types, so it reads all that the workspace's tests and benchmarks import.
 * @param {Repository} repository
 * @param {Workspace} workspace
 */
export function lintInputs(repository, workspace) {
  return [`${workspace.folder}/**/*`, ...usedBy(repository, workspace, checksOf(repository, workspace))];
}

/**
 * Follows the files' mentions, through other workspaces' test helpers too, and lists what they lead to.
 * @param {Repository} repository
 * @param {Workspace} workspace
 * @param {string[]} entries
 */
function usedBy(repository, workspace, entries) {
  const { root, workspaces } = repository;
  const names = new Set([workspace.name]);
  const patterns = new Set();
  // A set's iterator also visits the files that are added during the loop.
  const files = new Set(entries);
  for (const file of files) {
    for (const [, mention = "", isTemplate] of readFileSync(join(root, file), "utf8").matchAll(MENTION)) {
      if (mention.startsWith("longhaul")) names.add(PRODUCT);
      else if (mention.startsWith("@")) names.add(mention.split("/", 2).join("/"));
      else {
        const whole = mention.startsWith("docs/") ? mention : posix.join(posix.dirname(file), mention);
        const path = isTemplate ? posix.dirname(`${whole}name`) : whole;
        // Tests also quote paths in their temporary folders, and the root itself, which names no file.
        if (/^\.\.?(\/|$)/.test(path) || !existsSync(join(root, path))) continue;
        const owner = workspaces.find(({ folder }) => path.startsWith(`${folder}/src/`));
        if (owner) names.add(owner.name);
        else if (path.startsWith("dist/")) names.add(PRODUCT);
        else {
          patterns.add(patternFor(root, path));
          if (isCode(path)) files.add(path);
        }
      }
    }
  }
  const shipped = withDependencies(repository, [...names]).flatMap((used) => shippedBy(repository, used));
  return [...shipped, ...patterns]
    .filter((pattern) => !pattern.startsWith(`${workspace.folder}/`))
    .sort((a, b) => a.localeCompare(b));
}

/**
 * @param {Repository} repository
 * @param {string[]} first
 */
function withDependencies({ workspaces }, first) {
  const names = new Set(first);
  for (const name of names) {
    const { dependencies = {} } = workspaces.find((workspace) => workspace.name === name) ?? {};
    for (const dependency of Object.keys(dependencies)) names.add(dependency);
  }
  return workspaces.filter(({ name }) => names.has(name));
}

/**
 * Lists a workspace's manifest, its source, and the data that the source loads.
 * @param {Repository} repository
 * @param {Workspace} workspace
 */
function shippedBy({ root }, { folder }) {
  return readdirSync(join(root, folder))
    .filter((name) => !NOT_SHIPPED.includes(name))
    .map((name) => patternFor(root, `${folder}/${name}`));
}

/**
 * Lists the code of a workspace's tests and benchmarks.
 * @param {Repository} repository
 * @param {Workspace} workspace
 */
function checksOf({ root }, { folder }) {
  return [`${folder}/test`, `${folder}/bench`]
    .filter((parent) => existsSync(join(root, parent)))
    .flatMap((parent) =>
      readdirSync(join(root, parent), { recursive: true, encoding: "utf8" })
        .filter(isCode)
        .map((name) => `${parent}/${name.replaceAll("\\", "/")}`),
    );
}

/** @param {string} path */
function isCode(path) {
  return /\.[jt]s$/.test(path);
}

/**
 * @param {string} root
 * @param {string} path
 */
function patternFor(root, path) {
  return statSync(join(root, path)).isDirectory() ? posix.join(path, "**/*") : path;
}
