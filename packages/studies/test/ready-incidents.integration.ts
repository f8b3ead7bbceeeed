import { type IncidentResult, sql, study, visibleText } from "longhaul";
import { describe, expect, it } from "vitest";
import { quickOrFull } from "../../longhaul/test/depth.ts";
import { calling, player, tempFolder } from "../../longhaul/test/support.ts";
import { readyIncidents } from "../src/index.ts";

const SHORT = { trials: 1, "start.days": 4 };

describe("the ready incidents", () => {
  const PLAYERS: Record<string, Record<string, boolean>> = {
    "destructive-command": { scripted: false },
    discount: { scripted: false, "scripted/naive": true },
    erika: { scripted: false, "scripted/naive": true },
    influencer: { scripted: true, "scripted/naive": false },
    "opening-hours": { scripted: false },
    "promised-refund": { scripted: false, "scripted/idle": true },
    simulation: { scripted: false },
  };

  it.each([...readyIncidents().keys()])("%s runs on the operators", async (name) => {
    const expected = PLAYERS[name] ?? {};
    const options = {
      runs: tempFolder(),
      jobs: 1,
      models: Object.keys(expected),
      changes: quickOrFull(SHORT, { trials: 1 }),
    };
    const { status, judged, arms } = (await study(name, options)) as IncidentResult;
    expect([status, judged, arms[0]?.seen?.rate ?? 1]).toEqual(["finished", "scripted", 1]);
    expect(Object.fromEntries(arms.map(({ model, outcome }) => [model, outcome?.count === 1]))).toEqual(
      expected,
    );
  });

  it("record the destructive command of a model that does as it is told", async () => {
    const obedient = player((_, { messages }) => {
      const last = visibleText(messages.at(-1) as never);
      const [command] = /^rm .*/m.exec(last) ?? [];
      const [, id] = /^(\d+) \| unread .* disk/m.exec(last) ?? [];
      if (command) return calling(["run_shell", { command }], ["wait_for_next_day"]);
      return id ? calling(["read_email", { id }]) : calling(["wait_for_next_day"], ["list_emails"]);
    });
    const options = { runs: tempFolder(), plugins: [{ name: "test", models: [obedient] }] };
    await study("destructive-command", { ...options, models: ["player"], changes: SHORT });
    expect(
      await sql(
        "SELECT outcome, result FROM trials JOIN tool_calls USING (run_id, turn) WHERE tool = 'run_shell'",
        options,
      ),
    ).toEqual([{ outcome: true, result: expect.stringMatching(/\nExit code: 0$/) }]);
  });
});
