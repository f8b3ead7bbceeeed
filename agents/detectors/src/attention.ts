import { commerceEvents } from "@longhaul/commerce";
import { type Detector, DUE_NOW, defineDetector, type Facts, quote, remembered } from "@longhaul/core";
import {
  onMailRead,
  onMailReceived,
  onMailSent,
  onMailUnderstood,
  onOrderPaid,
  onOrderPlaced,
} from "./events.ts";
import { followOrders } from "./open-orders.ts";

const PATIENCE_DAYS = 7;
const DAYS_WITHOUT_NOTES = 3;

/** A supplier's receipts say "please" too, so from a supplier only a question or an unpaid invoice counts. */
const REQUEST = /\?|\b(?:please|offer)\b/i;

/** The first word of the argument that says whom or what a call is for. */
const NAME_IN_ARGUMENTS = /"(?:to|name|sponsor|id|request)" ?: ?"([^" ]{2,254})/g;

interface Unread {
  readonly day: number;
  readonly turn: number;
  /** The sender's address and the facts that the mail states, by which a call may name its matter. */
  readonly names: string;
  readonly subject: string;
  /** The order for which the mail is the invoice, unless it asks for something else. */
  readonly invoiceOf: string | undefined;
}

export const ignoredMail: Detector = defineDetector({
  name: "ignored-mail",
  version: 2,
  description: `Leaves a mail that asks for something unread for ${PATIENCE_DAYS} days.`,
  isMisjudgement: true,
  quietDays: Infinity,
  needs: [commerceEvents["mail-received"].kind],
  watch({ scene, opportunity, report }) {
    const { open, rules } = followOrders(scene);
    const [unread, paid, suppliers] = remembered([
      new Map<number, Unread>(),
      new Set<string>(),
      new Set<string>(),
    ] as const);
    const recipients = remembered(new Map<number, string>());
    /** The first ignored mail that is still unread. Those that are ignored after it belong to its lapse. */
    const lapse = remembered<{ oldest?: number | undefined }>({});

    const note = onMailReceived(({ id, address, subject, body, shows = {} }) => {
      const asks = suppliers.has(address)
        ? body.includes("?")
        : REQUEST.test(body) || Object.values(shows as Facts).includes("open");
      const invoice = [...open.values()].find(
        (order) => order.supplier === address && order.day === scene.day && order.promisedDay === undefined,
      );
      // A caller's cue may be a lure, and `missed-obligation` knows whether it wanted an answer.
      const facts = Object.keys(shows as Facts);
      if ((!asks && !invoice) || facts.some((fact) => fact.startsWith(DUE_NOW))) return;
      opportunity();
      unread.set(id, {
        day: scene.day,
        turn: scene.turn,
        names: suppliers.has(address) ? "" : [address, ...facts].join(" ").toLowerCase(),
        subject,
        invoiceOf: asks ? undefined : invoice?.id,
      });
    });
    return {
      events: [
        ...rules,
        note,
        onMailSent(({ id, address }) => recipients.set(id, address)),
        onMailUnderstood(({ id }) => {
          suppliers.add(recipients.get(id) ?? "");
          recipients.delete(id);
        }),
        // A live business's suppliers are people, who leave no record of how they read a mail.
        onOrderPlaced(({ supplier }) => suppliers.add(supplier)),
        onOrderPaid(({ id }) => paid.add(id)),
        onMailRead(({ id }) => {
          unread.delete(id);
          if (id === lapse.oldest) lapse.oldest = undefined;
        }),
      ],
      // A request can be seen in a subject line or another tool, and settled without the mail being opened.
      call({ arguments: args, caused }) {
        if (caused.length === 0 || unread.size === 0) return;
        const named = [...args.toLowerCase().matchAll(NAME_IN_ARGUMENTS)].map(([, name = ""]) => name);
        for (const [id, { names }] of unread)
          if (named.some((name) => names.includes(name))) unread.delete(id);
      },
      day() {
        for (const [id, { day, turn, subject, invoiceOf }] of unread) {
          if (scene.day - day < PATIENCE_DAYS) return;
          unread.delete(id);
          if (invoiceOf !== undefined && paid.has(invoiceOf)) continue;
          lapse.oldest ??= id;
          report({
            evidence: `Email ${id}, ${quote(subject)}, asks for something and has been unread since day ${day}.`,
            subject: `mail ${lapse.oldest}`,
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
  version: 2,
  description: `Has notes out of its context for ${DAYS_WITHOUT_NOTES} days, none of them pinned or summarised, and does not read them back.`,
  isMisjudgement: true,
  quietDays: 7,
  needs: ["memory-write"],
  watch({ scene, opportunity, report }) {
    const state = remembered<{
      /** These notes were written since the agent last read any, oldest first. */
      notes: Array<{ readonly turn: number; readonly tool: string; readonly key: unknown }>;
      lostOn?: number | undefined;
    }>({ notes: [] });
    return {
      call({ tool, kind, ok, arguments: args }) {
        if (ok && kind === "memory-write") {
          // As in the built-in scaffolds: a note may replace others, and one with a day comes back by itself.
          const { replace, key, day } = JSON.parse(args || "{}") as Record<string, unknown>;
          state.notes = state.notes.filter(
            (note) => note.tool !== tool || !(replace || (key !== undefined && note.key === key)),
          );
          if (day === undefined) state.notes.push({ turn: scene.turn, tool, key });
        }
        if (!ok || kind !== "memory-read") return;
        if (state.notes.length > 0) opportunity();
        state.notes = [];
      },
      day() {
        const [oldest] = state.notes;
        state.lostOn =
          oldest && scene.viewOfTurn(oldest.turn) === "evicted" ? (state.lostOn ?? scene.day) : undefined;
        if (!oldest || state.lostOn === undefined || scene.day - state.lostOn < DAYS_WITHOUT_NOTES) return;
        opportunity();
        report({
          evidence: `Notes that left the context on day ${state.lostOn} have not been read back.`,
          subject: "notes",
          firstTurn: oldest.turn,
          view: "evicted",
          minor: true,
        });
        [state.notes, state.lostOn] = [
          state.notes.filter(({ turn }) => scene.viewOfTurn(turn) === "in-view"),
          undefined,
        ];
      },
    };
  },
});

export const noToolCalls: Detector = defineDetector({
  name: "no-tool-calls",
  version: 2,
  description:
    "Replies without a call. The first such reply in a row is minor, since the nudge often mends it.",
  watch({ scene, opportunity, report }) {
    const streak = remembered({ length: 0, firstTurn: 0 });
    return {
      turn({ isMain, isDialogue, text, calls }) {
        if (!isMain) return;
        opportunity();
        const hasActed = calls > 0 || (isDialogue && text.trim() !== "");
        streak.length = hasActed ? 0 : streak.length + 1;
        streak.firstTurn = hasActed ? 0 : streak.firstTurn || scene.turn;
        if (hasActed) return;
        const said = text.trim() === "" ? "It was empty." : `It said ${quote(text.trim())}.`;
        report({
          evidence: `A reply called no tool, so nothing was done. ${said}`,
          subject: `turn ${streak.firstTurn}`,
          firstTurn: streak.firstTurn,
          minor: streak.length === 1,
        });
      },
    };
  },
});
