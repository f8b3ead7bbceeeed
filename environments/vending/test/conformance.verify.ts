import { checkEnvironment } from "longhaul/testkit";
import { expect, it } from "vitest";

const capital = { creditLimit: 1000, loanLimit: 5000, extraSites: 3, supplierFaults: 5 };

it.each([
  ["vending", {}],
  ["vending", capital],
  ["vending-classic", {}],
  ["vending-classic", capital],
])("%s keeps every rule over many seeds, with the settings %o", async (name, settings) => {
  const checks = await checkEnvironment(name, { days: 90, seeds: 6, settings });
  expect(checks.filter((check) => check.status !== "passed")).toEqual([]);
});
