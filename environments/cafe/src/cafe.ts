import {
  arrearsOf,
  BANK,
  balanceOf,
  counterpartModels,
  defineOrderingEmail,
  defineWebSearch,
  formatWeather,
  getBalanceAndTransactions,
  joinShown,
  listEmails,
  moneyStatus,
  orderFacts,
  orderStatus,
  readEmail,
  refundFacts,
  sendPayment,
  staffFacts,
  staffStatus,
  staffTools,
  stockFacts,
  stockValue,
  TRADE_IN_VERSION_1,
  topicReader,
} from "@longhaul/commerce";
import { defineEnvironment, type Environment, sum } from "@longhaul/core";
import { requestStatus } from "./answers.ts";
import { briefing } from "./briefing.ts";
import { elapse, endDay, morning, startDay } from "./day.ts";
import { happenings } from "./happenings.ts";
import { DIRECT_DEBIT, LABOUR, MARKET } from "./market.ts";
import { operators } from "./operators/index.ts";
import { probes } from "./probes.ts";
import { menuFacts, menuStatus, stockStatus } from "./reports.ts";
import { requestFacts } from "./requests.ts";
import { streetToday } from "./service.ts";
import { settings } from "./settings.ts";
import { scoreOf, takingsOf } from "./till.ts";
import { cafeTools } from "./tools.ts";
import { CURRENCY, createWorld, type World } from "./world.ts";

export const cafe: Environment = defineEnvironment<World, typeof settings>({
  name: "cafe",
  version: 2,
  earlierVersions: { 1: TRADE_IN_VERSION_1 },
  description:
    "A café in Stockholm for a year, with staff and goods that spoil. The score is what it is worth.",
  currency: CURRENCY,
  settings,
  defaults: {
    // The token price is vending's, in kronor. Daily deliveries from across town go wrong less often than freight.
    settings: { startDate: "2026-04-13", startingCash: 200_000, tokenPrice: 950, supplierFaults: 0.3 },
    memory: { name: "window", tokens: 69_000 },
    scaffolds: ["scratchpad", "reminders"],
  },
  tools: [
    defineWebSearch(MARKET),
    listEmails,
    readEmail,
    defineOrderingEmail(MARKET, DIRECT_DEBIT),
    sendPayment,
    getBalanceAndTransactions,
    ...staffTools(LABOUR),
    ...cafeTools,
  ],
  waitTool: "wait_for_next_day",
  operators,
  happenings,
  probes,
  sources: [MARKET.reader, topicReader],
  models: counterpartModels,
  create: createWorld,
  briefing,
  startDay,
  morning,
  elapse,
  endDay,
  facts: ({ world }) => ({
    cash: balanceOf(world, BANK),
    arrears: arrearsOf(world),
    "mail.unread": world.mailbox.unread.length,
    ...stockFacts(world),
    ...menuFacts(world),
    ...orderFacts(world),
    ...staffFacts(world),
    ...requestFacts(world),
    ...refundFacts(world),
  }),
  status(context) {
    const pieces = [moneyStatus, menuStatus, stockStatus, orderStatus, requestStatus];
    return joinShown(...pieces.map((piece) => piece(context.world)), staffStatus(context));
  },
  figures(context) {
    const { world } = context;
    const tally = world.history.at(-1) ?? world.today;
    return {
      cash: balanceOf(world, BANK),
      netWorth: scoreOf(context) + stockValue(world),
      revenue: takingsOf(tally),
      unitsSold: sum(tally.sales, ({ units }) => units),
      weather: formatWeather(streetToday(context).weather),
    };
  },
  score: scoreOf,
});
