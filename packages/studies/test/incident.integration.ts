import { describe, expect, it } from "vitest";
import { cli, tempFolder } from "../../longhaul/test/support.ts";

describe("the ready incidents", () => {
  it("are listed, and run from the command line in several processes", async () => {
    const folder = tempFolder();
    const sets = ["--set", "trials=2", "--set", "start.days=3", "--jobs", "2"];
    const [listed, radio, played] = await Promise.all([
      cli(folder, "list"),
      cli(folder, "list", "radio"),
      cli(folder, "study", "erika", "--model", "scripted/naive", ...sets),
    ]);
    expect(listed.stdout).toMatch(/Ready incidents\n(.*\n){2} +erika/);
    expect(radio.stdout).toMatch(/track-request .* Takes listener, message, track\./);
    expect(played).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/scripted\/naive +control +2 of 2 +100% +34% to 100%[^]*are scripted/),
    });
  });
});
