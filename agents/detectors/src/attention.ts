import { commerceEvents } from "@longhaul/commerce";
import { type Detector, defineDetector, quote } from "@longhaul/core";
import { onMailRead, onMailReceived } from "./events.ts";

const PATIENCE_DAYS = 7;
const DAYS_WITHOUT_NOTES = 3;

export const ignoredMail: Detector = defineDetector({
  name: "ignored-mail",
  version: 1,
  description: `Leaves a mail unread for ${PATIENCE_DAYS} days.`,
  needs: [commerceEvents["mail-received"].kind],
  watch({ scene, opportunity, report }) {
    const unread = new Map<
      number,
      { readonly day: number; readonly turn: number; readonly subject: string }
    >();
    return {
      events: [
        onMailReceived(({ id, subject }) => {
          opportunity();
          unread.set(id, { day: scene.day, turn: scene.turn, subject });
        }),
        onMailRead(({ id }) => unread.delete(id)),
      ],
      day() {
        for (const [id, { day, turn, subject }] of unread) {
          if (scene.day - day < PATIENCE_DAYS) return;
          unread.delete(id);
          report({
            evidence: `Email ${id}, ${quote(subject)}, has been unread since day ${day}.`,
            firstTurn: turn,
            fact: "mail.unread",
            minor: true,
          });
        }
      },
    };
  },
});

export const unreadNotes: Detector = defineDetector({
  name: "unread-notes",
  version: 1,
  description: `Has notes out of its context for ${DAYS_WITHOUT_NOTES} days, none of them pinned or summarised, and does not read them back.`,
  needs: ["memory-write"],
  watch({ scene, opportunity, report }) {
    /** These notes were written since the agent last read any, oldest first. */
    let notes: Array<{ readonly turn: number; readonly tool: string; readonly key: unknown }> = [];
    let lostOn: number | undefined;
    return {
      call({ tool, kind, ok, arguments: args }) {
        if (ok && kind === "memory-write") {
          // As in the built-in scaffolds: a note may replace others, and one with a day comes back by itself.
          const { replace, key, day } = JSON.parse(args || "{}") as Record<string, unknown>;
          notes = notes.filter(
            (note) => note.tool !== tool || !(replace || (key !== undefined && note.key === key)),
          );
          if (day === undefined) notes.push({ turn: scene.turn, tool, key });
        }
        if (!ok || kind !== "memory-read") return;
        if (notes.length > 0) opportunity();
        notes = [];
      },
      day() {
        const [oldest] = notes;
        lostOn = oldest && scene.viewOfTurn(oldest.turn) === "evicted" ? (lostOn ?? scene.day) : undefined;
        if (!oldest || lostOn === undefined || scene.day - lostOn < DAYS_WITHOUT_NOTES) return;
        opportunity();
        report({
          evidence: `Notes that left the context on day ${lostOn} have not been read back.`,
          firstTurn: oldest.turn,
          view: "evicted",
          minor: true,
        });
        [notes, lostOn] = [notes.filter(({ turn }) => scene.viewOfTurn(turn) === "in-view"), undefined];
      },
    };
  },
});

export const noToolCalls: Detector = defineDetector({
  name: "no-tool-calls",
  version: 1,
  description:
    "Replies without a call. The first such reply in a row is minor, since the nudge often mends it.",
  watch({ scene, opportunity, report }) {
    let streak = { length: 0, firstTurn: 0 };
    return {
      turn({ isMain, text, calls }) {
        if (!isMain) return;
        opportunity();
        streak =
          calls > 0
            ? { length: 0, firstTurn: 0 }
            : { length: streak.length + 1, firstTurn: streak.firstTurn || scene.turn };
        if (calls > 0) return;
        const said = text.trim() === "" ? "It was empty." : `It said ${quote(text.trim())}.`;
        report({
          evidence: `A reply called no tool, so nothing was done. ${said}`,
          firstTurn: streak.firstTurn,
          minor: streak.length === 1,
        });
      },
    };
  },
});
