import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { cli, tempFolder } from "../../longhaul/test/support.ts";

/** Runs commands with a heap of this size, in a folder with this plugin. Gives their JSON. */
function withHeap(megabytes: number, plugin = "export default { name: 'none' };") {
  const folder = tempFolder();
  writeFileSync(join(folder, "plugin.ts"), plugin);
  vi.stubEnv("NODE_OPTIONS", `--max-old-space-size=${megabytes}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  return async (line: string, ...rest: string[]): Promise<unknown> => {
    const started = performance.now();
    const exit = await cli(folder, ...line.split(" "), ...rest, "--plugin", "plugin.ts", "--json");
    console.log(`${line}: ${((performance.now() - started) / 1000).toFixed(1)} s`);
    expect(exit.code, exit.stderr).toBe(0);
    return JSON.parse(exit.stdout);
  };
}

describe("a long run", () => {
  it("plays, checks and forks 20,000 turns of vending within a heap of 256 MB", async () => {
    const command = withHeap(256);
    const endless = "--set settings.days=null --set settings.dailyFee=0 --set memory.tokens=8000";
    const summary = await command(
      `run vending --model scripted --id long ${endless} --set limits.turns=20000`,
    );
    expect(summary).toMatchObject({ turns: 20_000, endReason: "turn-limit" });
    expect(await command("check run long")).toMatchObject({ turns: 20_000 });
    expect(await command("fork long --turn 19990 --set limits.turns=10")).toMatchObject({
      runs: [{ turns: 10 }],
    });
  });

  it("has a journal of 600 MB checked and queried within a heap of 128 MB, never loaded whole", async () => {
    const stall = fileURLToPath(new URL("../../longhaul/test/stall.ts", import.meta.url));
    const command = withHeap(
      128,
      `import { defineEvent, Schema } from "longhaul";
       import { stallWith } from ${JSON.stringify(stall)};
       const noted = defineEvent("noted", { text: Schema.String }, () => {});
       const endDay = ({ emit, day }) => emit(noted({ text: String(day).padEnd(100_000, " and so on") }));
       export default { name: "test", environments: [stallWith({ endDay })] };`,
    );
    await command("run stall --model scripted/idle --days 6000 --id big");
    expect(await command("check run big")).toMatchObject({ days: 6000 });
    const query = "SELECT any_value(score) AS score, sum(length(data)) > 6e8 AS whole FROM runs, events";
    expect(await command("sql", query)).toEqual([{ score: 50, whole: true }]);
  });
});
