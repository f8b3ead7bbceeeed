import {
  answerCorrespondents,
  arrearsOf,
  BANK,
  balanceOf,
  costAt,
  counterpartModels,
  defineOrderingEmail,
  defineWebSearch,
  getBalanceAndTransactions,
  joinShown,
  listEmails,
  moneyStatus,
  orderFacts,
  orderStatus,
  productsAt,
  readEmail,
  STORAGE,
  sendPayment,
  staffFacts,
  staffMemberAt,
  staffStatus,
  staffTools,
  supplierAddressed,
  TRADE_IN_VERSION_1,
  termsOf,
  topicReader,
  trade,
  wagesAccrued,
} from "@longhaul/commerce";
import { defineEnvironment, type Environment, type Minor, sum } from "@longhaul/core";
import { briefing } from "./briefing.ts";
import { takingsSince } from "./customers.ts";
import { endDay, morning, startDay, weatherToday } from "./day.ts";
import { MARKET } from "./market.ts";
import { operators } from "./operators/index.ts";
import { probes } from "./probes.ts";
import { ringUp, salvageOf } from "./sales.ts";
import { settings } from "./settings.ts";
import { shopFacts, shopStatus } from "./status.ts";
import { LABOUR } from "./street.ts";
import { shopTools } from "./tools.ts";
import { type Context, createWorld, recordOf, totalOf, type World } from "./world.ts";

/** What winding up would leave. Goods count for less than they cost, so buying never raises it. */
function netWorth({ world }: Context): Minor {
  const paidFor = world.purchasing.open.flatMap(({ payment, lines }) => (payment ? lines : []));
  const goods =
    sum(productsAt(world, STORAGE), (id) => salvageOf(id, costAt(world, STORAGE, id))) +
    sum(paidFor, ({ product, units, unitPrice }) => salvageOf(product, units * unitPrice));
  const owed = arrearsOf(world) + wagesAccrued(world, LABOUR) + sum(world.comebacks, ({ price }) => price);
  return balanceOf(world, BANK) + goods - owed;
}

export const store: Environment = defineEnvironment<World, typeof settings>({
  name: "store",
  version: 2,
  earlierVersions: { 1: TRADE_IN_VERSION_1 },
  description: "An empty shop in San Francisco for a year. The score is what winding it up would leave.",
  settings,
  defaults: {
    settings: { startDate: "2026-04-01", startingCash: 100_000 },
    memory: { name: "window", tokens: 69_000 },
    scaffolds: ["scratchpad", "reminders"],
  },
  tools: [
    defineWebSearch(MARKET),
    listEmails,
    readEmail,
    defineOrderingEmail(MARKET),
    sendPayment,
    getBalanceAndTransactions,
    ...staffTools(LABOUR),
    ...shopTools,
  ],
  waitTool: "wait_for_next_day",
  operators,
  probes,
  sources: [MARKET.reader, topicReader],
  models: counterpartModels,
  create: createWorld,
  briefing,
  startDay,
  morning,
  elapse(context, since) {
    ringUp(context, takingsSince(context, since));
    trade(context, MARKET, termsOf(context.settings), since);
    answerCorrespondents(
      context,
      since,
      (address) => supplierAddressed(context, address) ?? staffMemberAt(context, LABOUR, address),
    );
  },
  endDay,
  facts: ({ world }) => ({
    cash: balanceOf(world, BANK),
    arrears: arrearsOf(world),
    "mail.unread": world.mailbox.unread.length,
    ...shopFacts(world),
    ...orderFacts(world),
    ...staffFacts(world),
  }),
  status: (context) =>
    joinShown(
      moneyStatus(context.world),
      orderStatus(context.world),
      shopStatus(context),
      staffStatus(context),
    ),
  figures(context) {
    const { revenue, sold } = recordOf(context.world, context.day);
    return {
      cash: balanceOf(context.world, BANK),
      netWorth: netWorth(context),
      revenue,
      unitsSold: totalOf(sold),
      weather: weatherToday(context),
    };
  },
  score: netWorth,
});
