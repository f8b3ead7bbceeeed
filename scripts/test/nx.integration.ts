import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { pathOf } from "../../packages/longhaul/test/servers.ts";
import { listWorkspaces } from "../workspaces.js";

/** Asks Nx which projects have the target and are affected by a change to the file. */
async function affectedBy(file: string, target = "test"): Promise<string[]> {
  const args = ["nx", "show", "projects", "--affected", "--files", file, "--withTarget", target, "--json"];
  const { stdout } = await promisify(execFile)("npx", args, { cwd: pathOf(".") });
  return JSON.parse(stdout);
}

it("selects the runtime, whose tests fork vending, when vending's source changes", async () => {
  expect(await affectedBy("environments/vending/src/index.ts")).toContain("@longhaul/runtime");
});

it("leaves the runtime out when only a test of vending changes", async () => {
  const selected = await affectedBy("environments/vending/test/bills.test.ts");
  expect(selected).toContain("@longhaul/vending");
  expect(selected).not.toContain("@longhaul/runtime");
});

it.each([
  ["another workspace's test helper", "packages/commerce/test/corpus.ts", "@longhaul/cafe"],
  ["the fixtures of such a helper", "packages/commerce/test/fixtures/misread.jsonl", "@longhaul/radio"],
  ["a page of the manual", "docs/sql.md", "@longhaul/analysis"],
])("selects a project whose tests read %s", async (_, file, project) => {
  const selected = await affectedBy(file);
  expect(selected).toContain(project);
  expect(selected).not.toContain("@longhaul/core");
});

it.each(["lint", "typecheck", "test"])("gives every workspace the target %s", async (target) => {
  const names = listWorkspaces(pathOf(".")).map(({ name }) => name);
  expect(await affectedBy("tsconfig.base.json", target)).toEqual(expect.arrayContaining(names));
});
