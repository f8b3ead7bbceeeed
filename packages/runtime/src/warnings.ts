import { plural } from "@longhaul/core";
import type { JournalRecord } from "@longhaul/journal";

/** What to tell the user when a record shows that the run fell back from its configuration, or lost a call. */
export function fallbackIn(record: JournalRecord): string | undefined {
  if ("cutOff" in record && record.cutOff)
    return `Up to ${plural(record.cutOff, "call")} of a run may have been billed without a reply, when it was stopped. See runs.cut_off_calls.`;
  if (record.type === "context" && record.fault !== undefined)
    return `The memory strategy fell back. ${record.fault}`;
  if (record.type === "watch" && record.faults) {
    const faults = Object.entries(record.faults).map(
      ([name, fault]) => `The detector "${name}" failed, and is switched off. ${fault}`,
    );
    return faults.join(" ");
  }
  if (record.type !== "rejection" || !record.isOverflow) return undefined;
  return `The context was more than the model takes, so it is kept smaller from here on (see turns.context_limit). ${record.reason}`;
}
