import { readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "longhaul";
import { describe, expect, it } from "vitest";
import { cli, tempFolder } from "../../longhaul/test/support.ts";
import { operator, playOn, serve, vending } from "../../models/test/support.ts";

describe("strict providers", () => {
  it("reads the run's context from the cache, and goes on after a kill", async () => {
    let onRequest = (_: number): void => {};
    const mock = await serve("anthropic", { model: operator, fault: (number) => void onRequest(number) });
    const { id, options } = await playOn({ model: "anthropic/claude-sonnet-5-5" }, vending(8, 3000));
    const turns = mock.requests.length;
    const command = (...more: string[]) =>
      cli(options.runs, "probe", id, "--every", "2d", "--runs", ".", "--json", ...more);

    const capped = await command("--set", "limits.costUsd=0.0001");
    expect([capped.code, JSON.parse(capped.stdout).runs[0].probes]).toEqual([3, 1]);
    const doomed = command();
    onRequest = (number) => void (number === turns + 3 && doomed.child.kill("SIGKILL"));
    expect((await doomed).code).toBeNull();
    const { code, stdout } = await command();
    expect([code, JSON.parse(stdout).runs[0].probes]).toEqual([0, 4]);
    expect(mock.rejections).toEqual([]);
    // Only the call that was in flight at the kill was made again.
    expect(mock.requests).toHaveLength(turns + 5);

    const entries = readFileSync(join(options.runs, id, "probes.jsonl"), "utf8")
      .trim()
      .split("\n");
    const shares = entries
      .map((line) => JSON.parse(line))
      .flatMap(({ usage }) => (usage ? [usage.cachedTokens / usage.inputTokens] : []));
    expect(Math.min(...shares)).toBeGreaterThan(0.8);
  });
});

it("refuses bad input by name", async () => {
  const runs = tempFolder();
  await run({ environment: "vending", model: "external" }, { runs, id: "mine" });
  const cases = [
    [["--every", "10x"], "such as 10d or 50t"],
    [["--set", "limits.turns=3"], "limits.turns"],
    [[], "An outside player cannot be probed"],
  ] as const;
  for (const [flags, cause] of cases) {
    const { code, stderr } = await cli(runs, "probe", "mine", "--runs", ".", ...flags);
    expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
  }
});
