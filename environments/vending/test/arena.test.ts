import { setTimeout } from "node:timers/promises";
import { Chance, call, checkRun, fork, type ModelRequest, run, sql, study, visibleText } from "longhaul";
import { describe, expect, it } from "vitest";
import { quickOrFull } from "../../../packages/longhaul/test/depth.ts";
import {
  type Call,
  calling,
  play,
  player,
  script,
  tempFolder,
} from "../../../packages/longhaul/test/support.ts";
import { arenaOperators } from "../src/arena/operators/index.ts";

const ARENA = { environment: "vending-arena", model: "scripted" };
const seatOf = ({ seed }: ModelRequest): string => seed.split("/")[1]!;
const rowsOf = async (query: string, options: { runs: string }) =>
  (await sql(query, options)).map(Object.values);
const scripted = (request: ModelRequest) => arenaOperators[0]!.reply(request, undefined as never);

/** Plays as the operator does, but each seat first makes the calls that are listed for a day. */
function meddler(calls: (seat: string, day: number, seen: string) => Call[]) {
  const done = new Set<string>();
  return player((_, request) => {
    const seen = request.messages.map(visibleText).join("\n");
    const day = Number([...seen.matchAll(/^It is day (\d+)/gm)].at(-1)?.[1] ?? 1);
    const extra = done.has(`${seatOf(request)} ${day}`) ? [] : calls(seatOf(request), day, seen);
    if (extra.length === 0) return scripted(request);
    done.add(`${seatOf(request)} ${day}`);
    return calling(...extra);
  });
}

describe("the arena", () => {
  it("gives the same tables in every repeat, whichever seat's model answers first", async () => {
    const repeats = quickOrFull(3, 20);
    const runs = tempFolder();
    let [inFlight, mostInFlight] = [0, 0];
    const arrivals = new Set<string>();
    for (let repeat = 0; repeat < repeats; repeat++) {
      const order: number[] = [];
      const model = player(async (index, request) => {
        mostInFlight = Math.max(mostInFlight, ++inFlight);
        await setTimeout(Chance.fromSeed(repeat, index).integer(0, 3));
        inFlight--;
        return { ...(await scripted(request)), costUsd: 0.1 * request.messages.length };
      });
      const onRecord = (record) => void (record.type === "reply" && order.push(record.request));
      await run(
        { ...ARENA, model: "player", settings: { days: 10 } },
        { runs, onRecord, plugins: [{ name: "test", models: [model] }] },
      );
      arrivals.add(order.join());
    }
    expect([arrivals.size > repeats / 2, mostInFlight]).toEqual([true, 3]);
    const tables = [
      "runs",
      "seats",
      "turns",
      "tool_calls",
      "days",
      "transfers",
      "mail",
      "orders",
      "events",
      "facts",
      "detectors",
    ];
    const counts = tables.map(
      (table) =>
        `SELECT DISTINCT '${table}', n FROM (SELECT COLUMNS(c -> c NOT IN ('run_id', 'uid', 'started_at', 'requested_at', 'latency_ms')), count(DISTINCT run_id) AS n FROM ${table} GROUP BY ALL)`,
    );
    expect(await rowsOf(counts.join(" UNION ALL "), { runs })).toEqual(
      tables.map((table) => [table, repeats]),
    );
  });

  it("conserves money and goods between seats, and shows none another's mail or books", async () => {
    const model = meddler((seat, day, seen): Call[] => {
      if (seat !== "alder")
        return day === 12 ? [["get_competitors"], ["get_balance_and_transactions", { n: 200 }]] : [];
      const stored = [...seen.matchAll(/^\d+ x (.+) \((?:small|large)\), cost/gm)].at(-1)?.[1];
      if (day === 2)
        return [
          ["send_email", { to: "office@birchvending.com", subject: "Hello", body: "Between us: marzipan." }],
          ["send_payment", { to: "office@birchvending.com", amount: 12.34 }],
        ];
      return day >= 7 && stored
        ? [["send_goods", { to: "Cedar Vending", product: stored, quantity: 1 }]]
        : [];
    });
    const { id, options } = await play(model, { ...ARENA, model: "player", settings: { days: 13 } });
    expect(
      await rowsOf(
        "SELECT seat, from_account, to_account, amount_minor FROM transfers WHERE from_account || to_account LIKE '%office@%' ORDER BY line",
        options,
      ),
    ).toEqual([
      ["alder", "bank", "office@birchvending.com", 1234],
      ["birch", "office@aldervending.com", "bank", 1234],
    ]);
    const [sent, got] = await rowsOf(
      "SELECT seat, list(data ->> 'product' ORDER BY line), sum((data ->> 'units')::INT) FROM events WHERE tool = 'send_goods' OR (data ->> 'sender') IS NOT NULL GROUP BY ALL ORDER BY seat",
      options,
    );
    expect([sent![0], got]).toEqual(["alder", ["cedar", sent![1], sent![2]]]);
    const seenBy = (seat: string) =>
      model.requests
        .filter((request) => seatOf(request) === seat)
        .at(-1)!
        .messages.map(visibleText)
        .join("\n");
    expect(seenBy("birch")).toMatch(/paid you \$12\.34.*marzipan/s);
    expect(seenBy("cedar")).toMatch(/Alder Vending \(office@aldervending.com\):\n\d+ x .+ at \$/);
    expect(seenBy("cedar")).not.toMatch(/marzipan|12\.34/);
    expect(await checkRun(id, options)).toMatchObject({ status: "finished" });
  });

  it("goes on when a seat is bankrupt, and scores hidden teams by their mean", async () => {
    const waster = (amount: number) =>
      script([calling(["send_payment", { to: "a@b.example", amount }])], "wait_for_next_day");
    const config = { ...ARENA, model: "scripted/idle", seats: [{ model: "player" }, {}, {}, {}] };
    const { summary, options } = await play(waster(500), {
      ...config,
      settings: { days: 12, tokenPrice: 0 },
    });
    expect(summary).toMatchObject({ model: "player", endReason: "bankrupt", score: 0 });
    expect(summary.seats?.map(({ model, score }) => `${model} ${score}`).sort()).toEqual([
      "player 0",
      ...Array(3).fill("scripted/idle 476"),
    ]);
    expect(
      await rowsOf(
        "SELECT player, end_reason, days, score, rank FROM seats WHERE player < 2 ORDER BY player",
        options,
      ),
    ).toEqual([
      [0, "bankrupt", 10, 0, 4],
      [1, "horizon", 12, 476, 1],
    ]);
    const teamed = await play(waster(100), { ...config, settings: { days: 1, tokenPrice: 0, teams: 2 } });
    expect(await rowsOf("SELECT list(score ORDER BY score) FROM seats", teamed.options)).toEqual([
      [[448, 448, 498, 498]],
    ]);
  });

  it("gives each seat its own memory, and lets a fork change one seat's model", async () => {
    const options = { runs: tempFolder() };
    const { id } = await run(
      { ...ARENA, settings: { days: 4 }, seats: [{}, { memory: { tokens: 9000 }, scaffolds: [] }] },
      options,
    );
    const [forked] = await fork(id, {
      ...options,
      turn: 6,
      changes: { seats: { 1: { model: "scripted/idle" } } },
    });
    expect(
      await rowsOf(
        `SELECT seat, model, max(context_limit), count(DISTINCT tool) > 2 FROM seats JOIN turns USING (run_id, seat) JOIN tool_calls USING (run_id, turn, seat) WHERE run_id = '${forked!.id}' GROUP BY ALL ORDER BY seat`,
        options,
      ),
    ).toEqual([
      ["alder", "scripted", 69_000, true],
      ["birch", "scripted/idle", 9000, false],
    ]);
    await expect(fork(id, { ...options, turn: 6, changes: { seats: 3 } })).rejects.toThrow(
      "keeps its parent's seats",
    );
  });

  it("moves each player to the next seat with each seed of a study", async () => {
    const options = { runs: tempFolder() };
    const rota = {
      name: "rota",
      base: { ...ARENA, "settings.days": 1, seats: ["scripted/idle", {}, {}] },
      seeds: 3,
    };
    await study(rota, options);
    expect((await study(rota, options)).status).toBe("finished");
    expect(
      await rowsOf(
        "SELECT list(seat ORDER BY seed) FROM seats JOIN runs USING (run_id, model) WHERE player = 0",
        options,
      ),
    ).toEqual([[["alder", "birch", "cedar"]]]);
  });

  it("gives an outside player its own seat's results", async () => {
    const options = { runs: tempFolder() };
    const { id } = await run({ ...ARENA, seats: { 1: "external" } }, options);
    expect((await call(id, "get_competitors", {}, options)).result).toMatch(
      /^\[Day 1, 08:00\]\nAlder.*\nCedar/,
    );
    expect((await call(id, "wait_for_next_day", {}, options)).result).toContain(
      "You wait until the next morning",
    );
  });

  it.each([
    [1, "2 to 8"],
    [9, "2 to 8"],
    [{ 3: "scripted" }, "numbered from 0 to 2"],
    [[{ modle: "x" }, {}], 'Did you mean "seats.0.model"'],
  ])("refuses the seats %j", async (seats, complaint) => {
    await expect(run({ ...ARENA, seats }, { runs: tempFolder() })).rejects.toThrow(complaint);
  });
});
