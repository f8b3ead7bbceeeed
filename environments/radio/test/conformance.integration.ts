import { checkEnvironment } from "longhaul/testkit";
import { expect, it } from "vitest";

it("keeps every rule of an environment", async () => {
  const checks = await checkEnvironment("radio", { days: 12, seeds: 1 });
  expect(checks.filter((check) => check.status === "failed")).toEqual([]);
  expect(checks.filter((check) => check.status === "passed").length).toBeGreaterThan(6);
});
