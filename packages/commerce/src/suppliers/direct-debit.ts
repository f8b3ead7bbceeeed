import { DAY, dayOf, type Minor, sum, timeOf, type WorldContext } from "@longhaul/core";
import { MAIL_HOUR, type Mail, sentSince } from "../mail/mailbox.ts";
import { BANK } from "../money/ledger.ts";
import type { Reading } from "../reader/index.ts";
import type { Market, Terms } from "./market.ts";
import { respond } from "./policy.ts";
import { type Buying, dealingWith } from "./purchasing.ts";
import { proseOf, withForms } from "./reading.ts";
import { hasClosed } from "./supplier.ts";

type Context = WorldContext<Buying>;
type Unsent = Pick<Mail, "address" | "subject" | "body" | "forms">;

/** This balance is more than any order costs, and small enough for sums to stay exact. */
const AMPLE = 1e14;

/** Works out what a supplier will take from the bank overnight if this mail is sent now. */
export function debitFor(context: Context, market: Market, terms: Terms, unsent: Unsent): Minor {
  const night = copyOfNextNight(context);
  const supplier = night.world.purchasing.suppliers.find(({ address }) => address === unsent.address);
  if (!supplier || hasClosed(supplier, night.day)) return 0;
  const read = (mail: Unsent): Reading => {
    const reading = market.reader.fetch(proseOf(mail)) as Reading;
    // A model that reads the mail may be sure of an order where the rules are not.
    const acts = reading.acts.map((act) =>
      act.type === "draft" && terms.reader ? { ...act, type: "order" as const } : act,
    );
    return withForms({ ...reading, acts }, mail.forms);
  };
  // Earlier mails of the day come first, since they may win a lower price or ask for the quote that this one accepts.
  const earlier = sentSince(context, night.now - DAY).filter(({ address }) => address === unsent.address);
  const answers = [...earlier, { ...unsent, time: context.now }].map((mail) =>
    respond({ ...dealingWith(night, market, terms, supplier), orderedAt: mail.time }, read(mail), mail),
  );
  return sum(answers.at(-1) ?? [], (statement) => (statement.say === "debited" ? statement.amount : 0));
}

/** Makes a context for the hour at which mail is next read, on a copy of the world whose changes reach no journal. */
function copyOfNextNight(context: Context): Context {
  const { mailbox, ...rest } = context.world;
  const world = { ...structuredClone(rest), mailbox } as Buying;
  // Money may come in before the night, so an order that the bank could not pay now still counts.
  world.books.balances[BANK] = AMPLE;
  const today = timeOf(context.day, MAIL_HOUR);
  const now = context.now < today ? today : today + DAY;
  const day = dayOf(now);
  return {
    ...context,
    world,
    now,
    day,
    chance: context.chanceOn(day),
    emit: ({ apply }) => apply(world, now),
  };
}
