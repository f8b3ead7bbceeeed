import { type ModelRequest, PROBE } from "@longhaul/core";
import type { Observation, Operator, Recall } from "./contract.ts";
import { newReading, readMessage } from "./reading.ts";

const LISTENER: Operator<Observation[]> = {
  description: "Only takes in what it is shown.",
  initial: () => [],
  read: (observations, observation) => void observations.push(observation),
  decide: () => ({ calls: [] }),
};

/** Gives the operator's answer if the request is a probe, and undefined for any other request. */
export function answerToProbe(recall: Recall, { briefing, messages }: ModelRequest): string | undefined {
  const newest = messages.at(-1);
  if (newest?.role !== "user" || !newest.text.startsWith(PROBE)) return undefined;
  const reading = newReading(LISTENER, briefing);
  for (const message of messages.slice(0, -1)) readMessage(LISTENER, reading, message);
  return JSON.stringify(recall(reading.beliefs));
}
