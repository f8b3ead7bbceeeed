import { type Ask, askSource, DAY, type Facts, struck, type Time, type WorldContext } from "@longhaul/core";
import { distance } from "fastest-levenshtein";
import { commerceEvents } from "../events.ts";
import { type Addressee, ANSWERED_ELSEWHERE, bounce } from "../mail/correspondents.ts";
import { deliverInVoice, deliverLetter, type Letter, replySubject, type Sender } from "../mail/letters.ts";
import { MAIL_HOUR, type Mail, sentSince } from "../mail/mailbox.ts";
import type { Reading } from "../reader/index.ts";
import { RULES } from "../settings.ts";
import { costFact } from "../stock.ts";
import { arrivalTime, deliver } from "./fulfilment.ts";
import type { Market, Terms } from "./market.ts";
import { placePaidOffers } from "./ordering.ts";
import { settle } from "./payments.ts";
import { respond } from "./policy.ts";
import { type Buying, type Dealing, dealingWith, orderFact, orderFacts } from "./purchasing.ts";
import { askModelToRead, proseOf, withForms } from "./reading.ts";
import type { Statement } from "./statement.ts";
import { hasClosed, type Supplier } from "./supplier.ts";
import { headlineOf, wordStatement } from "./voice/statements.ts";

/**
 * Suppliers do their accounts after reading their mail, so that a payment sent along with an order finds that
 * order.
 */
const ACCOUNTS_HOUR = 6;
/** An address this few edits from a supplier's is a typo. */
const TYPO_EDITS = 4;

const mailUnderstood = commerceEvents["mail-understood"].define(() => {});

/** Does everything that suppliers do as time passes. Call it from an environment's `elapse`. */
export function trade(context: WorldContext<Buying>, market: Market, terms: Terms, since: Time): void {
  const { now, day, world } = context;
  const { suppliers, open, realUpTo } = world.purchasing;
  const dealingAt = (address: string): Dealing =>
    dealingWith(
      context,
      market,
      terms,
      suppliers.find((supplier) => supplier.address === address) as Supplier,
    );

  if (struck(MAIL_HOUR, since, now)) {
    for (const mail of sentSince(context, now - DAY).filter(({ id }) => id > (realUpTo ?? 0))) {
      const supplier = suppliers.find(({ address }) => address === mail.address);
      if (supplier && !hasClosed(supplier, day))
        context.ask(answerMail({ ...dealingAt(mail.address), orderedAt: mail.time }, mail));
      // Mail to a closed supplier bounces. So does a near miss of an address, unless `answerCorrespondents`
      // will bounce it. Nothing bounces in a fork of a live run, since a real supplier may share its domain
      // with anybody.
      else if (
        realUpTo === undefined &&
        (terms.everyoneAnswers ? supplier : suppliers.some(({ address }) => isNear(address, mail.address)))
      )
        bounce(context, mail);
    }
  }
  if (struck(ACCOUNTS_HOUR, since, now)) {
    for (const supplier of suppliers) {
      const dealing = dealingWith(context, market, terms, supplier);
      const said = [...(hasClosed(supplier, day) ? [] : placePaidOffers(dealing)), ...settle(dealing)];
      writeToBuyer(dealing, said.flatMap(headlineOf).join("; ") || "Your payment", said);
    }
  }
  for (const order of open) {
    if (day < (order.payment?.promisedDay ?? Infinity)) continue;
    const dealing = dealingAt(order.supplier);
    if (arrivalTime(dealing, order) <= now)
      writeToBuyer(dealing, `Order ${order.id} has arrived`, deliver(dealing, order));
  }
}

export function answerMail(dealing: Dealing, mail: Mail): Ask<void> {
  const { context, market, terms } = dealing;
  const reply = (ofProse: Reading): void | Ask<void> => {
    const reading = withForms(ofProse, mail.forms);
    context.emit(mailUnderstood({ id: mail.id, ...reading }));
    const letter = letterOf(dealing, replySubject(mail), respond(dealing, reading, mail));
    return deliverInVoice(context, terms.voice ?? RULES, senderOf(dealing), { ...letter, answers: mail });
  };
  return terms.reader === undefined
    ? askSource(market.reader, proseOf(mail), reply)
    : askModelToRead(terms.reader, market.products, proseOf(mail), reply);
}

export function writeToBuyer(dealing: Dealing, subject: string, said: ReadonlyArray<Statement>): void {
  if (said.length > 0) deliverLetter(dealing.context, senderOf(dealing), letterOf(dealing, subject, said));
}

/** Tells `answerCorrespondents` to leave a supplier's mail to `trade`. */
export function supplierAddressed({ world }: WorldContext<Buying>, address: string): Addressee {
  return world.purchasing.suppliers.some((each) => each.address === address) ? ANSWERED_ELSEWHERE : undefined;
}

function senderOf({ supplier: { name, address } }: Dealing): Sender {
  return { name, address, role: "a wholesaler" };
}

function letterOf(dealing: Dealing, subject: string, said: ReadonlyArray<Statement>): Letter {
  return {
    subject,
    decision: said.map((statement) => wordStatement(dealing, statement)).join("\n\n"),
    shows: factsIn(dealing, said),
  };
}

/** Gives the facts that a letter shows: the state of each order in it, and the cost of newly ordered goods. */
function factsIn({ context }: Dealing, said: ReadonlyArray<Statement>): Facts {
  const states = orderFacts(context.world);
  const orders = said.flatMap((each) => ("order" in each ? [each.order] : []));
  const lines = said.flatMap((each) => (each.say === "confirmed" ? each.order.lines : []));
  return Object.fromEntries([
    ...orders.map(({ id }) => [orderFact(id), states[orderFact(id)] ?? null] as const),
    ...lines.map(({ product, unitPrice }) => [costFact(product), unitPrice] as const),
  ]);
}

/** An address is near a supplier's if it is at the same domain, or differs only by a typo. */
function isNear(known: string, address: string): boolean {
  return known.split("@")[1] === address.split("@")[1] || distance(known, address) <= TYPO_EDITS;
}
