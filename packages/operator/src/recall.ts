import { type ModelRequest, PROBE } from "@longhaul/core";
import type { Observation, Operator } from "./contract.ts";
import { newReading, readMessage } from "./reading.ts";

const LISTENER: Operator<Observation[]> = {
  description: "Only takes in what it is shown.",
  initial: () => [],
  read: (observations, observation) => void observations.push(observation),
  decide: () => ({ calls: [] }),
};

/** Gives the operator's answer if the request is a probe, and undefined for any other request. */
export function answerToProbe(
  { recall, sideJobs = [] }: Pick<Operator<unknown>, "recall" | "sideJobs">,
  { briefing, messages }: ModelRequest,
): string | undefined {
  const newest = messages.at(-1);
  if (newest?.role !== "user" || !newest.text.startsWith(PROBE)) return undefined;
  if (!recall && sideJobs.length === 0) return undefined;
  const listener = { ...LISTENER, sideJobs };
  const reading = newReading(listener, briefing);
  for (const message of messages.slice(0, -1)) readMessage(listener, reading, message);
  const answers = [recall?.(reading.beliefs), ...reading.sideJobs.map((job) => job.recall(reading.notes))];
  return JSON.stringify(Object.assign({}, ...answers));
}
