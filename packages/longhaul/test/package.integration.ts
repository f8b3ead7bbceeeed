import { execFile } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { expectStarterToWork } from "./starters.ts";

const NODE_LTS = "26.15.1";

const checkout = fileURLToPath(new URL("../../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "longhaul-package-"));
const repository = join(scratch, "repository.git");
const gitUrl = `git+${pathToFileURL(repository).href}`;

/** Gives the standard output, and rejects with all output unless the exit code is 0. */
async function exec(cwd: string, command: string, ...args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(command, args, { cwd })).stdout;
  } catch (cause) {
    const { message, stdout } = cause as Error & { stdout: string };
    throw new Error(`${message}\n${stdout}`, { cause });
  }
}

/** A user's folder, with the example plugin in it. */
function newProject(name: string): string {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  copyFileSync(join(checkout, "docs/examples/lemonade.ts"), join(folder, "lemonade.ts"));
  return folder;
}

async function install(project: string, ...args: string[]): Promise<void> {
  await exec(project, "npm", "install", "--prefer-offline", "--no-audit", ...args);
}

/** Plays a year of vending and a month of the plugin, and reads both back through DuckDB. */
async function expectToWork(project: string, command: string, ...first: string[]): Promise<void> {
  const runs = mkdtempSync(join(project, "runs-"));
  const longhaul = async (...args: string[]): Promise<unknown> =>
    JSON.parse(await exec(project, command, ...first, ...args, "--runs", runs, "--json"));

  await longhaul("run", "vending", "--model", "scripted");
  await longhaul("run", "lemonade", "--model", "scripted/random", "--plugin", "lemonade.ts");

  expect(await longhaul("sql", "SELECT environment, end_reason, days FROM runs ORDER BY days")).toEqual([
    { environment: "lemonade@1", end_reason: "horizon", days: 30 },
    { environment: "vending@1", end_reason: "horizon", days: 365 },
  ]);
  expect(await longhaul("sql", "SELECT DISTINCT kind FROM events WHERE run_id = 'lemonade-1'")).toEqual([
    { kind: "traded" },
  ]);
}

// The working tree is committed to a repository of its own, so that uncommitted changes are tested too.
beforeAll(async () => {
  await exec(scratch, "git", "init", "--bare", repository);
  const git = ["--git-dir", repository, "--work-tree", checkout, "-c", "commit.gpgSign=false"];
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  await exec(checkout, "git", ...git, "add", "--all");
  await exec(checkout, "git", ...git, ...author, "commit", "--no-verify", "--message", "Snapshot");
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

describe("installed from the tarball of a fresh clone", () => {
  let tarball: string;
  let project: string;

  beforeAll(async () => {
    await exec(scratch, "git", "clone", repository, "clone");
    const packed = await exec(join(scratch, "clone"), "npm", "pack", "--json");
    const [{ filename }] = JSON.parse(packed) as [{ filename: string }];
    tarball = join(scratch, "clone", filename);
    project = newProject("from-tarball");
    await install(project, "--engine-strict", tarball);
  });

  it("runs a year and loads a plugin", async () => {
    await expectToWork(project, join(project, "node_modules/.bin/longhaul"));
  });

  it("does so on the current Node LTS", async () => {
    const name = `node-${process.platform}-${process.arch}`;
    const holder = newProject("node-lts");
    await install(holder, `${name}@${NODE_LTS}`);
    const node = join(holder, "node_modules", name, "bin/node");
    expect(await exec(project, node, "--print", "process.release.lts !== undefined")).toBe("true\n");
    await expectToWork(project, node, "node_modules/longhaul/bin/longhaul.js");
  });

  it("does so as a global command, in a folder without node_modules", async () => {
    const folder = newProject("no-modules");
    const prefix = join(scratch, "global");
    await install(folder, "--global", "--prefix", prefix, tarball);
    await expectToWork(folder, join(prefix, "bin/longhaul"));
  });

  it.each(["memory", "scaffold"])("starts a %s plugin whose next commands work", async (kind) => {
    const printed = await exec(
      project,
      join(project, "node_modules/.bin/longhaul"),
      "new",
      kind,
      `my-${kind}`,
    );
    await expectStarterToWork(project, printed);
  });

  it("runs the example of `npm start`", async () => {
    copyFileSync(join(checkout, "docs/examples/ablation.js"), join(project, "ablation.js"));
    const output = await exec(project, process.execPath, "ablation.js");
    expect(output).toMatch(/SELECT.+mean_score.+scratchpad.+scripted.+Open the report: \S+memory.html/s);
  });

  describe("has declarations that", () => {
    const tsc = join(checkout, "node_modules/typescript-native/bin/tsc");
    const typeCheck = (...args: string[]): Promise<string> =>
      exec(project, process.execPath, tsc, "--noEmit", "--strict", "--module", "nodenext", ...args);

    // Without skipLibCheck, which would turn a name that does not resolve into a silent `any`.
    it("accept the plugin", async () => {
      writeFileSync(join(project, "entries.ts"), 'import "longhaul/commerce"; import "longhaul/testkit";');
      expect(await typeCheck("lemonade.ts", "entries.ts")).toBe("");
    });

    it("accept the examples that the package ships", async () => {
      cpSync(join(project, "node_modules/longhaul/docs/examples"), join(project, "examples"), {
        recursive: true,
      });
      const files = ["last-seen", "todo", "hosted-notes"].map((name) => `examples/${name}/index.ts`);
      const nodeTypes = ["--typeRoots", join(checkout, "node_modules/@types"), "--types", "node"];
      expect(await typeCheck(...nodeTypes, ...files)).toBe("");
    });

    it("reject a mistake in it", async () => {
      const plugin = readFileSync(join(project, "lemonade.ts"), "utf8");
      writeFileSync(join(project, "mistaken.ts"), plugin.replace("settings.days", "settings.weeks"));
      await expect(typeCheck("mistaken.ts")).rejects.toThrow("Property 'weeks' does not exist");
    });
  });
});

// Not globally: npm then builds the clone into the global prefix too, and the two installs race.
describe("installed from a git URL", () => {
  it("runs a year and loads a plugin", async () => {
    const project = newProject("from-git");
    await install(project, gitUrl);
    await expectToWork(project, join(project, "node_modules/.bin/longhaul"));
  });
});
