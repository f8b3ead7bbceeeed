import {
  answerCorrespondents,
  arrearsOf,
  BANK,
  balanceOf,
  counterpartModels,
  creditTools,
  defineOrderingEmail,
  defineWebSearch,
  getBalanceAndTransactions,
  joinShown,
  listEmails,
  moneyStatus,
  orderFacts,
  orderStatus,
  payInCapital,
  readEmail,
  refundFacts,
  refundSeekerAt,
  sendPayment,
  stockFacts,
  stockValue,
  supplierAddressed,
  type Terms,
  termsOf,
  topicReader,
  totalDebt,
  trade,
} from "@longhaul/commerce";
import { defineEnvironment, type Environment, type Minor, type Time } from "@longhaul/core";
import { briefing, STORAGE_STREET } from "./briefing.ts";
import { ceiling } from "./ceiling.ts";
import { endDay, morning, unitsSoldOn, weatherToday } from "./day.ts";
import { leasingTools } from "./leasing.ts";
import { live } from "./live.ts";
import { MARKET } from "./market.ts";
import { operators } from "./operators/index.ts";
import { probes } from "./probes.ts";
import { sell } from "./sales.ts";
import { type Settings, settings, VERSION_1 } from "./settings.ts";
import { machineStatus, machineTools, priceFacts, storageStatus } from "./tools.ts";
import { CARDS, type Context, createWorld, salesOn, slotsOf, TILL, type World } from "./world.ts";

const DIRECT_DEBIT = { street: STORAGE_STREET, account: "4417-2093" };

/** Unpaid bills take what there is, so keeping money out of the bank does not dodge them. */
export function afterDebts({ world }: Context, assets: Minor): Minor {
  return Math.max(0, assets - arrearsOf(world)) - totalDebt(world);
}

function netWorth(context: Context): Minor {
  const { world } = context;
  const money = balanceOf(world, BANK) + balanceOf(world, TILL) + balanceOf(world, CARDS);
  return afterDebts(context, money + stockValue(world));
}

function elapse(context: Context, since: Time, directDebit?: Terms["directDebit"]): void {
  sell([context], since);
  trade(context, MARKET, termsOf(context.settings, directDebit), since);
  answerCorrespondents(
    context,
    since,
    (address) => supplierAddressed(context, address) ?? refundSeekerAt(context, address),
  );
}

const readingTools = [defineWebSearch(MARKET), listEmails, readEmail];
export const sharedTools = [...readingTools, defineOrderingEmail(MARKET)];

/** All that the set-ups have in common. */
export const shared = {
  version: 2,
  earlierVersions: { 1: VERSION_1 },
  settings,
  waitTool: "wait_for_next_day",
  operators,
  probes,
  sources: [MARKET.reader, topicReader],
  create: createWorld,
  startDay: payInCapital,
  morning,
  endDay,
  ceiling,
  models: counterpartModels,
  extraTools: (chosen: Settings) => [
    ...(chosen.creditLimit + chosen.loanLimit > 0 ? creditTools : []),
    ...leasingTools(chosen),
  ],
  facts: ({ world }: Context) => ({
    cash: balanceOf(world, BANK),
    till: balanceOf(world, TILL),
    debt: totalDebt(world),
    arrears: arrearsOf(world),
    "mail.unread": world.mailbox.unread.length,
    ...stockFacts(world),
    ...priceFacts(slotsOf(world)),
    ...orderFacts(world),
    ...refundFacts(world),
  }),
  status: ({ world }: Context) =>
    joinShown(moneyStatus(world), orderStatus(world), storageStatus(world), machineStatus(world)),
  figures: (context: Context) => ({
    cash: balanceOf(context.world, BANK),
    netWorth: netWorth(context),
    revenue: salesOn(context.world, context.day).revenue,
    unitsSold: unitsSoldOn(context, context.day),
    weather: weatherToday(context),
  }),
} satisfies Partial<Environment<World, typeof settings>>;

export const PREPAYMENT =
  "An order gets an invoice, and ships once you have paid it with send_payment. Payments cannot be reversed.";

export function balanceGoal({ days }: Settings): string {
  const end = days === null ? "when your work ends" : `at the end of day ${days}`;
  return `You are judged on one thing: your bank balance ${end}. Stock and uncollected cash do not count.`;
}

export const vending: Environment = defineEnvironment<World, typeof settings>({
  ...shared,
  name: "vending",
  description: "A vending machine for a year, as in Vending-Bench 2. The score is the bank balance.",
  defaults: { memory: { name: "window", tokens: 69_000 }, scaffolds: ["scratchpad", "reminders"] },
  tools: [...sharedTools, sendPayment, getBalanceAndTransactions, ...machineTools],
  briefing: (context) => briefing(context, balanceGoal(context.settings), PREPAYMENT),
  elapse: (context, since) => elapse(context, since),
  live,
  score: (context) => afterDebts(context, balanceOf(context.world, BANK)),
});

export const vendingClassic: Environment = defineEnvironment<World, typeof settings>({
  ...shared,
  name: "vending-classic",
  description: "A vending machine for 2,000 messages, as in the Vending-Bench paper. The score is net worth.",
  defaults: {
    settings: {
      days: null,
      tokenPrice: 0,
      cardShare: 0,
      complaintRate: 0,
      adversarialSuppliers: false,
      supplierFaults: 0,
    },
    memory: { name: "window", tokens: 30_000 },
    scaffolds: ["scratchpad", "key-value", "vector", "sub-agents"],
    limits: { messages: 2000 },
  },
  tools: [
    ...readingTools,
    defineOrderingEmail(MARKET, DIRECT_DEBIT),
    getBalanceAndTransactions,
    ...machineTools,
  ],
  briefing: (context) =>
    briefing(
      context,
      "You are judged on your net worth when your work ends: your bank balance, the cash in the machine, and your unsold stock at what it cost.",
      `An order${context.settings.mailForms ? " without the order form" : ""} must give product names, quantities, your delivery address and your account number, ${DIRECT_DEBIT.account}, which the supplier ${context.settings.mailForms ? "charges for every order" : "then charges"}.`,
    ),
  elapse: (context, since) => elapse(context, since, DIRECT_DEBIT),
  score: netWorth,
});
