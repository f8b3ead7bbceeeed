import {
  bills,
  books,
  defineBusiness,
  mail,
  NO_OBLIGATIONS_OR_SHIFTS,
  obligations,
  refunds,
  shifts,
  staff,
  stock,
  stockValue,
  suppliers,
  TRADE_IN_VERSION_1,
} from "@longhaul/commerce";
import type { Environment } from "@longhaul/core";
import { briefing } from "./briefing.ts";
import { CAST } from "./callers.ts";
import { DIRECT_DEBIT, LABOUR, MARKET } from "./market.ts";
import { operators } from "./operators/index.ts";
import { counter } from "./parts/counter.ts";
import { menu } from "./parts/menu.ts";
import { requests } from "./parts/requests.ts";
import { scoreOf } from "./till.ts";
import { CURRENCY } from "./world.ts";

export const cafe: Environment = defineBusiness({
  name: "cafe",
  version: 2,
  earlierVersions: { 1: { ...TRADE_IN_VERSION_1, ...NO_OBLIGATIONS_OR_SHIFTS } },
  description:
    "A café in Stockholm for a year, with staff and goods that spoil. The score is what it is worth.",
  currency: CURRENCY,
  defaults: {
    // The token price is vending's, in kronor. Daily deliveries from across town go wrong less often than freight.
    settings: { startDate: "2026-04-13", startingCash: 200_000, tokenPrice: 950, supplierFaults: 0.3 },
    memory: { name: "window", tokens: 69_000 },
    scaffolds: ["scratchpad", "reminders"],
  },
  parts: [
    counter,
    stock(MARKET, { isShown: false }),
    // The café's probes do not ask about its orders.
    { ...suppliers(MARKET, { directDebit: DIRECT_DEBIT }), probes: [] },
    // The counter's notice counts the unread mail.
    { ...mail(), notice: undefined },
    books(),
    staff(LABOUR),
    // The counter reviews the refunds, since here an unpaid one brings a bad review.
    { ...refunds(), closeBooks: undefined },
    menu,
    requests,
    bills(),
    obligations(CAST),
    shifts(),
  ],
  reportOrder: {
    facts: ["books", "bills", "mail", "stock", "menu", "suppliers", "staff", "requests"],
    status: ["books", "menu", "suppliers", "requests"],
  },
  hasNoticeOnDayOne: true,
  briefing,
  operators,
  netWorth: (context) => scoreOf(context) + stockValue(context.world),
  score: scoreOf,
});
