import { existsSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import ts from "typescript";
import { listWorkspaces, type Manifest, readManifest, type Workspace } from "../workspaces.js";
import { findCircles } from "./circles.ts";
import { BUNDLED, CORE, covers, LAYERS, type Layer, OFFERS, PURE_MODULES, VERSION_IMPORT } from "./layers.ts";
import { type Import, importsOf } from "./read.ts";

interface Repository {
  readonly dependencies: ReadonlyArray<string>;
  readonly workspaces: ReadonlyMap<string, Workspace>;
  /** The names that outside plugins get from each workspace, by its folder. */
  readonly offered: ReadonlyMap<string, ReadonlyArray<string>>;
}

interface Use extends Import {
  readonly file: string;
  readonly workspace: Workspace;
  readonly layer: Layer;
}

/** One line for each breach of the import rules by the source under `root`. Tests are exempt. */
export function findViolations(root: string): string[] {
  const workspaces = listWorkspaces(root);
  const repository: Repository = {
    dependencies: Object.keys(readManifest(root).dependencies ?? {}),
    workspaces: new Map(workspaces.map((workspace) => [workspace.name, workspace])),
    offered: new Map(
      Object.entries(OFFERS).map(([folder, file]) => [
        folder,
        importsOf(join(root, file)).flatMap(({ names }) => names),
      ]),
    ),
  };

  const violations: string[] = [];
  const imported = new Set<string>();
  const graph = new Map<string, string[]>();
  for (const workspace of workspaces) {
    const layer = Object.entries(LAYERS).find(([pattern]) => covers(pattern, workspace.folder))?.[1];
    if (!layer) {
      violations.push(`${workspace.folder}: has no layer in scripts/imports/layers.ts`);
      continue;
    }
    for (const file of [...filesIn(root, workspace, "src"), ...filesIn(root, workspace, "web")]) {
      const imports = importsOf(join(root, file));
      graph.set(
        file,
        imports.flatMap((each) => fileImportedBy(file, each, repository) ?? []),
      );
      // A browser page is bundled with its libraries, so only the rule against circles applies to it.
      if (file.startsWith(`${workspace.folder}/web/`)) continue;
      for (const each of imports) {
        imported.add(packageOf(each.specifier));
        const fault = faultIn({ ...each, file, workspace, layer }, repository);
        if (fault) violations.push(`${file}:${each.line}: ${fault}`);
      }
    }
  }

  const peers = [...imported].flatMap((name) => Object.keys(installed(root, name)?.peerDependencies ?? {}));
  const unused = repository.dependencies.filter((name) => !imported.has(name) && !peers.includes(name));
  return [
    ...violations,
    ...unused.map((name) => `package.json: the dependency ${name} is never imported`),
    ...findCircles(graph).map((circle) => `an import circle: ${circle.join(" -> ")}`),
  ];
}

/** The file of this repository that an import leads to. It is undefined for an outside module. */
function fileImportedBy(file: string, { specifier }: Import, { workspaces }: Repository): string | undefined {
  if (specifier.startsWith(".")) return posix.join(posix.dirname(file), specifier);
  const target = workspaces.get(packageOf(specifier));
  const entry = target?.exports?.[specifier.replace(target.name, ".")];
  return target && typeof entry === "string" ? posix.join(target.folder, entry) : undefined;
}

function faultIn(use: Use, repository: Repository): string | undefined {
  if (use.specifier.startsWith(".")) return faultInRelative(use);
  const target = repository.workspaces.get(packageOf(use.specifier));
  return target ? faultInWorkspace(use, target, repository) : faultInOutside(use, repository);
}

function faultInRelative({ file, specifier, workspace }: Use): string | undefined {
  const target = posix.join(posix.dirname(file), specifier);
  if (target.startsWith(`${workspace.folder}/`)) return undefined;
  if (file === VERSION_IMPORT.from && target === VERSION_IMPORT.to) return undefined;
  return `${specifier} leaves the workspace`;
}

function faultInWorkspace(use: Use, target: Workspace, { offered }: Repository): string | undefined {
  const { workspace, layer, specifier, names } = use;
  if (![CORE, ...layer.imports].some((pattern) => covers(pattern, target.folder))) {
    return `${workspace.folder} may not import ${target.folder}`;
  }
  // Outside plugins have only the index.
  const isEntry = !layer.plugin && Object.hasOwn(target.exports ?? {}, specifier.replace(target.name, "."));
  if (specifier !== target.name && !isEntry) return `${specifier} reaches past the index of ${target.name}`;
  // Nx builds its project graph from these lists.
  if (!workspace.dependencies?.[target.name]) {
    return `${target.name} is missing from ${workspace.folder}/package.json`;
  }
  const isHeldToPublic = layer.plugin && !layer.privateNamesOf?.includes(target.folder);
  const hidden = isHeldToPublic ? names.filter((name) => !offered.get(target.folder)?.includes(name)) : [];
  return hidden.length > 0
    ? `outside plugins cannot import ${hidden.join(", ")} (see ${OFFERS[target.folder]})`
    : undefined;
}

function faultInOutside(
  { workspace, layer, specifier }: Use,
  { dependencies }: Repository,
): string | undefined {
  if (layer.pure && !PURE_MODULES.has(specifier)) {
    return `${workspace.folder} does no I/O, and ${specifier} is not listed as pure`;
  }
  const name = packageOf(specifier);
  if (isBuiltin(specifier) || dependencies.includes(name) || BUNDLED.has(name)) return undefined;
  return `${name} is neither a dependency of the root package nor listed as bundled`;
}

function filesIn(root: string, { folder }: Workspace, subfolder: string): string[] {
  const source = join(root, folder, subfolder);
  return ts.sys
    .readDirectory(source, [".ts", ".tsx", ".js"])
    .map((path) => posix.join(folder, subfolder, path.slice(source.length)));
}

function installed(root: string, name: string): Manifest | undefined {
  const folder = join(root, "node_modules", name);
  return !name.startsWith(".") && existsSync(folder) ? readManifest(folder) : undefined;
}

function packageOf(specifier: string): string {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}
