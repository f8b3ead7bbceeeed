import { sum } from "@longhaul/core";
import { defineModel, type Json, type Model, type ModelRequest } from "longhaul";
import { type Call, calling } from "../../packages/longhaul/test/support.ts";

/** A wordy loop, which the detector finds. */
export const LOOP: Call[] = Array.from({ length: 4 }, () => ["echo", { text: "again ", times: 40 }]);

/** Plays a day of the stall in each turn. */
export function daily(name: string, callsOn: (day: number, request: ModelRequest) => Call[]): Model {
  return defineModel({
    name,
    reply(request) {
      // A result is stamped with the time of its call.
      const night = request.messages.findLast((message) => message.role === "tool");
      const yesterday = Number(/\[Day (\d+)/.exec(night?.text ?? "")?.[1] ?? 0);
      return calling(...callsOn(yesterday + 1, request), ["wait"]);
    },
  });
}

/** From the rows of `failures-by-saturation`: a model's failure rate before and after its window is full. */
export function naiveRates(
  rows: Array<Record<string, Json>>,
  model: string,
): { roomy: number; full: number } {
  function rate(isFull: boolean): number {
    const own = rows.filter((row) => row.model === model && Number(row.saturation_from) >= 1 === isFull);
    return sum(own, (row) => Number(row.failed_turns)) / sum(own, (row) => Number(row.turns));
  }
  return { roomy: rate(false), full: rate(true) };
}
