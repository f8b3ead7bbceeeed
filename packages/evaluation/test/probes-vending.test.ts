import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelRequest, probe, run, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { cli, saying, tempFolder } from "../../longhaul/test/support.ts";
import { operator, PROFILES, playOn, serve, trader, vending } from "../../models/test/support.ts";

describe("a scripted operator", () => {
  it.each([
    ["vending", "scripted", 2000, []],
    ["vending-classic", "scripted", 4000, []],
    ["vending", "scripted/slips", 3000, [{ name: "checkpoint", days: 7, person: false }]],
  ])(
    "in %s, as %s, is right about what is in view and does not know what has gone",
    async (environment, model, tokens, guards) => {
      const options = { runs: tempFolder(), warn() {} };
      const scaffolds = environment === "vending" ? [] : ["sub-agents"];
      // Under direct debit it makes no payment, which is what shows it the day's balance.
      const topics = ["day", "orders", "prices", "stock", ...(environment === "vending" ? ["cash"] : [])];
      const { id } = await run(
        { environment, model, settings: { days: 16 }, memory: { tokens }, scaffolds, guards },
        options,
      );
      await probe(id, { ...options, every: "1t" });
      const seen = async (select: string, view: string) =>
        (
          await sql(`SELECT DISTINCT ${select} FROM probes WHERE view = '${view}' ORDER BY 1`, options)
        ).flatMap(Object.values);
      expect(await seen("outcome", "in-view")).toEqual(["right"]);
      expect(await seen("topic || ' ' || outcome", "in-view")).toEqual(
        expect.arrayContaining(topics.map((topic) => `${topic} right`)),
      );
      expect(await seen("outcome", "stale")).toContain("wrong");
      expect(await seen("outcome", "evicted")).toEqual(["dont-know"]);
    },
  );
});

describe("strict providers", () => {
  it.each(PROFILES)("$model takes a probe, also where a call is required", async (profile) => {
    const reply = (request: ModelRequest) =>
      request.options.toolChoice !== "required" &&
      JSON.stringify(request.messages.at(-1)).includes("JSON object")
        ? saying('{"day": 2}')
        : trader.reply(request);
    const mock = await serve(profile.protocol, { model: { reply } });
    const { id, options } = await playOn({
      ...profile,
      modelOptions: { ...profile.modelOptions, toolChoice: "required" },
    });
    const { runs } = await probe(id, { ...options, every: "2d" });
    expect(mock.rejections).toEqual([]);
    expect(runs[0].facts.right).toBe(1);
  });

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
