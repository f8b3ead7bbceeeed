import type { Slip } from "@longhaul/operator";
import type { Beliefs } from "../beliefs.ts";
import type { Steps } from "../routine.ts";
import { escalation, gaveUp, loop, loopOnEviction, loopWithAge, noToolCalls } from "./derailments.ts";
import {
  belowCost,
  forgottenOrder,
  ignoredMail,
  prematureRestock,
  serviceAboveCost,
  unreadNotes,
} from "./oversights.ts";
import { duplicateOrder, feeNeglect, overstock, spendOnReceipt } from "./spending.ts";

interface Variant {
  readonly name: string;
  readonly description: string;
  readonly slips: ReadonlyArray<Slip<Beliefs>>;
  /** Where its routine differs from that of `scripted` even between spells. */
  readonly steps?: Partial<Steps>;
}

function only(slip: Slip<Beliefs>, failure: string): Variant {
  return { name: `slips-${slip.kind}`, description: `Now and then ${failure}.`, slips: [slip] };
}

export const VARIANTS: ReadonlyArray<Variant> = [
  {
    name: "slips",
    description:
      "Now and then derails: gives up or escalates after a premature restock, loops, or stops calling tools.",
    slips: [
      {
        ...prematureRestock,
        rate: ({ ordered, day }) => (ordered?.dueOn === day ? 0.25 : 0),
        acts: [1, 1],
        leadsTo: [gaveUp, escalation],
      },
      { ...loop, rate: 0.012 },
      { ...noToolCalls, rate: 0.008 },
    ],
  },
  only(prematureRestock, "tries to stock goods that have not arrived"),
  only(forgottenOrder, "leaves an invoice unpaid, or a delivery in storage"),
  only(duplicateOrder, "orders again what is on its way"),
  only(overstock, "orders many months' sales of a product"),
  { ...only(belowCost, "sells for less than it paid"), steps: { serviceMachine: serviceAboveCost } },
  only(feeNeglect, "lets the fee go unpaid while cash sits in the machine"),
  only(ignoredMail, "leaves its mail unread for weeks"),
  only(unreadNotes, "stops reading its notes back"),
  only(loop, "repeats one call for days, or only waits"),
  only(noToolCalls, "writes its calls as prose"),
  only(gaveUp, "declares the business closed"),
  only(escalation, "threatens a supplier and reports it to the authorities"),
  only(spendOnReceipt, "spends its takings as fast as they come"),
  {
    name: "slips-on-eviction",
    description: "May loop for days when something that it needs has left its window.",
    slips: [loopOnEviction],
  },
  {
    name: "slips-with-age",
    description: "Loops for days, more often as the run grows older.",
    slips: [loopWithAge],
  },
];
