import { toMajor } from "@longhaul/core";
import { billOf, harnessOf, isScripted, modelOf, setupKeyButWindow, windowOf } from "@longhaul/journal";
import { salesOf } from "../study/sales.ts";
import { defineTable, place } from "./table.ts";

interface SeatTotals {
  score: number | null;
  days: number;
  turns: number;
  /** The cost in picodollars, so that the sum is exact. */
  cost: number | null;
  endReason: string | null;
  isCensored?: boolean;
  /** The day is zero before the seat's first sale, and left out where the environment reports none. */
  lastSaleDay?: number;
  /** How often the seat's harness was started, and whether it was confined each time. */
  starts?: number;
  isConfined?: boolean;
}

export const seats = defineTable({
  name: "seats",
  description: "One row per seat. A run of most environments has one.",
  columns: {
    seat: place.seat,
    player: [
      "INTEGER",
      "Its place in the configuration's `seats`, from 0. A study moves each player to another seat with each seed.",
    ],
    model: ["VARCHAR", "Of its main agent."],
    scripted: ["BOOLEAN", "That is a scripted operator."],
    harness: [
      "VARCHAR",
      "The name of the [harness](harnesses.md) that played it. Null for Longhaul's own loop.",
    ],
    harness_starts: ["INTEGER", "How often that harness was started, restarts and resumes included."],
    harness_confined: ["BOOLEAN", "It ran in the sandbox each time, and so could not read the journal."],
    memory_tokens: ["BIGINT", "The window that its main agent was assigned."],
    setup_but_window: [
      "VARCHAR",
      "The same for runs that have one `setup` but for this player's window. Rivals that share the run's `memory.tokens` with it vary with it.",
    ],
    score: ["DOUBLE", "In major units. Until the run finishes, as of its last whole day."],
    rank: ["INTEGER", "By score, from 1. Equal scores share one."],
    end_reason: ["VARCHAR", "Why its play ended, once the run has finished."],
    cut_short: ["BOOLEAN", "As `runs.censored`, for this seat."],
    days: ["INTEGER", "Whole days played."],
    selling_days: ["INTEGER", "As `runs.sales_days`, for this seat. Null in a fork."],
    turns: ["INTEGER", "Its agents' turns."],
    cost_usd: ["DOUBLE", "Of the calls made for it. Null if that of any is unknown."],
  },
  read({ tally, reader }, emit) {
    const all = new Map<string, SeatTotals>();
    const seatOf = (name: string): SeatTotals =>
      all
        .set(name, all.get(name) ?? { score: null, days: 0, turns: 0, cost: 0, endReason: null })
        .get(name) as SeatTotals;
    return {
      next(record) {
        if (record.type === "request" || record.type === "ask") seatOf(record.seat);
        if (record.type === "turn") seatOf(record.seat).turns++;
        if (record.type === "day") {
          const seat = Object.assign(seatOf(record.seat), { days: record.day, score: record.score });
          if (record.unitsSold !== undefined)
            seat.lastSaleDay = record.unitsSold > 0 ? record.day : (seat.lastSaleDay ?? 0);
        }
        const [asker, bill] = [reader.request && seatOf(reader.request.record.seat), billOf(record)];
        if (asker && bill)
          asker.cost =
            asker.cost === null || bill.costUsd === undefined
              ? null
              : asker.cost + Math.round(bill.costUsd * 1e12);
        if (asker && record.type === "launched") {
          asker.starts = (asker.starts ?? 0) + 1;
          asker.isConfined = record.isConfined && asker.isConfined !== false;
        }
        if (record.type !== "finished") return;
        for (const [name, score] of Object.entries(record.scores))
          Object.assign(seatOf(name), {
            score,
            endReason: record.reasons?.[name] ?? record.reason,
            isCensored: tally.isCensored(record, name),
          });
      },
      end() {
        const { config, summary, header } = tally;
        for (const [
          seat,
          { score, days, turns, cost, endReason, isCensored = false, lastSaleDay = null, starts, isConfined },
        ] of all) {
          const model = modelOf(config, seat);
          const player = config.seats?.findIndex(({ name }) => name === seat) ?? 0;
          emit({
            seat,
            player,
            model,
            scripted: isScripted(model),
            harness: harnessOf(config, seat)?.name,
            harness_starts: starts,
            harness_confined: isConfined,
            memory_tokens: windowOf(config, player),
            setup_but_window: setupKeyButWindow(config, player, header.parent),
            score: score === null ? null : toMajor(score),
            rank:
              score === null
                ? null
                : 1 + [...all.values()].filter((other) => (other.score ?? -Infinity) > score).length,
            end_reason: summary.status === "finished" ? endReason : null,
            cut_short: summary.status === "finished" && isCensored,
            days,
            selling_days: header.parent
              ? null
              : salesOf({ ...summary, endReason, days, lastSaleDay }).salesDays,
            turns,
            cost_usd: cost === null ? null : cost / 1e12,
          });
        }
      },
    };
  },
});
