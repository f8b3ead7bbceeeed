import { describe, expect, it } from "vitest";
import { tables, withQuerier } from "../src/index.ts";
import {
  agent,
  day,
  event,
  reply,
  request,
  result,
  select,
  tempFolder,
  toolCall,
  turn,
  wall,
  writeRun,
} from "./support.ts";

describe("tables of unusual journals", () => {
  it("has every table, empty and with its declared columns, when there are no runs", async () => {
    const runs = `${tempFolder()}/not-made-yet`;
    await withQuerier({ runs }, async ({ query }) => {
      for (const { name, columns } of tables) {
        expect((await query(`FROM ${name}`)).rows).toEqual([]);
        const { rows } = await query(`SELECT column_name, column_type FROM (DESCRIBE ${name})`);
        expect(rows.map(Object.values)).toEqual(
          columns.map(({ name, type }) => [name, type.replace("TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE")]),
        );
      }
    });
  });

  it("joins replies to turns by request, whatever order they arrive in", async () => {
    const runs = tempFolder();
    const question = { to: "model", purpose: "summary", briefing: "", text: "" } as const;
    writeRun(runs, "a", [
      agent(),
      request(1),
      agent("helper"),
      request(2, "helper"),
      { type: "ask", id: 3, seat: "shop", time: 0, question },
      reply(2, [{ type: "text", text: "second" }], { costUsd: 0.25 }),
      reply(3, [{ type: "text", text: "in short" }], { costUsd: 0.5 }),
      reply(1, [{ type: "reasoning", text: "hm" }, toolCall("wait")], { usageEstimated: true }),
      turn(1, 1),
      turn(2, 2, "helper"),
    ]);
    expect(
      await select(runs, "SELECT turn, agent, text, reasoning, calls, cost_usd, usage_estimated FROM turns"),
    ).toEqual([
      [1, "main", "", "hm", 1, null, true],
      [2, "helper", "second", "", 0, 0.25, false],
    ]);
    expect(
      await select(runs, "SELECT DISTINCT fill, saturation, requested_at, latency_ms FROM turns"),
    ).toEqual([[0.5, 2.5, wall.at, 250]]);
    expect(await select(runs, "SELECT purpose, model, agent, cost_usd, text FROM side_calls")).toEqual([
      ["summary", "local/tiny", null, 0.5, "in short"],
    ]);
    expect(await select(runs, "SELECT input_tokens, cost_usd, scripted FROM runs")).toEqual([
      [300, null, false],
    ]);
  });

  it("matches results to calls in order and per agent, and keeps a call that has none", async () => {
    const runs = tempFolder();
    writeRun(runs, "a", [
      agent(),
      request(1),
      reply(1, [toolCall("delegate"), toolCall("read", '{"id": 12345678901234567891'), toolCall("wait")]),
      turn(1, 1),
      agent("helper"),
      request(2, "helper"),
      reply(2, [toolCall("restock")]),
      turn(2, 2, "helper"),
      result("restocked", { agent: "helper" }),
      result("done"),
      result("Dear…", { whole: "Dear customer", time: 1500 }),
    ]);
    expect(
      await select(
        runs,
        "SELECT turn, position, day, tool, arguments, ok, result FROM tool_calls ORDER BY 1, 2",
      ),
    ).toEqual([
      [1, 1, 1, "delegate", "{}", true, "done"],
      [1, 2, 2, "read", '{"id": 12345678901234567891', true, "Dear customer"],
      [1, 3, 1, "wait", "{}", null, null],
      [2, 1, 1, "restock", "{}", true, "restocked"],
    ]);
  });

  it("keeps NUL and replaces a lone surrogate, in text and in JSON", async () => {
    const runs = tempFolder();
    const text = "a\u0000b \ud83d \\ud83d 😀";
    const kept = "a\u0000b \ufffd \\ud83d 😀";
    writeRun(runs, "a", [
      agent(),
      request(1),
      reply(1, [{ type: "text", text }]),
      turn(1, 1),
      event("said", { text }),
    ]);
    expect(await select(runs, "SELECT text, data ->> 'text' FROM turns, events")).toEqual([[kept, kept]]);
  });

  it("gives null for what is not reported and for a fact that no longer holds", async () => {
    const runs = tempFolder();
    writeRun(runs, "a", [
      day(1),
      { type: "facts", seat: "shop", time: 0, changed: { open: true, name: "Bo", gone: null } },
      event("transfer", { player: "not money" }),
    ]);
    expect(await select(runs, "SELECT score, cash, weather FROM days")).toEqual([[123.45, null, null]]);
    expect(await select(runs, "SELECT turn, key, value ->> '$' FROM facts")).toEqual([
      [0, "open", "true"],
      [0, "name", "Bo"],
      [0, "gone", null],
    ]);
    expect(await select(runs, "FROM transfers")).toEqual([]);
  });
});
