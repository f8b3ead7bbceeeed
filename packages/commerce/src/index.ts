export * from "./demand.ts";
export * from "./live.ts";
export { addressIn } from "./mail/address.ts";
export { type Sender, sendLetter } from "./mail/letters.ts";
export {
  type HasMailbox,
  MAIL_HOUR,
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
export * from "./names.ts";
export * from "./profile.ts";
export { Act, type CatalogueEntry, isUnmeantOrder, type MailText, sameActs } from "./reader/index.ts";
export * from "./refunds.ts";
export * from "./settings.ts";
export { endStaffDay, type StaffContext, startStaffDay, wagesAccrued } from "./staff/day.ts";
export type { Labour } from "./staff/people.ts";
export * from "./staff/rota.ts";
export { type HasStaff, onDuty, openStaff, staffFacts } from "./staff/staff.ts";
export * from "./staff/tools.ts";
export * from "./status.ts";
export * from "./stock.ts";
export * from "./suppliers/bounds.ts";
export { defineOrderingEmail } from "./suppliers/direct-debit.ts";
export * from "./suppliers/market.ts";
export { type Buying, openPurchasing, orderFacts } from "./suppliers/purchasing.ts";
export { askModelToRead, defineMailReader, type ReaderSource, type Reading } from "./suppliers/reading.ts";
export * from "./suppliers/search.ts";
export { trade } from "./suppliers/trading.ts";
export * from "./wait.ts";
export * from "./weather.ts";
