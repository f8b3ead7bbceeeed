// An Nx plugin that gives every workspace the cached targets `lint`, `typecheck` and `test`.
// Nx also uses a target's inputs to decide which projects a change affects.
import { listWorkspaces } from "../workspaces.js";
import { lintInputs, testInputs, typecheckInputs } from "./inputs.js";

/**
 * @param {import("./inputs.js").Repository} repository
 * @param {import("../workspaces.js").Workspace} workspace
 * @returns {Record<string, import("nx/src/devkit-exports").TargetConfiguration>}
 */
function targetsOf(repository, workspace) {
  const { folder } = workspace;
  /** @param {string[]} patterns */
  const fromRoot = (patterns) => patterns.map((pattern) => `{workspaceRoot}/${pattern}`);
  return {
    lint: {
      command: `oxlint ${folder} && biome check ${folder}`,
      cache: true,
      inputs: ["toolchain", "lintRules", ...fromRoot(lintInputs(repository, workspace))],
    },
    typecheck: {
      command: `node scripts/nx/typecheck.js ${folder}`,
      cache: true,
      inputs: [
        "toolchain",
        ...fromRoot(["scripts/nx/typecheck.js", ...typecheckInputs(repository, workspace)]),
      ],
    },
    test: {
      command: `vitest run --passWithNoTests ${folder}/test/`,
      cache: true,
      // The viewer's tests serve the page that the build writes.
      dependsOn: [{ projects: ["longhaul"], target: "build" }],
      inputs: ["toolchain", "testRunner", ...fromRoot(testInputs(repository, workspace))],
    },
  };
}

/** @type {import("nx/src/devkit-exports").CreateNodes} */
export const createNodes = [
  "package.json",
  (_files, _options, { workspaceRoot: root }) => {
    const repository = { root, workspaces: listWorkspaces(root) };
    const projects = Object.fromEntries(
      repository.workspaces.map((workspace) => [
        workspace.folder,
        { name: workspace.name, targets: targetsOf(repository, workspace) },
      ]),
    );
    return [["package.json", { projects }]];
  },
];
