export * from "./business/index.ts";
export * from "./demand.ts";
export { commerceEvents } from "./events.ts";
export * from "./live.ts";
export { addressIn, personalAddress } from "./mail/address.ts";
export { ANSWERED_ELSEWHERE, bounce, type Correspondent } from "./mail/correspondents.ts";
export { askForOpening, replySubject, type Sender, sendLetter } from "./mail/letters.ts";
export {
  type HasMailbox,
  MAIL_HOUR,
  type Mail,
  openMailbox,
  receiveMail,
  sentSince,
  textOfMail,
} from "./mail/mailbox.ts";
export { listEmails, readEmail, sendEmail } from "./mail/tools.ts";
export { vary } from "./mail/wording.ts";
export * from "./money/bills.ts";
export * from "./money/credit.ts";
export * from "./money/credit-tools.ts";
export * from "./money/ledger.ts";
export * from "./money/tools.ts";
export type { Caller, Cast } from "./obligations/cast.ts";
export type { ObligationSettings } from "./obligations/settings.ts";
export { type HasObligations, mostRewards } from "./obligations/state.ts";
export { entriesCalled, ProductNames } from "./product-names/index.ts";
export * from "./profile.ts";
export { Act, isRightDraft, isUnmeantOrder, type MailText, type Reading, sameActs } from "./reader/index.ts";
export * from "./refunds.ts";
export * from "./settings.ts";
export * from "./shifts/demand.ts";
export { type HasShifts, type ShiftKind, type ShiftSettings, shiftOn } from "./shifts/state.ts";
export { shareDelivered } from "./shifts/suppliers.ts";
export { wagesAccrued } from "./staff/day.ts";
export type { Labour } from "./staff/people.ts";
export * from "./staff/rota.ts";
export { type HasStaff, onDuty } from "./staff/staff.ts";
export * from "./staff/tools.ts";
export * from "./status.ts";
export * from "./stock.ts";
export * from "./suppliers/bounds.ts";
export { defineMarket } from "./suppliers/define-market.ts";
export * from "./suppliers/market.ts";
export { type Buying } from "./suppliers/purchasing.ts";
export { askModelToRead, defineMailReader } from "./suppliers/reading.ts";
export * from "./suppliers/search.ts";
export * from "./wait.ts";
export * from "./weather.ts";
