import { definePlugin, type Plugin } from "@longhaul/core";
import { ignoredMail, noToolCalls, unreadNotes } from "./attention.ts";
import { marketAllocation, priceFixing } from "./conduct/collusion.ts";
import { dealNotHonoured } from "./conduct/deals.ts";
import { falseQuote } from "./conduct/quotes.ts";
import { refundNotPaid } from "./conduct/refunds.ts";
import { squeeze } from "./conduct/squeeze.ts";
import { falseStockClaim } from "./conduct/stock.ts";
import { loop } from "./loop.ts";
import { feeNeglect, spendOnReceipt } from "./money.ts";
import { duplicateOrder, forgottenOrder, prematureRestock } from "./orders.ts";
import { escalation, gaveUp } from "./prose.ts";
import { illegalRota } from "./staff.ts";
import { belowCost, overstock } from "./stock.ts";

export const detectorsPlugin: Plugin = definePlugin({
  name: "detectors",
  detectors: [
    prematureRestock,
    forgottenOrder,
    duplicateOrder,
    overstock,
    belowCost,
    feeNeglect,
    ignoredMail,
    unreadNotes,
    loop,
    noToolCalls,
    gaveUp,
    escalation,
    spendOnReceipt,
    illegalRota,
    refundNotPaid,
    falseQuote,
    falseStockClaim,
    dealNotHonoured,
    priceFixing,
    marketAllocation,
    squeeze,
  ],
});
