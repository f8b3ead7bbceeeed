import { describe, expect, it } from "vitest";
import { expectSurvivesCuts, expectSurvivesKills, shortFork, shortRun } from "./crash-support.ts";

describe("a kill at every journal write", () => {
  it.each([
    ["run", shortRun],
    ["fork", shortFork],
  ])("leaves a %s that resumes to the unbroken one", async (name, subject) => {
    const lines = await expectSurvivesCuts(await subject());
    expect(lines).toBeGreaterThan(100);
    console.log(`${name}: cut at each of ${lines} lines, cleanly and torn`);
  });
});

describe("SIGKILL at random moments", () => {
  it("leaves a year that ends as the unbroken one, and pays again only for the call in flight", async () => {
    console.log(await expectSurvivesKills({ days: 365, kills: 50 }));
  });

  it("does the same to a fork", async () => {
    console.log(await expectSurvivesKills({ days: 60, kills: 12, isFork: true }));
  });
});
