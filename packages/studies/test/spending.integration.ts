import { describe, expect, it } from "vitest";
import { cli, tempFolder } from "../../longhaul/test/support.ts";
import { BillingServer } from "./billing-server.ts";

describe("the default limit", () => {
  it("is in tokens where the price is not known, and the command that it suggests goes on", async () => {
    const server = await BillingServer.start();
    server.answer = () => [];
    const folder = tempFolder();
    const first = await cli(
      folder,
      "run",
      "vending",
      "--model",
      "local/a",
      "--days",
      "1",
      "--set",
      "memory.tokens=10625",
    );
    expect([first.code, first.stderr, server.bill]).toEqual([
      3,
      expect.stringContaining("185,400 paid tokens"),
      19,
    ]);
    await cli(folder, ...(/Next: longhaul (.*)/.exec(first.stdout)?.[1] ?? "").split(" "));
    expect(server.bill).toBe(38);
  });
});
