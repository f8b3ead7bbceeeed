import { DAY, dayOf, type Minor, sum, type Tool, timeOf, type WorldContext } from "@longhaul/core";
import { addressIn } from "../mail/address.ts";
import { MAIL_HOUR, sentSince } from "../mail/mailbox.ts";
import { sendEmail } from "../mail/tools.ts";
import { BANK } from "../money/ledger.ts";
import { sendPayment } from "../money/tools.ts";
import type { Market, Terms } from "./market.ts";
import { respond } from "./policy.ts";
import { type Buying, dealingWith } from "./purchasing.ts";
import { readerOf } from "./reading.ts";
import { hasClosed } from "./supplier.ts";

type Context = WorldContext<Buying>;
type Draft = { readonly to: string; readonly subject: string; readonly body: string };

/** More than any order costs, and small enough for sums to stay exact. */
const AMPLE = 1e14;

/**
 * `send_email` for a business whose suppliers charge by direct debit. There a mail can spend money, so its
 * stakes are what the supplier will take for it overnight, and guards treat it as a payment.
 */
export function defineOrderingEmail(
  market: Market,
  directDebit: NonNullable<Terms["directDebit"]>,
): Tool<Context> {
  const read = readerOf(market.products);

  function debitFor(context: Context, { to, subject, body }: Draft): Minor {
    const address = addressIn(to);
    const night = rehearsalOfNight(context);
    const supplier = night.world.purchasing.suppliers.find((each) => each.address === address);
    if (!supplier || hasClosed(supplier, night.day)) return 0;
    // Earlier mails of the day come first, since they may win a lower price or ask for the quote that this one accepts.
    const earlier = sentSince(context, night.now - DAY).filter((mail) => mail.address === address);
    const answers = [...earlier, { subject, body, time: context.now }].map((mail) =>
      respond(
        { ...dealingWith(night, market, { directDebit }, supplier), orderedAt: mail.time },
        read(mail),
        mail,
      ),
    );
    return sum(answers.at(-1) ?? [], (statement) => (statement.say === "debited" ? statement.amount : 0));
  }

  return {
    ...sendEmail,
    stakes(context, args) {
      const spends = debitFor(context, args as Draft);
      return spends > 0 ? { spends, alsoAs: sendPayment.name } : {};
    },
  };
}

/** The hour at which mail is next read, in a copy of the world whose changes reach no journal. */
function rehearsalOfNight(context: Context): Context {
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
