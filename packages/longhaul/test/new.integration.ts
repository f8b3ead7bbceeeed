import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { expectStarterToWork } from "./starters.ts";
import { cli, journalLines, tempFolder } from "./support.ts";

describe("longhaul new", () => {
  it.each([
    ["environment", /"type":"header".*"name":"sales"[^]*"kind":"traded"/],
    ["memory", /"type":"context".*What some tools last told you.*web_search: /],
    ["scaffold", /"tool":"add_task".*Added as task 1/],
  ])("writes a new %s whose next commands work as printed", async (kind, signOfUse) => {
    const folder = tempFolder();
    const { code, stdout } = await cli(folder, "new", kind, "my-own");
    expect(code).toBe(0);
    const id = await expectStarterToWork(folder, stdout);
    expect(journalLines(join(folder, "my-own/runs"), id).join("\n")).toMatch(signOfUse);
    expect(readFileSync(join(folder, "my-own/index.ts"), "utf8").split("\n").length).toBeLessThan(150);
  });

  it("names its files and the next commands in JSON", async () => {
    const folder = tempFolder();
    const { files, next } = JSON.parse((await cli(folder, "new", "memory", "mine", "--json")).stdout);
    expect(files).toEqual([
      "mine/index.ts",
      "mine/index.test.js",
      "mine/package.json",
      "mine/link.js",
      "mine/.gitignore",
    ]);
    expect(next.slice(0, 2)).toEqual(["cd mine", "npm test"]);
    expect(JSON.parse(readFileSync(join(folder, "mine/package.json"), "utf8")).name).toBe("mine");
  });

  it.each([
    ["environment", "vending", "A built-in one"],
    ["memory", "window", "A built-in one"],
    ["scaffold", "key-value", "A built-in one"],
    ["memory", "taken/inner", "lower-case letters"],
    ["memory", "null", "reserved"],
    ["scaffold", "taken", "nothing is overwritten"],
  ])("refuses the %s name %s and writes nothing", async (kind, name, reason) => {
    const folder = tempFolder();
    mkdirSync(join(folder, "taken"));
    writeFileSync(join(folder, "taken/index.ts"), "Mine.");
    expect(await cli(folder, "new", kind, name)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(reason),
    });
    expect(readdirSync(folder, { recursive: true })).toEqual(["taken", "taken/index.ts"]);
    expect(readFileSync(join(folder, "taken/index.ts"), "utf8")).toBe("Mine.");
  });
});
