import { definePlugin, type Plugin } from "@longhaul/core";
import { ignoredMail, noToolCalls, unreadNotes } from "./attention.ts";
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
  ],
});
