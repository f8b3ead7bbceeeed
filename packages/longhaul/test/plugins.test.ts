import { readdirSync, writeFileSync } from "node:fs";
import { BadInput, checkRun, run } from "longhaul";
import { describe, expect, it } from "vitest";
import { KIOSK, write } from "./kiosk.ts";
import { tempFolder } from "./support.ts";

const IDLE = { environment: "kiosk", model: "scripted/idle" };

describe("a plugin file", () => {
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
