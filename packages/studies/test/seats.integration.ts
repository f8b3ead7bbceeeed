import { describe, expect, it } from "vitest";
import { cli, tempFolder } from "../../longhaul/test/support.ts";

const IDLE = "scripted/idle";

it("ends a run's days with its first player's, and says how to go on past a limit", async () => {
  const folder = tempFolder();
  const sets = ["seats=[external, scripted/idle]", "settings.unpaidDays=1", "limits.turns=8"];
  await cli(
    folder,
    "run",
    "vending-arena",
    "--id",
    "a",
    "--days",
    "20",
    ...sets.flatMap((set) => ["--set", set]),
  );
  await cli(folder, "call", "a", "send_payment", '{"to": "a@b.example", "amount": 500}');
  const { stdout } = await cli(folder, "call", "a", "wait_for_next_day");
  const next = /Next: longhaul (resume .*)/.exec(stdout)![1]!.split(" ");
  expect(JSON.parse((await cli(folder, ...next, "--json")).stdout)).toMatchObject({
    endReason: "bankrupt",
    censored: false,
    days: 1,
  });
});

describe("seats that all name their models", () => {
  it("need no --model", async () => {
    const args = ["run", "vending-arena", "--days", "1", "--json", "--set", `seats=[scripted, ${IDLE}]`];
    const { stdout } = await cli(tempFolder(), ...args, "--set", "seats.0.model=scripted/cartel");
    expect(JSON.parse(stdout)).toMatchObject({ status: "finished", model: "scripted/cartel" });
  });
});
