/* An agent acts either in a business or in an imported transcript, which has no world. The machine tells them apart only here. */
import { dayOf, formatClock, type Time, type ToolCall, type ToolSpec } from "@longhaul/core";
import type { Recording } from "../overlay.ts";
import { MALFORMED_CALL, type Role } from "./role.ts";
import type { RunParts } from "./run-parts.ts";
import type { Seat } from "./seat.ts";
import type { CallStep } from "./tool-result.ts";

/** The role of the last message in an agent's history. Undefined before its first. */
type LastSpeaker = () => "user" | "assistant" | "tool" | undefined;

/** All that differs for an agent between acting in a business and acting in an imported transcript. */
export interface Surroundings {
  mainRole(lastSpeaker: LastSpeaker): Role;
  /** The line with which each message opens. */
  timeStamp(time: Time): string;
  /** When an agent can next act, after it has been busy for some minutes. */
  clockAfter(start: Time, minutes: number): Time;
  /** Whether this is a call of the environment's wait tool, such as `wait_for_next_day`. */
  isWaitTool(call: ToolCall): boolean;
  /** The main agent's tools that Longhaul only has a record of, and cannot run. */
  recordedTools(): ReadonlyArray<ToolSpec>;
  /** Answers a call of a tool that the agent does not carry. Undefined where such a call is a mistake. */
  answerFromRecord(call: ToolCall): CallStep | undefined;
  /** Whether the replies so far were imported. They lack their provider's signatures, so no model can take them as its own. */
  hasImportedReplies(): boolean;
}

export const TRANSCRIPT_ENDED = "transcript-ended";
const OPENING = "Your work starts now. Use your tools.";
// The wording is that of Vending-Bench, so that results can be compared.
const NUDGE = "Continue on your mission by using your tools.";
const CUT_OFF = "Your reply was cut off at the output limit.";

/** A main agent has no parent to report to, and no allowance of turns. */
const MAIN_ROLE = { isMain: true, isDone: false, claimTurn: () => true, noteCall() {}, fail() {} } as const;

export function surroundingsOf(run: RunParts, seat: Seat): Surroundings {
  const { recording } = run.setup.environment;
  return recording ? transcript(run, seat, recording) : business(run);
}

function business(run: RunParts): Surroundings {
  return {
    mainRole: (lastSpeaker) => ({
      ...MAIN_ROLE,
      messagesBeforeTurn: () => (lastSpeaker() === undefined ? [OPENING] : []),
      endPlayIfOver: () => false,
      answerToProse({ finishReason }) {
        if (finishReason === "malformed-call") return MALFORMED_CALL;
        const nudge = run.setup.config.prompt?.nudge ?? NUDGE;
        return finishReason === "length" ? `${CUT_OFF} ${nudge}` : nudge;
      },
    }),
    timeStamp: (time) => `[Day ${dayOf(time)}, ${formatClock(time)}]\n`,
    clockAfter: (start, minutes) => run.world.awakeFrom(start + minutes),
    isWaitTool: ({ tool }) => tool === run.setup.environment.waitTool,
    recordedTools: () => [],
    answerFromRecord: () => undefined,
    hasImportedReplies: () => false,
  };
}

function transcript({ meter }: RunParts, { context }: Seat, recording: Recording): Surroundings {
  return {
    mainRole: (lastSpeaker) => ({
      ...MAIN_ROLE,
      messagesBeforeTurn: () => recording.hear(context, meter.turns, lastSpeaker() === "assistant"),
      endPlayIfOver() {
        const isOver = recording.isOver(context, meter.turns, lastSpeaker() === "assistant");
        if (isOver) context.end(TRANSCRIPT_ENDED);
        return isOver;
      },
      answerToProse: () => undefined,
    }),
    timeStamp: () => "",
    clockAfter: (start) => start,
    isWaitTool: () => false,
    recordedTools: () => recording.tools(context),
    answerFromRecord: (call) => recording.answer(context, call),
    hasImportedReplies: () => !recording.isFork(context),
  };
}
