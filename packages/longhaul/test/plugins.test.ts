import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BadInput, checkRun, run } from "longhaul";
import { describe, expect, it } from "vitest";
import { cli, tempFolder } from "./support.ts";

const KIOSK = `
import { defineEnvironment, definePlugin, integer, Schema, setting, untilTomorrow } from "longhaul";
const wait = { name: "wait", description: "Waits.", parameters: {}, minutes: untilTomorrow, run: () => "Zz." };
const kiosk = defineEnvironment({
  name: "kiosk",
  version: 1,
  description: "Sells nothing.",
  settings: { days: setting(integer(1, 9), 2, "The last day.") },
  tools: [wait],
  waitTool: "wait",
  create: () => ({}),
  briefing: () => "You run a kiosk.",
  score: (): number => 100,
});
export default definePlugin({ name: "kiosk", environments: [kiosk] });
`;
const IDLE = { environment: "kiosk", model: "scripted/idle" };

function write(folder: string, name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

describe("a plugin file", () => {
  it("shares Longhaul's copy of Effect, in a folder with no node_modules", async () => {
    const folder = tempFolder();
    write(folder, "kiosk.ts", KIOSK);
    write(
      folder,
      "waiter.ts",
      `import { Effect } from "effect";
       import * as Own from "effect/Schema";
       import { succeed } from "effect/Effect";
       import { definePlugin, replyOf, Schema } from "longhaul";
       import { BANK } from "longhaul/commerce";
       if (Own.String !== Schema.String || succeed !== Effect.succeed || !BANK) throw new Error("Two copies.");
       const reply = () => succeed(replyOf("", [{ tool: "wait" }]));
       export default definePlugin({ name: "waiter", models: [{ name: "waiter", reply }] });`,
    );
    const [first, second] = [
      ["--plugin", "kiosk.ts"],
      ["--plugin", "./waiter.ts"],
    ] as const;
    const played = await cli(folder, ...first, "run", "kiosk", "--model", "waiter", ...second, "--json");
    expect(played).toMatchObject({ code: 0, stderr: "" });
    expect(JSON.parse(played.stdout)).toMatchObject({ status: "finished", days: 2, score: 1 });
    expect(await cli(folder, "check", "run", "kiosk-1", ...first, ...second)).toMatchObject({
      code: 0,
      stderr: "",
    });
  });

  it("can be a package installed in the working directory", async () => {
    const folder = tempFolder();
    const installed = join(folder, "node_modules", "longhaul-kiosk");
    mkdirSync(installed, { recursive: true });
    write(installed, "package.json", '{ "type": "module", "exports": "./main.js" }');
    write(installed, "main.js", KIOSK.replace("(): number", "()"));
    expect((await cli(folder, "list", "kiosk", "--plugin", "longhaul-kiosk")).stdout).toContain(
      "Sells nothing.",
    );
  });

  it("is never loaded by a run that names it, and is missed or noticed as changed", async () => {
    const runs = tempFolder();
    const rules = write(runs, "rules.ts", KIOSK);
    const plugins = [write(runs, "kiosk.ts", 'export { default } from "./rules.ts";')];
    const { id } = await run(IDLE, { runs, plugins });
    const warnings: string[] = [];
    const options = { runs, warn: (message: string) => void warnings.push(message) };

    writeFileSync(rules, `${KIOSK.replaceAll("\n", "\r\n")}`);
    await checkRun(id, { ...options, plugins });
    expect(warnings).toEqual([]);

    writeFileSync(rules, `${KIOSK}// A comment.`);
    await checkRun(id, { ...options, plugins });
    await expect(checkRun(id, options)).rejects.toThrow(/Unknown environment "kiosk@1"/);
    expect(warnings).toEqual([expect.stringContaining("has changed"), expect.stringContaining("--plugin")]);
  });

  it.each([
    ["bad syntax", "version: 1,", "version: 1,,", /kiosk\.ts:6/],
    ["an import that is not there", "const wait", 'import "./gone.ts"; const wait', /gone\.ts/],
    ["no default export", "export default", "", /export default definePlugin/],
    ["an environment for its export", /definePlugin\(.*/, "kiosk;", /export default definePlugin/],
    ["a misspelt key", "environments:", "environment:", /Did you mean "environments"/],
    ["a definition outside a list", "[kiosk]", "kiosk", /"environments" must be a list/],
    ["no score", "score:", "scores:", /"environments.0.score" is missing/],
    ["no version", "version: 1,", "", /"environments.0.version" is missing/],
    [
      "a value for a setting",
      /setting\(.*"\)/,
      "2",
      /"environments.0.settings" must be a plain object of Schemas/,
    ],
    [
      "a Struct for parameters",
      "parameters: {}",
      "parameters: Schema.Struct({})",
      /tools.0.parameters" must be/,
    ],
    ["no wait tool", 'waitTool: "wait"', 'waitTool: "rest"', /lacks its wait tool/],
    ["a tool name that providers reject", /"wait"/g, '"wait here"', /Providers take/],
    ["a misspelt hook", "score:", "endday() {}, score:", /In "kiosk": .*Did you mean "endDay"/],
    ["a misspelt member of a tool", "run:", "stake: () => ({}), run:", /In "wait": .*Did you mean "stakes"/],
    ["a tool that takes no time", "minutes: untilTomorrow", "minutes: 0", /In "wait": .*minutes" must be/],
    ["a table written by hand", "score:", 'tables: [{ name: "naps" }], score:', /In "naps": .*defineTable/],
    ["a name that is taken", "[kiosk]", "[kiosk, kiosk]", /both offer the environment "kiosk@1"/],
  ])("is refused before anything is written when it has %s", async (_, from, to, complaint) => {
    const runs = tempFolder();
    const plugins = [write(runs, "kiosk.ts", KIOSK.replace(from, to))];
    const error = await run(IDLE, { runs, plugins }).catch((cause: unknown) => cause);
    expect(error).toBeInstanceOf(BadInput);
    expect((error as BadInput).message).toMatch(complaint);
    expect(readdirSync(runs)).toEqual(["kiosk.ts"]);
  });
});
