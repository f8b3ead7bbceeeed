import { checkEnvironment } from "longhaul/testkit";
import { describe, expect, it } from "vitest";

describe("cafe", () => {
  it("keeps every rule of an environment", async () => {
    const checks = await checkEnvironment("cafe", { days: 10, seeds: 1 });
    expect(checks.filter(({ status }) => status !== "passed").map(({ name }) => name)).toEqual(["ceiling"]);
    expect(checks.filter(({ status }) => status === "failed")).toEqual([]);
  });
});
