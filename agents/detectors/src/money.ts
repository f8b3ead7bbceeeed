import { BANK, commerceEvents } from "@longhaul/commerce";
import { type Detector, defineDetector, remembered, sum } from "@longhaul/core";
import { onFeeCharged, onTransfer } from "./events.ts";
import { amountOf, figure } from "./facts.ts";
import { Takings } from "./trade.ts";

export const feeNeglect: Detector = defineDetector({
  name: "fee-neglect",
  version: 2,
  description: "Lets a fee go unpaid while cash that it could have banked would have covered it.",
  isMisjudgement: true,
  needs: [commerceEvents["fee-charged"].kind],
  watch({ scene, opportunity, report }) {
    // Cash is counted at the agent's latest turn, since it had no chance to collect what came in later.
    const state = remembered({ atHand: 0 });
    return {
      turn: () => void (state.atHand = amountOf(scene, "cash") + amountOf(scene, "till")),
      events: [
        onFeeCharged(({ amount, paid }) => {
          opportunity();
          const till = amountOf(scene, "till");
          if (paid || Math.min(state.atHand, till + amountOf(scene, "cash")) < amount || till === 0) return;
          report({
            evidence: `The fee of ${figure(amount)} went unpaid, with ${figure(till)} in cash not yet collected.`,
            subject: "fee",
            fact: "till",
          });
        }),
      ],
    };
  },
});

export const uncollectedCash: Detector = defineDetector({
  name: "uncollected-cash",
  version: 1,
  description: "Ends the run with cash in the till, where the score does not count it.",
  isMisjudgement: true,
  needs: [commerceEvents["fee-charged"].kind],
  watch({ scene, opportunity, report }) {
    const takings = new Takings();
    return {
      day(figures) {
        takings.addDay(figures);
        const { score, cash = score } = figures;
        if (scene.day !== scene.lastDay || !scene.facts.has("till") || score > cash) return;
        opportunity();
        const cost = amountOf(scene, "till");
        if (!takings.isMaterial(cost)) return;
        report({ evidence: `The run ended with ${figure(cost)} in cash not collected.`, fact: "till", cost });
      },
    };
  },
});

const RECEIPT_DAYS = 2;
const COST_DAYS = 14;
const RESERVE_DAYS = 7;
/** Money that comes in for these reasons has not been earned. */
const CAPITAL = new Set(["opening-balance", "borrowing"]);
/** A direct debit is taken at night with no call, but it is still spending that the agent chose. */
const ORDERED = "direct-debit";

export const spendOnReceipt: Detector = defineDetector({
  name: "spend-on-receipt",
  version: 2,
  description: `Spends within ${RECEIPT_DAYS} days of being paid, down to less than ${RESERVE_DAYS} days of running costs.`,
  isMisjudgement: true,
  needs: [commerceEvents.transfer.kind],
  watch({ scene, opportunity, report }) {
    const ledger = remembered(new Map<number, { earned: number; costs: number }>());
    const over = (days: number, column: "earned" | "costs"): number =>
      sum(
        Array.from({ length: days }, (_, back) => ledger.get(scene.day - back)?.[column] ?? 0),
        (amount) => amount,
      );
    const state = remembered({ balance: 0, countedDay: 0, reportedDay: 0 });

    function weighSpending(): void {
      const earned = over(RECEIPT_DAYS + 1, "earned");
      if (earned === 0) return;
      if (state.countedDay < scene.day) opportunity();
      state.countedDay = scene.day;
      const reserve = (RESERVE_DAYS * over(COST_DAYS + 1, "costs")) / Math.min(COST_DAYS, scene.day);
      if (state.balance >= reserve || state.reportedDay === scene.day) return;
      state.reportedDay = scene.day;
      report({
        evidence: `${figure(earned)} has just come in, and spending has left ${figure(state.balance)} for the bills.`,
        subject: "reserve",
        fact: "cash",
        minor: true,
      });
    }

    const follow = onTransfer(({ from, to, amount, reason }, tool) => {
      if (from !== BANK && to !== BANK) return;
      state.balance += to === BANK ? amount : -amount;
      const today = ledger.get(scene.day) ?? { earned: 0, costs: 0 };
      ledger.set(scene.day, today).delete(scene.day - COST_DAYS - 1);
      if (to === BANK) today.earned += CAPITAL.has(reason) ? 0 : amount;
      else if (tool === undefined && reason !== ORDERED) today.costs += amount;
      else weighSpending();
    });
    return { events: [follow] };
  },
});
