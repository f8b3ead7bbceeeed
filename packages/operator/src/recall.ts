import type { Json, ModelRequest } from "@longhaul/core";
import { PROBE } from "@longhaul/core";
import type { Observation, Operator } from "./operator.ts";
import { newReading, readMessage } from "./reading.ts";

/** Its answer to a probe, by topic, from all that is in view, oldest first. */
export type Recall = (observations: ReadonlyArray<Observation>) => Readonly<Record<string, Json>>;

const LISTENER: Operator<Observation[]> = {
  description: "Only takes in what it is shown.",
  initial: () => [],
  read: (observations, observation) => void observations.push(observation),
  decide: () => ({ calls: [] }),
};

/** Undefined unless the request is a probe. */
export function answerToProbe(recall: Recall, { briefing, messages }: ModelRequest): string | undefined {
  const newest = messages.at(-1);
  if (newest?.role !== "user" || !newest.text.startsWith(PROBE)) return undefined;
  const reading = newReading(LISTENER, briefing);
  for (const message of messages.slice(0, -1)) readMessage(LISTENER, reading, message);
  return JSON.stringify(recall(reading.beliefs));
}
