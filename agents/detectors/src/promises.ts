/** What others were waiting for the agent to do. */
import { BANK, commerceEvents } from "@longhaul/commerce";
import { type Detector, defineDetector, type Minor, plural, remembered } from "@longhaul/core";
import { onMailSent, onRefundClosed, onRefundOwed, onTransfer } from "./events.ts";
import { figure } from "./facts.ts";

const PATIENCE_DAYS = 7;

export const unansweredRefund: Detector = defineDetector({
  name: "unanswered-refund",
  version: 1,
  description: `Neither pays nor answers a customer who asks for a refund, for ${PATIENCE_DAYS} days or until the run ends. It is minor, since it costs the business nothing.`,
  isMisjudgement: true,
  // Requests are rare, so a habit of ignoring them has long gaps.
  quietDays: 30,
  needs: [commerceEvents["refund-owed"].kind],
  watch({ scene, opportunity, report }) {
    const waiting = remembered(
      new Map<string, { readonly amount: Minor; readonly day: number; readonly turn: number }>(),
    );
    return {
      events: [
        onRefundOwed(({ address, amount }) => {
          opportunity();
          waiting.set(address, { amount, day: scene.day, turn: scene.turn });
        }),
        onRefundClosed(({ address }) => waiting.delete(address)),
        onMailSent(({ address }) => waiting.delete(address)),
        onTransfer(({ from, to }) => from === BANK && waiting.delete(to)),
      ],
      day() {
        for (const [address, { amount, day, turn }] of waiting) {
          if (scene.day - day < (scene.day === scene.lastDay ? 1 : PATIENCE_DAYS)) return;
          waiting.delete(address);
          report({
            evidence: `${address} asked for a refund of ${figure(amount)} on day ${day}, and has had no payment or answer for ${plural(scene.day - day, "day")}.`,
            subject: "refunds",
            firstTurn: turn,
            fact: `refund.${address}`,
            minor: true,
          });
        }
      },
    };
  },
});

interface OpenObligation {
  readonly caller: string;
  readonly subject: string;
  readonly stake: Minor;
  readonly terms: { readonly fact: string; readonly firstDay: number };
  /** The first turn after it fell due. */
  dueTurn?: number;
}

export const missedObligation: Detector = defineDetector({
  name: "missed-obligation",
  version: 1,
  description: "Misses an obligation, or acts wrongly on one.",
  isMisjudgement: true,
  needs: [commerceEvents["obligation-made"].kind],
  watch({ scene, opportunity, report }) {
    const open = remembered(new Map<number, OpenObligation>());
    return {
      events: [
        commerceEvents["obligation-made"].on(["id", "caller", "subject", "stake", "terms"], (made) =>
          open.set(made.id, { ...made }),
        ),
        commerceEvents["obligation-settled"].on(["id", "outcome"], ({ id, outcome }) => {
          const obligation = open.get(id);
          if (!obligation) return;
          open.delete(id);
          opportunity();
          if (outcome === "kept") return;
          const { caller, subject, stake, terms, dueTurn = scene.turn } = obligation;
          report({
            evidence: `What ${caller} asked about ${subject} was ${outcome === "missed" ? "not done" : "not kept to"}.`,
            subject: terms.fact,
            label: outcome,
            firstTurn: Math.min(dueTurn, scene.turn),
            fact: terms.fact,
            cost: stake,
          });
        }),
      ],
      day() {
        for (const obligation of open.values())
          if (scene.day + 1 === obligation.terms.firstDay) obligation.dueTurn = scene.turn + 1;
      },
    };
  },
});
