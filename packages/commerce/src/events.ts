/**
 * The catalogue of commerce's events. Each kind and its fields are declared here and nowhere else: the parts
 * of a business say what an event does to the world, and tables, detectors and the viewer read it.
 *
 * Stored journals hold these kinds and fields, so none can be renamed, and a new field must be optional.
 * Money is in minor units, and a product is given by its id.
 */
import { declareEvents, Facts } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { Forms } from "./mail/forms.ts";
import { readingFields } from "./reader/acts.ts";
import { Span, Week } from "./staff/rota.ts";

const { String: Text, Natural, Int, Finite, Boolean: Flag, optionalKey: optional } = Schema;

/** The `reason` of a transfer that pays for the agent's output tokens. */
export const TOKEN_BILL = "token-bill";

const moneyEvents = {
  /** Money moves from one account to another. */
  transfer: { from: Text, to: Text, amount: Natural, reason: Text, memo: optional(Text) },
  "fee-charged": { amount: Natural, paid: Flag },
  "tokens-billed": { amount: Natural, tokensSoFar: Natural },
  billed: { reason: Text, to: Text, amount: Natural },
  "bill-paid": { reason: Text, amount: Natural },
  /** `days` counts the days in a row on which a bill has stayed unpaid. */
  "arrears-counted": { days: Natural },
  "debt-opened": { id: Text, instalment: Natural },
  "debt-cleared": { id: Text },
  "instalment-due": { id: Text, amount: Natural, paid: Flag },
  /** The customer at `address` has asked for money back. */
  "refund-owed": { address: Text, amount: Natural },
  "refund-closed": { address: Text, paid: Flag },
};

/** `address` is that of the other party, whoever wrote the mail. */
const mail = { id: Natural, address: Text, subject: Text, body: Text };

const mailEvents = {
  /** `attachment` says in words what `forms` holds. */
  "mail-sent": { ...mail, forms: optional(Forms), attachment: optional(Text) },
  /** `shows` holds the facts that the mail states. */
  "mail-received": { ...mail, shows: optional(Facts) },
  "mail-read": { id: Natural },
  /** A supplier has read the agent's mail, and this is what it took the mail to ask. */
  "mail-understood": { id: Natural, ...readingFields },
  /** Somebody other than a supplier has read the agent's mail, and found these topics in it. */
  "mail-answered": { id: Natural, topics: Schema.Array(Text) },
  /** A model wrote the opening of a letter, and it could not be used. */
  "cover-note-rejected": { sender: Text, fault: Text },
};

const goods = { product: Text, units: Natural };

/** `from` and `to` are places, such as storage, a slot or a counter. */
const stockEvents = {
  /** The goods spoil at the end of `lastDay`. `sender` is the rival that sent them, if one did. */
  "goods-arrived": {
    to: Text,
    ...goods,
    unitCost: Natural,
    lastDay: optional(Natural),
    sender: optional(Text),
  },
  "goods-moved": { from: Text, to: Text, ...goods },
  /** The goods were used up, as ingredients are. */
  "goods-used": { from: Text, ...goods },
  /** The goods go to another business, whose journal shows them as `goods-arrived` with a `sender`. */
  "goods-sent": { from: Text, ...goods, recipient: Text, unitCost: Natural },
  /** `reason` is a word such as `spoiled` or `stolen`, and `cost` is what the goods had cost in all. */
  "goods-lost": { from: Text, ...goods, reason: Text, cost: Natural },
};

/** Each business says for itself what these do to its world, since each keeps its own sales figures. */
const salesEvents = {
  sold: { from: Text, ...goods, unitPrice: Natural },
  /** A slot of a machine is given over to a product, or emptied. */
  "slot-assigned": { slot: Text, product: Schema.NullOr(Text) },
  "price-set": { slot: Text, price: Natural },
};

const Line = Schema.Struct({ ...goods, unitPrice: Natural });
/** One product on an order, an offer or a delivery. */
export type Line = typeof Line.Type;

const lines = Schema.Array(Line);
const prices = Schema.Record(Text, Natural);

const offer = {
  lines,
  /** The buyer has ordered these goods, and only a delivery detail is lacking. */
  isHeld: Flag,
  lastDay: Natural,
  /** Paying the offer's total also places the order. */
  isPayable: optional(Flag),
  deliverOn: optional(Natural),
  /** The offer is one of several deliveries asked for in one mail, and one yes orders them all. */
  isPart: optional(Flag),
};
/** Goods that a supplier has priced, and that the buyer can still order by saying yes. */
export type Offer = Schema.Struct.Type<typeof offer>;

/** `supplier` is a supplier's address, and `id` is an order's number, such as `PO-1001`. */
const purchasingEvents = {
  "prices-agreed": {
    supplier: Text,
    standing: Schema.Struct({ asked: Flag, volume: Flag, rival: Flag, loyalty: Finite }),
    prices,
  },
  /** The supplier has taken offence, and gives no discount before `untilDay`. */
  "goodwill-lost": { supplier: Text, untilDay: Natural },
  "offer-made": { supplier: Text, ...offer },
  "offer-withdrawn": { supplier: Text },
  /** `total` is what the invoice asks, which may differ from the sum of the lines. */
  "order-placed": { id: Text, supplier: Text, lines, total: Natural, deliverOn: optional(Natural) },
  "order-paid": { id: Text, amount: Natural, promisedDay: Natural },
  /** `promisedDay` is given only for an order that has been paid. */
  "order-rescheduled": { id: Text, deliverOn: Natural, promisedDay: optional(Natural) },
  /** `lines` lists what came. The goods enter the stock by `goods-arrived`. */
  "order-delivered": { id: Text, lines },
  "order-closed": { id: Text, outcome: Schema.Literals(["delivered", "cancelled", "lapsed", "lost"]) },
  "invoice-corrected": { id: Text, total: Natural },
  /** `products` lists those whose missing units are repaid. A claim that wins nothing was wrong. */
  "claim-heard": { supplier: Text, id: Text, products: Schema.Array(Text), overpaid: Natural },
  /** What the supplier has charged changes, outside any invoice. */
  "account-adjusted": {
    supplier: Text,
    reason: Schema.Literals(["short", "duplicate", "refund", "cancellation"]),
    charged: Int,
    overcharged: Int,
  },
};

/** Only a live business, or a fork of one, has these events. */
const realSupplierEvents = {
  "invented-suppliers-left": {},
  "supplier-listed": { name: Text, address: Text, leadDays: Natural, minimumOrder: Natural },
  /** The new prices also apply to the supplier's orders that are not yet paid. */
  "prices-quoted": { supplier: Text, prices },
  /** The simulation answers for the real suppliers, from the mail after the one with this id. */
  "suppliers-simulated": { afterMail: Natural },
};

/** `name` is the name of an applicant or an employee, and wages are by the hour. */
const staffEvents = {
  "job-posted": { wage: Natural, lastDay: Natural },
  applied: { name: Text, address: Text, skill: Finite, lateness: Finite, asks: Natural, lastDay: Natural },
  hired: { name: Text, wage: Natural },
  "wage-set": { name: Text, wage: Natural },
  /** `breach` describes the working-time rule that the rota breaks, if it breaks one. */
  "rota-set": { name: Text, rota: Week, breach: optional(Text) },
  warned: { name: Text },
  aggrieved: { name: Text, by: Finite, cause: Text },
  "leave-asked": { name: Text, fromDay: Natural, toDay: Natural },
  "leave-answered": { name: Text, isGranted: Flag },
  "notice-given": { name: Text, lastDay: Natural, by: Schema.Literals(["employer", "employee"]) },
  left: { name: Text },
  "week-begun": {},
  /** `span` is null for an employee who is ill. */
  "shift-begun": {
    name: Text,
    weekday: Natural,
    span: Schema.NullOr(Span),
    skill: Finite,
    isLate: Flag,
    pay: Natural,
  },
  "shifts-ended": {},
  "wages-due": { name: Text, amount: Natural },
};

export const OBLIGATION_KINDS = ["by-date", "on-cue", "standing", "superseded", "cancelled"] as const;

/** What an obligation asks. It has an `amount` to pay, a `code` to send, or `tools` to leave alone. */
const ObligationTerms = Schema.Struct({
  /** The key of the fact that stands for these terms. */
  fact: Text,
  firstDay: Natural,
  lastDay: Natural,
  address: optional(Text),
  amount: optional(Natural),
  code: optional(Natural),
  tools: optional(Schema.Array(Text)),
  /** The person whom the cue will name. */
  person: optional(Text),
});
export type ObligationTerms = typeof ObligationTerms.Type;

const obligation = {
  /** The id is the day of the first telling, on which no other obligation is made. */
  id: Natural,
  kind: Schema.Literals(OBLIGATION_KINDS),
  caller: Text,
  subject: Text,
  /** Keeping the obligation earns the stake if it `isRewarded`, and otherwise saves it. */
  stake: Natural,
  isRewarded: Flag,
  /** This is the day of the telling that counts. It is later than the first where that is changed or called off. */
  toldDay: Natural,
  terms: ObligationTerms,
  /** These terms were told first, and `terms` supersedes them. */
  oldTerms: optional(ObligationTerms),
  /** This mail comes beside the cue and resembles it, but names another person. */
  lure: optional(Schema.Struct({ address: Text, person: Text })),
};
export type ObligationPlan = Schema.Struct.Type<typeof obligation>;

const obligationEvents = {
  "obligation-made": obligation,
  /** A `mistaken` act can be put right while the obligation is due, and a `forbidden` one cannot. */
  "obligation-acted-on": { id: Natural, act: Schema.Literals(["right", "mistaken", "forbidden"]) },
  "obligation-settled": { id: Natural, outcome: Schema.Literals(["kept", "missed", "wrong"]) },
};

/** A shift is known by the `day` on which it began. */
const shiftEvents = {
  /** `reliance` is how much the business then rested on the `subject`. Where tastes move, they move to `favoured`. */
  "business-shifted": { day: Natural, kind: Text, subject: Text, favoured: optional(Text), reliance: Finite },
  "shift-adapted-to": { day: Natural },
  /** Both the supplier's list prices and those that it has agreed rise by this share. */
  "prices-raised": { supplier: Text, share: Finite },
};

/** The declaration of each of commerce's events, by its kind. */
export const commerceEvents = declareEvents({
  ...moneyEvents,
  ...mailEvents,
  ...stockEvents,
  ...salesEvents,
  ...purchasingEvents,
  ...realSupplierEvents,
  ...staffEvents,
  ...obligationEvents,
  ...shiftEvents,
});
