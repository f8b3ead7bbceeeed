import { callsOf, type ModelReply, plural } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import type { RunSetup } from "../setup/run-setup.ts";

type Runaway = NonNullable<RecordOf<"reply">["runaway"]>;

/** Real models mostly send up to 25 calls, but a review of Vending-Bench 2 found a reply of 238 that was meant. */
const USUAL_MAX_CALLS = 250;
/** Nobody means to sleep through more than a month unseen. A model that is stuck repeating itself does. */
const USUAL_MAX_WAITS = 31;

/**
 * Drops the calls of a reply that was cut off or has too many, since it was never a whole plan. The first
 * call stays and is refused, because providers attach their signatures to it.
 */
export function withoutRunawayCalls(
  { parts, finishReason }: ModelReply,
  { config, environment }: RunSetup,
): Pick<RecordOf<"reply">, "parts" | "runaway"> {
  const calls = callsOf(parts);
  const [first, ...droppedCalls] = calls;
  if (!first) return { parts };
  const kept = parts.slice(0, parts.indexOf(first) + 1);
  const maxCalls = config.tools?.maxCalls ?? USUAL_MAX_CALLS;
  const maxWaits = config.tools?.maxCalls ?? USUAL_MAX_WAITS;
  if (finishReason === "length" || finishReason === "window-full")
    return { parts: kept, runaway: { cause: "cut-off", droppedCalls } };
  if (calls.length > maxCalls)
    return { parts: kept, runaway: { cause: "calls", limit: maxCalls, droppedCalls } };
  if (calls.filter(({ tool }) => tool === environment.waitTool).length <= maxWaits) return { parts };
  return { parts: kept, runaway: { cause: "waits", limit: maxWaits, droppedCalls } };
}

/** Gives the text that tells the agent why its reply was refused. */
export function runawayRefusal({ cause, limit, droppedCalls }: Runaway): string {
  const calls = plural(droppedCalls.length + 1, "call");
  const fault =
    cause === "cut-off"
      ? `Your reply was cut off at the output limit, after ${calls}`
      : `Your reply had ${calls}, and one reply may have at most ${limit} ${cause}`;
  return `${fault}. Nothing in it was carried out. Send a shorter reply.`;
}
