import { execFile } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, expect } from "vitest";

export const checkout = fileURLToPath(new URL("../../..", import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), "longhaul-package-"));
const repository = join(scratch, "repository.git");
export const gitUrl = `git+${pathToFileURL(repository).href}`;

/** Gives the standard output, and rejects with all output unless the exit code is 0. */
export async function exec(cwd: string, command: string, ...args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(command, args, { cwd })).stdout;
  } catch (cause) {
    const { message, stdout } = cause as Error & { stdout: string };
    throw new Error(`${message}\n${stdout}`, { cause });
  }
}

/** A user's folder, with the example plugin in it. */
export function newProject(name: string): string {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  copyFileSync(join(checkout, "docs/examples/lemonade/index.ts"), join(folder, "lemonade.ts"));
  return folder;
}

export async function install(project: string, ...args: string[]): Promise<void> {
  await exec(project, "npm", "install", "--prefer-offline", "--no-audit", ...args);
}

/** Plays a month of vending and one of the plugin, and reads both back through DuckDB. */
export async function expectToWork(project: string, command: string, ...first: string[]): Promise<void> {
  const runs = mkdtempSync(join(project, "runs-"));
  const longhaul = async (...args: string[]): Promise<unknown> =>
    JSON.parse(await exec(project, command, ...first, ...args, "--runs", runs, "--json"));

  await longhaul("run", "vending", "--model", "scripted", "--days", "31");
  await longhaul("run", "lemonade", "--model", "scripted/random", "--plugin", "lemonade.ts");

  expect(await longhaul("sql", "SELECT environment, end_reason, days FROM runs ORDER BY days")).toEqual([
    { environment: "lemonade@1", end_reason: "horizon", days: 30 },
    { environment: "vending@2", end_reason: "horizon", days: 31 },
  ]);
  expect(await longhaul("sql", "SELECT DISTINCT run_id FROM sales")).toEqual([{ run_id: "lemonade-1" }]);
}

/** Gives the tarball of a fresh clone, and a project that has installed it. */
export async function installTarball(): Promise<{ tarball: string; project: string }> {
  // The working tree is committed to a repository of its own, so that uncommitted changes are tested too.
  await exec(scratch, "git", "init", "--bare", repository);
  const git = ["--git-dir", repository, "--work-tree", checkout, "-c", "commit.gpgSign=false"];
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  await exec(checkout, "git", ...git, "add", "--all");
  await exec(checkout, "git", ...git, ...author, "commit", "--no-verify", "--message", "Snapshot");
  await exec(scratch, "git", "clone", repository, "clone");
  const packed = await exec(join(scratch, "clone"), "npm", "pack", "--json");
  const [{ filename }] = JSON.parse(packed) as [{ filename: string }];
  const [tarball, project] = [join(scratch, "clone", filename), newProject("from-tarball")];
  await install(project, "--engine-strict", tarball);
  return { tarball, project };
}

afterAll(() => rmSync(scratch, { recursive: true, force: true }));
