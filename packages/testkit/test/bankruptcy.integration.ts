import { defineEnvironment, defineTool, integer, setting, untilTomorrow, type WorldContext } from "longhaul";
import { checkEnvironment } from "longhaul/testkit";
import { describe, expect, it } from "vitest";

type Context = WorldContext<object, { days: number }>;

const wait = defineTool({
  name: "wait",
  description: "",
  parameters: {},
  minutes: untilTomorrow,
  run: () => "Zzz.",
});

/** Checks a business in which nobody can earn anything, and gives the verdict on its days. */
async function verdictOnDays(endDay: (context: Context) => void, dailyLoss = 0): Promise<string | undefined> {
  const environment = defineEnvironment({
    name: "doomed",
    version: 1,
    description: "",
    settings: { days: setting(integer(1, 100), 10, "") },
    tools: [wait],
    waitTool: "wait",
    create: () => ({}),
    briefing: () => "Wait.",
    endDay,
    score: ({ day }) => 1000 - day * dailyLoss,
  });
  const checks = await checkEnvironment(environment, { days: 8, seeds: 1 });
  return checks.find(({ name }) => name === "days")?.status;
}

const endingOn = (lastDay: number, reason: string) => (context: Context) => {
  if (context.day === lastDay) context.end(reason);
};

describe("the check of an environment's days", () => {
  it("passes a business in which every player goes bankrupt", async () => {
    expect(await verdictOnDays(endingOn(4, "bankrupt"))).toBe("passed");
  });

  it("passes one that has its own word for running out of money", async () => {
    expect(await verdictOnDays(endingOn(4, "evicted"), 250)).toBe("passed");
  });

  it("has nothing to look at when every player is bankrupt on the first day", async () => {
    expect(await verdictOnDays(endingOn(1, "bankrupt"))).toBe("not applicable");
  });

  it("fails one that ends on a day of its own choosing", async () => {
    await expect(verdictOnDays(endingOn(4, "over"))).rejects.toThrow(/With 8 days set, runs lasted 4/);
  });

  it("fails one that always ends a day early, even if it calls that bankruptcy", async () => {
    const endDay = (context: Context) => endingOn(context.settings.days - 1, "bankrupt")(context);
    await expect(verdictOnDays(endDay)).rejects.toThrow(/With 6 days set, runs lasted 5/);
  });
});
