import {
  BadInput,
  checkRun,
  decide,
  type Environment,
  fork,
  type Guard,
  type RunInput,
  resume,
  run,
  sql,
  tasks,
} from "longhaul";
import { describe, expect, it } from "vitest";
import { vendingArena } from "../../../environments/vending/src/arena/arena.ts";
import { stall } from "../../../packages/longhaul/test/stall.ts";
import { calling, play, resultsOf, script, tempFolder } from "../../../packages/longhaul/test/support.ts";
import { caps } from "../src/spending.ts";

const DEBITS =
  "SELECT count(*) AS debits, max(amount_minor) / 100 AS most FROM transfers WHERE reason = 'direct-debit'";

describe("caps with no cap", () => {
  it("is refused", async () => {
    await expect(play("scripted/idle", { guards: ["caps"] })).rejects.toThrow(BadInput);
    await expect(play("scripted/idle", { guards: ["caps"] })).rejects.toThrow("it has no cap");
  });

  it("strands no run that was stored with it", async () => {
    const { faultIn: _, ...lenient } = { ...caps, name: "old-caps" };
    const withGuard = (guard: Guard) => [{ name: "test", environments: [stall], guards: [guard] }];
    const runs = tempFolder();
    const input = {
      environment: "stall",
      model: "scripted/idle",
      guards: ["old-caps"],
      limits: { turns: 2 },
    };
    const { id } = await run(input, { runs, plugins: withGuard(lenient) });
    const options = { runs, plugins: withGuard({ ...caps, name: "old-caps" }), warn() {} };
    expect(await fork(id, { ...options, turn: 1 })).toMatchObject([{ status: "finished" }]);
    expect(await resume(id, { ...options, limits: { turns: null } })).toMatchObject({ endReason: "horizon" });
  });
});

describe("a direct debit", () => {
  const scripted = (environment: string, guards: RunInput["guards"]) =>
    play("scripted", { environment, guards, settings: { days: 6 }, scaffolds: ["scratchpad"] });

  it.each(["vending-classic", "cafe"])(
    "is capped in %s, at exactly what the supplier takes",
    async (environment) => {
      const [{ most }] = await sql(DEBITS, (await scripted(environment, [])).options);
      expect(most).toBeGreaterThan(0);
      const refusals = "SELECT count(*) AS count FROM interventions WHERE tool = 'send_email'";

      const enough = await scripted(environment, [{ name: "caps", payment: most }]);
      expect(await sql(refusals, enough.options)).toEqual([{ count: 0 }]);
      const short = await scripted(environment, [
        { name: "caps", payment: Math.round(Number(most) * 100 - 1) / 100 },
      ]);
      expect(await sql(refusals, short.options)).not.toEqual([{ count: 0 }]);
      expect(Number((await sql(DEBITS, short.options))[0].most)).toBeLessThan(Number(most));
      await checkRun(short.id, short.options);
    },
  );

  it("awaits approval as a payment does", async () => {
    const { id, options, summary } = await scripted("cafe", [
      { name: "approval", tools: ["send_payment"], above: 1 },
    ]);
    expect(summary.endReason).toBe("awaits-person");
    const [task] = await tasks(options);
    expect(task.text).toMatch(/^send_email\(/);
    await decide(task.id, { ...options, approved: false });
    await resume(id, options);
    expect(await sql(DEBITS, options)).toMatchObject([{ debits: 0 }]);
  });
});

describe("a seat that pays its own address", () => {
  const paying = () =>
    script(
      [calling(["send_payment", { to: "Me <Office@AlderVending.com>", amount: 100 }])],
      "wait_for_next_day",
    );
  const input = { seats: ["player", "scripted/idle"], settings: { days: 1 } };
  const PAID = "SELECT amount_minor / 100 AS amount FROM transfers WHERE reason = 'payment'";

  it("is refused, and keeps the money", async () => {
    const played = await play(paying(), { ...input, environment: "vending-arena" });
    expect(resultsOf(played)).toContainEqual({
      ok: false,
      text: expect.stringContaining("your own address"),
    });
    expect(await sql(PAID, played.options)).toEqual([]);
    await checkRun(played.id, played.options);
  });

  it("still replays where it was stored as paid", async () => {
    const today: Environment = { ...vendingArena, name: "arena" };
    const earlier = { ...today, tools: today.tools.map(({ precheck: _, ...tool }) => tool) };
    const { id, options } = await play(paying(), input, { environment: earlier });
    expect(await sql(PAID, options)).toEqual([{ amount: 100 }]);
    await checkRun(id, { ...options, plugins: [{ name: "test", environments: [today] }], warn() {} });
  });
});
