import { describe, it } from "vitest";
import { expectSurvivesKills } from "./crash-support.ts";

describe("a crash", () => {
  it("by SIGKILL, also during a resume, costs at most the call in flight", async () => {
    await expectSurvivesKills({ days: 20, kills: 4 });
  });
});
