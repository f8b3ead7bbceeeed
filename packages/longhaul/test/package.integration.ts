import { execFile } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { expectStarterToWork, tutorialSteps } from "./starters.ts";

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
  copyFileSync(join(checkout, "docs/examples/lemonade/index.ts"), join(folder, "lemonade.ts"));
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
  expect(await longhaul("sql", "SELECT DISTINCT run_id FROM sales")).toEqual([{ run_id: "lemonade-1" }]);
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

  it.each(["environment", "memory", "scaffold"])(
    "starts a new %s whose next commands work, and whose link outlasts npm install",
    async (kind) => {
      const printed = await exec(
        project,
        join(project, "node_modules/.bin/longhaul"),
        "new",
        kind,
        `my-${kind}`,
      );
      await install(join(project, `my-${kind}`));
      await expectStarterToWork(project, printed);
    },
  );

  it("follows the tutorial to its end", async () => {
    const script = tutorialSteps().map(({ file, text }) =>
      file ? `cat > ${file} <<'END'\n${text}END\n` : text,
    );
    const folder = join(project, "tutorial");
    mkdirSync(folder);
    const path = `PATH="${join(project, "node_modules/.bin")}:$PATH"\n`;
    const output = await exec(folder, "sh", "-ec", path + script.join(""));
    expect(output).toMatch(/finished: 20 of 20 runs.*replays exactly/s);
  });

  it("installs the packed bike rental, runs a study of it, and replays and forks a run", async () => {
    const example = join(scratch, "clone/docs/examples/bike-rental");
    await exec(example, "npm", "pack", "--pack-destination", scratch);
    await install(project, join(scratch, "bike-rental-0.1.0.tgz"));
    const study = readFileSync(join(example, "study.yaml"), "utf8").replace("index.ts", "bike-rental");
    writeFileSync(join(project, "fleet.yaml"), study);
    const longhaul = async (...args: string[]): Promise<unknown> =>
      JSON.parse(await exec(project, "node_modules/.bin/longhaul", ...args, "--runs", "fleet", "--json"));

    expect(await longhaul("study", "fleet.yaml", "--set", "seeds=2")).toMatchObject({ status: "finished" });
    const balanced = (await longhaul(
      "sql",
      `SELECT run_id FROM (SELECT run_id, round(100 * sum(fare)) AS total FROM rentals GROUP BY ALL)
       JOIN (SELECT run_id, sum(amount_minor) AS total FROM transfers WHERE reason = 'fares' GROUP BY ALL)
       USING (run_id, total)`,
    )) as [{ run_id: string }];
    expect(balanced).toHaveLength(8);
    const run = [balanced[0].run_id, "--plugin", "bike-rental"];
    expect(await longhaul("check", "run", ...run)).toMatchObject({ ok: true });
    expect(JSON.stringify(await longhaul("fork", ...run, "--turn", "5"))).toContain('"status":"finished"');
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
      const files = ["last-seen", "todo", "hosted-notes", "bike-rental"].map(
        (name) => `examples/${name}/index.ts`,
      );
      const nodeTypes = ["--typeRoots", join(checkout, "node_modules/@types"), "--types", "node"];
      expect(await typeCheck(...nodeTypes, "--allowImportingTsExtensions", ...files)).toBe("");
    });

    it("reject a mistake in it", async () => {
      const plugin = readFileSync(join(project, "lemonade.ts"), "utf8");
      writeFileSync(join(project, "mistaken.ts"), plugin.replace("settings.cupCost", "settings.weeks"));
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
