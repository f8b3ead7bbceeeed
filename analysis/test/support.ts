import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Json, Part } from "@longhaul/core";
import type { JournalRecord, RecordOf } from "@longhaul/journal";
import { onTestFinished } from "vitest";
import { encodeLine } from "../../packages/journal/src/line.ts";
import { query } from "../src/index.ts";

/** A folder that lasts until the end of the test. */
export function tempFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "longhaul-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A query's rows as arrays, which keeps expectations short. A warning fails the test. */
export async function select(runs: string, sql: string): Promise<Json[][]> {
  const warn = (message: string): never => {
    throw new Error(message);
  };
  const { columns, rows } = await query(sql, { runs, warn });
  return rows.map((row) => columns.map((name) => row[name] ?? null));
}

// The rest writes journals by hand, for orders of events and texts that no scripted run produces.

export const wall = { at: "2026-01-02T03:04:05.678Z", ms: 250 };

export const header: RecordOf<"header"> = {
  type: "header",
  format: 1,
  currency: "USD",
  longhaul: "0.1.0",
  plugins: [],
  wall,
  config: {
    environment: "shop@1",
    seed: 7,
    settings: {},
    model: "local/tiny",
    modelOptions: {},
    memory: { name: "window", tokens: 1000 },
    scaffolds: [],
    guards: [],
    limits: {},
  },
};

/** With a uid of its own, or the run would count as a copy of every other. */
export function headerOf(id: string): RecordOf<"header"> {
  return { ...header, wall: { ...wall, uid: id } };
}

export function writeRun(runs: string, id: string, records: ReadonlyArray<JournalRecord>): void {
  mkdirSync(join(runs, id), { recursive: true });
  extendRun(runs, id, [headerOf(id), ...records]);
}

export function extendRun(runs: string, id: string, records: ReadonlyArray<JournalRecord>): void {
  appendFileSync(join(runs, id, "journal.jsonl"), records.map(encodeLine).join(""));
}

export function agent(name = "main"): JournalRecord {
  return {
    type: "agent",
    seat: "shop",
    agent: name,
    time: 0,
    model: "local/tiny",
    briefing: "",
    tools: [],
    tokens: 0,
  };
}

export function request(id: number, name = "main"): JournalRecord {
  const context = {
    contextTokens: 500,
    contextLimit: 1000,
    historyTokens: 2500,
    evictedTokens: 2000,
    trims: 3,
  };
  return { type: "request", id, seat: "shop", agent: name, time: 0, ...context };
}

export function reply(request: number, parts: Part[], rest: Partial<RecordOf<"reply">> = {}): JournalRecord {
  return {
    type: "reply",
    request,
    parts,
    usage: { inputTokens: 100, outputTokens: 10 },
    tokens: 10,
    wall,
    ...rest,
  };
}

export function turn(turn: number, request: number, name = "main"): JournalRecord {
  return { type: "turn", turn, request, seat: "shop", agent: name, time: 0 };
}

export function toolCall(tool: string, text = "{}"): Part {
  return { type: "call", id: "always-the-same", tool, arguments: text };
}

export function result(text: string, rest: Partial<RecordOf<"message">> = {}): JournalRecord {
  const message = { role: "tool", callId: "always-the-same", tool: "any", ok: true, text } as const;
  return { type: "message", seat: "shop", agent: "main", time: 0, message, tokens: 1, ...rest };
}

export function event(
  kind: string,
  data: RecordOf<"event">["data"],
  { seat = "shop", day = 1 } = {},
): JournalRecord {
  return { type: "event", seat, time: (day - 1) * 24 * 60, kind, data };
}

export function day(day: number): JournalRecord {
  return { type: "day", seat: "shop", day, score: 12_345 };
}
