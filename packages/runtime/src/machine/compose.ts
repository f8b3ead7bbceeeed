import {
  type Facts,
  headOf,
  type Shown,
  type Time,
  type ToolMessage,
  type UserMessage,
} from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import type { CountTokens } from "./pending-requests.ts";

/** A message that an agent is to get, before it has its time stamp and notices. */
export interface UnsentMessage {
  readonly envelope: Omit<UserMessage, "text"> | Omit<ToolMessage, "text">;
  readonly time: Time;
  readonly body: Shown & Pick<RecordOf<"message">, "fault">;
}

interface MessagePieces extends UnsentMessage {
  readonly stamp: string;
  readonly notices: ReadonlyArray<Shown>;
}

type Composed = Pick<RecordOf<"message">, "message" | "tokens" | "shows" | "whole">;

/** A message as the agent gets it: the time, the body, then any notices. The body is clipped to fit `room` tokens. */
export function compose(
  { envelope, stamp, body, notices }: MessagePieces,
  room: number,
  count: CountTokens,
): Composed {
  const withBody = (shown: Shown): Composed => {
    const pieces = [shown, ...notices];
    const text = stamp + pieces.map((piece) => piece.text).join("\n\n");
    const message = { ...envelope, text };
    const shows = Object.assign({}, ...pieces.map((piece) => piece.shows)) as Facts;
    return { message, tokens: count(message), ...(Object.keys(shows).length > 0 && { shows }) };
  };

  const whole = withBody(body);
  let composed = whole;
  let length = body.text.length;
  while (composed.tokens > room && length > 0) {
    length = Math.floor(length * 0.95 * (room / composed.tokens));
    const marker = `[Clipped to fit your context: ${body.text.length - length} more characters.]`;
    // Nobody can tell which of its facts a clipped text still shows.
    composed = withBody({ text: `${headOf(body.text, length)}\n${marker}`, shows: {} });
  }
  return composed.tokens < whole.tokens ? { ...composed, whole: whole.message.text } : whole;
}
