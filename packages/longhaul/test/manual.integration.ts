import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Model } from "longhaul";
import { startMockProvider } from "longhaul/testkit";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { parse } from "yaml";
import { startServers } from "../../live/test/mail-servers.ts";
import { pathWith } from "../../server/test/harness-support.ts";
import { openEnvPrograms } from "../../server/test/python.ts";
import { quickOrFull } from "./depth.ts";
import { anchorsOf, linksOf, PAGES, proseOf, type Step, stepsOf } from "./pages.ts";
import { freePort, pathOf } from "./servers.ts";
import { calling, QUICK_START, saying } from "./support.ts";
import { Terminal } from "./terminal.ts";

/** Each pattern is tried on "PAGE LANGUAGE TEXT". */
const NOT_RUN: Array<[RegExp, reason: string]> = [
  [/^docs\/tutorial.md /, "package.integration.ts follows it, with the installed package"],
  [/ sh npm start\b/, "package.integration.ts runs its example"],
  [/ sh (npm test|npm run|npx vitest|\.ci\/run)\b/, "The repository's own checks, of which this is one"],
  [/^docs\/sql.md sql /, "analysis/test/manual.test.ts runs them"],
  [/^docs\/sql.md text /, "Needs a terminal. analysis/test/prompt.integration.ts tests the prompt"],
  [/ sh longhaul audit .*--labels/, "A person fills the file in. audit-labels.test.ts does so"],
  [/ sh inspect view/, "Not ours. inspect-export.integration.ts has Inspect read the logs"],
  [/^docs\/(plugins|probes).md ts (run|probes):/, "One member of a definition, which cannot run alone"],
];

/** Appended to the commands that match, to keep them short. An incident has trials in place of seeds. */
const FLAGS: Array<[RegExp, flags: string]> = [
  [/^longhaul study (?:quick|late)/, "--set start.day=3 --set horizon.days=2"],
  [/^longhaul study (?!.*trials=)/, "--jobs 1 --set seeds=1 --set settings.days=10"],
  [/^longhaul study .*trials=/, "--jobs 1 --set trials=1"],
  [/^longhaul run .*--id bare /, quickOrFull("--days 60", "")],
  [/^longhaul check environment/, "--days 5 --seeds 1"],
  [/^longhaul view/, "--port 0"],
];

/** Commands that go on until Ctrl-C, and what each says once the rest of its page can go ahead. */
const LONG_LIVED: Array<[RegExp, ready: RegExp]> = [
  [/^longhaul view/, /http:\/\/127\.0\.0\.1:\d+/],
  [/^longhaul serve/, /Serving \S+ to OpenEnv/],
  [/^longhaul mcp/, /Serving run/],
  [/^longhaul worker/, /waiting for runs/],
  [/^longhaul live/, /is live.*T2 awaits a person/s],
  [/^valkey-server/, /Ready to accept connections/],
  [/^node \S+server.js/, /Serving notes/],
];

const VALKEY = pathOf("scripts/services/valkey.sh");

/** What a page says, and what stands in for it here. */
async function standIns(folder: string): Promise<Array<[RegExp, string]>> {
  const port = String(await freePort());
  return [
    [/\b(6379|8090)\b/g, port],
    [/(?<=--port |127\.0\.0\.1:)8000\b/g, port],
    [/(?<=^longhaul explain .*--trials )10/, quickOrFull("2", "10")],
    [/^valkey-server/, `${VALKEY} serve ${port}`],
    [/\/home\/me/g, folder],
  ];
}

/** Keys and addresses, which stay as this test has set them, so that nothing leaves loopback. */
const CREDENTIAL = /^(?:export )?(\w+_API_KEY|\w+_BASE_URL|LIVE_\w+_URL)=\S+ */;

const waiter: Pick<Model, "reply"> = {
  reply({ tools }) {
    const tool = tools.find(({ name }) => name === "wait_for_next_day" || name === "get_stock");
    return tool ? calling([tool.name]) : saying("OK.");
  },
};

/** Starts what the steps need, and points the variables at it. Gives the names of those variables. */
async function startServices(steps: Step[]): Promise<string[]> {
  const mentions = (word: string): boolean => steps.some(({ text }) => text.includes(word));
  const variables: string[] = [];
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const protocol of ["anthropic", "openai", "google", "openrouter", "compatible"] as const) {
    const mock = await startMockProvider(protocol, { model: waiter });
    onTestFinished(() => mock.close());
    for (const [name, value] of Object.entries(mock.env)) vi.stubEnv(name, value);
    variables.push(...Object.keys(mock.env));
  }
  if (mentions("valkey-server")) execFileSync(VALKEY, ["install"]);
  if (mentions("harness: codex")) vi.stubEnv("PATH", pathWith("codex"));
  if (mentions("harness.py")) vi.stubEnv("PATH", pathWith("openai-agents"));
  if (mentions("longhaul live")) {
    await startServers();
    variables.push("LIVE_IMAP_URL", "LIVE_SMTP_URL");
  }
  return variables;
}

const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

async function expectToRun(steps: Step[]): Promise<void> {
  let configurations = 0;
  const variables = await startServices(steps);
  const terminal = new Terminal();
  const replacements = await standIns(terminal.folder);
  const withStandIns = (written: string): string =>
    replacements.reduce((text, [pattern, standIn]) => text.replace(pattern, standIn), written);

  async function enter(line: string): Promise<void> {
    const [, variable] = CREDENTIAL.exec(line) ?? [];
    if (variable) expect(variables, `Nothing stands in for ${variable}`).toContain(variable);
    // In the clone, npx finds the binary that is on this PATH.
    const written = line.replace(CREDENTIAL, "").replace(/^npx |\s+#.*| &$/g, "");
    if (written === "") return;
    const flags = FLAGS.filter(([pattern]) => pattern.test(written)).map(([, text]) => text);
    const command = withStandIns([written, ...flags].join(" "));
    const [, ready] = LONG_LIVED.find(([pattern]) => pattern.test(written)) ?? [];
    if (ready) return terminal.start(command, ready);
    const printed = await terminal.run(command, Number(/# exits (\d+)/.exec(line)?.[1] ?? 0));
    expect(printed, command).not.toContain("(0 rows)");
  }

  const save = (file: string, text: string): void => writeFileSync(join(terminal.folder, file), text);
  const runners: Record<string, (text: string) => Promise<unknown>> = {
    sh: enter,
    js(text) {
      save("program.mjs", text);
      return terminal.run(`node ${QUICK_START} program.mjs`);
    },
    async python(text) {
      save("program.py", withStandIns(text));
      const python = quoted(join(await openEnvPrograms(), "python"));
      expect(await terminal.run(`HOME=. HF_HUB_OFFLINE=1 DO_NOT_TRACK=1 ${python} program.py`)).not.toBe("");
    },
    sql(text) {
      save("query.sql", text);
      return enter("longhaul sql query.sql");
    },
    // Part of a run's configuration.
    yaml(text) {
      const { environment = "vending", ...config } = { model: "scripted", ...parse(text) };
      const sets = Object.entries(config).map(([key, value]) => quoted(`${key}=${JSON.stringify(value)}`));
      return terminal.run(
        `longhaul run ${environment} --id config-${++configurations} --set ${[...sets, "limits.turns=1"].join(" --set ")}`,
      );
    },
    // An MCP client's configuration.
    async json(text) {
      const servers: Record<string, { command: string; args: string[] }> = JSON.parse(text).mcpServers;
      for (const { command, args } of Object.values(servers)) await enter([command, ...args].join(" "));
    },
  };

  for (const { language, file, text } of steps) {
    const runner = runners[language];
    if (file) save(file, text);
    else if (runner) await runner(text);
    else throw new Error(`Give this ${language} block a title, or put it in NOT_RUN:\n${text}`);
  }
  await terminal.stop();
}

const matches = (pattern: RegExp, page: string, { language, text }: Step): boolean =>
  pattern.test(`${page} ${language} ${text}`);

const stepsToRun = (page: string): Step[] =>
  stepsOf(page).filter((step) => !NOT_RUN.some(([pattern]) => matches(pattern, page, step)));

describe("the manual", () => {
  it.each(PAGES.filter((page) => stepsToRun(page).length > 0))("can be followed: %s", (page) =>
    expectToRun(stepsToRun(page)),
  );

  it("has a block for each entry of NOT_RUN", () => {
    const isUsed = (pattern: RegExp): boolean =>
      PAGES.some((page) => stepsOf(page).some((step) => matches(pattern, page, step)));
    expect(NOT_RUN.filter(([pattern]) => !isUsed(pattern))).toEqual([]);
  });

  it("has links and anchors that resolve", () => {
    const links = PAGES.flatMap((page) => linksOf(page).map((link) => ({ page, link })));
    const broken = links.filter(({ page, link }) => {
      const [path, anchor] = link.split("#");
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(pathOf(target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
    });
    expect(links).not.toEqual([]);
    expect(broken).toEqual([]);
  });

  it("names test files that exist, as the methods of its figures", () => {
    const files = execFileSync("git", ["ls-files"], { cwd: pathOf(".") })
      .toString()
      .split("\n");
    const methods = PAGES.flatMap((page) => [
      ...proseOf(page).matchAll(/`npx vitest run (?:--mode (\w+) )?([\w/.-]+)[^`]*`/g),
    ]);
    const lost = methods.filter(
      ([, mode = "test", filter = ""]) =>
        !files.some((file) => file.includes(filter) && file.endsWith(`.${mode}.ts`)),
    );
    expect(methods).not.toEqual([]);
    expect(lost.map(([command]) => command)).toEqual([]);
  });
});
