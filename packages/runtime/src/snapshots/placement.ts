import { MAIN, type RunFolder, readLineTexts } from "@longhaul/journal";

/** Several seats all await their replies at once only now and then, so each rival brings the search this many requests forward. */
const REQUESTS_FOR_EACH_RIVAL = 10;

/**
 * Gives the line from which a replay should look for its chance to take a snapshot: one of the last requests of a main
 * agent before the turn, or before the journal's end. It goes by the lines' text, since a poor guess costs only time.
 */
export async function lineForSnapshot(
  folder: RunFolder,
  seats: number,
  untilTurn: number | undefined,
): Promise<number> {
  const requests: number[] = [];
  const lastTurn = `{"type":"turn","turn":${untilTurn},`;
  try {
    reading: for await (const batch of readLineTexts(folder)) {
      for (const { number, text } of batch) {
        if (text.startsWith(lastTurn)) break reading;
        if (text.startsWith('{"type":"request"') && text.includes(`"agent":"${MAIN}"`)) requests.push(number);
      }
    }
  } catch {
    // The replay reports any damage when it gets there.
  }
  // The very last request may have no reply yet, and a snapshot is taken only just before an input.
  return requests.at(-2 - REQUESTS_FOR_EACH_RIVAL * (seats - 1)) ?? 0;
}
