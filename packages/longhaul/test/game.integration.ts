import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { pathOf } from "./servers.ts";
import { tempFolder } from "./support.ts";

describe("a game", () => {
  it("is what the example plays a week with", async () => {
    const example = pathOf("docs/examples/own-loop.js");
    const { stdout } = await promisify(execFile)(process.execPath, [example], { cwd: tempFolder() });
    expect(stdout).toMatch(/^Run own-loop finished after 7 days, with a score of \d+/);
  });
});
