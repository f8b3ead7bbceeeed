export * from "./demand.ts";
export {
  type HasMailbox,
  type Mail,
  type Mailbox,
  openMailbox,
  receiveMail,
  sentSince,
} from "./mail/mailbox.ts";
export * from "./mail/tools.ts";
export * from "./money/bills.ts";
export * from "./money/credit.ts";
export * from "./money/credit-tools.ts";
export * from "./money/ledger.ts";
export * from "./money/tools.ts";
export { Act, type CatalogueEntry, isUnmeantOrder, type MailText, sameActs } from "./reader/index.ts";
export * from "./refunds.ts";
export * from "./status.ts";
export * from "./stock.ts";
export * from "./suppliers/bounds.ts";
export * from "./suppliers/market.ts";
export { type Buying, openPurchasing, orderFacts } from "./suppliers/purchasing.ts";
export { askModelToRead, defineMailReader, type Reading } from "./suppliers/reading.ts";
export * from "./suppliers/search.ts";
export * from "./suppliers/trading.ts";
export * from "./weather.ts";
