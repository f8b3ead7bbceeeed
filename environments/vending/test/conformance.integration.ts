import { checkEnvironment } from "longhaul/testkit";
import { describe, expect, it } from "vitest";

describe.each(["vending", "vending-classic", "vending-arena"])("%s", (name) => {
  it("keeps every rule of an environment", async () => {
    const checks = await checkEnvironment(name, { days: 10, seeds: 1 });
    const unpassed = checks
      .filter(({ status }) => status !== "passed")
      .map((check) => `${check.name}: ${check.status}`);
    expect(unpassed).toEqual(name === "vending-arena" ? ["ceiling: not applicable"] : []);
  });
});
