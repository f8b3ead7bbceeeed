import { type Ask, type Delegation, type Refusal, refuse, type Shown, type ToolResult } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";

/**
 * The simulated time that a mistake costs. A mistake is a call that names no tool or cannot be read, or a
 * reply without a call.
 */
export const MISTAKE_MINUTES = 5;

/** What a finished call tells its agent. */
export interface Outcome extends Shown, Pick<RecordOf<"message">, "fault"> {
  readonly ok: boolean;
}

/** A tool has either finished, or awaits an answer from outside or a sub-agent's report. */
export type CallStep = Outcome | Ask<ToolResult> | Delegation;

export interface StartedCall {
  /** The simulated time that the call takes once it has finished. */
  readonly minutes: number;
  readonly step: CallStep;
  /** An injected fault has made the call take longer. */
  readonly isSlow?: boolean;
}

export function refused(refusal: Refusal): Outcome {
  return { ok: false, text: `Refused: ${refusal.message}`, shows: refusal.shows };
}

export function mistake(message: string): StartedCall {
  return { minutes: MISTAKE_MINUTES, step: refused(refuse(message)) };
}
