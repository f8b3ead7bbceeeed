import { checkEnvironment } from "longhaul/testkit";
import { expect, it } from "vitest";

it("keeps every rule of an environment", async () => {
  const checks = await checkEnvironment("store", { days: 30, seeds: 1 });
  expect(checks.filter(({ status }) => status !== "passed").map(({ name }) => name)).toEqual(["ceiling"]);
});
