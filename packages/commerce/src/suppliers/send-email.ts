/** `send_email` for a business that buys goods: with forms, and with stakes where a mail can spend money. */
import {
  dateOf,
  defineTool,
  type Frozen,
  formatDate,
  integer,
  money,
  quote,
  Refusal,
  refuse,
  type Tool,
  text,
  toMinor,
  unknownName,
  type ValuesOf,
  type WorldContext,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { addressIn, notAnAddress } from "../mail/address.ts";
import { type Forms, formsAsText } from "../mail/forms.ts";
import { mailParameters, send, sendEmail } from "../mail/tools.ts";
import { formatIn } from "../money/ledger.ts";
import { sendPayment } from "../money/tools.ts";
import { entriesCalled } from "../product-names/index.ts";
import { type TradeSettings, termsOf } from "../settings.ts";
import { debitFor } from "./direct-debit.ts";
import { type Market, productOf, type Terms } from "./market.ts";
import { MOST_UNITS } from "./ordering.ts";
import type { Buying } from "./purchasing.ts";
import type { Supplier } from "./supplier.ts";

type Context = WorldContext<Buying, TradeSettings>;

const MOST_LINES = 100;
const MOST_DAYS_AHEAD = 365;

const optional = Schema.optionalKey;
const product = text(200).annotate({ description: "Its name in the price list." });
const listOf = <Line extends Schema.Top>(
  line: Line,
  description: string,
): Schema.optionalKey<Schema.$Array<Line>> =>
  optional(Schema.Array(line).check(Schema.isMaxLength(MOST_LINES)).annotate({ description }));

// Some models fill in every parameter, so an empty list, an empty text and a zero all mean that there is no form.
const parameters = {
  ...mailParameters,
  order: listOf(
    Schema.Struct({ product, units: integer(1, MOST_UNITS) }),
    "Orders single units, not cases. It stands whether or not an offer is met.",
  ),
  offer: listOf(
    Schema.Struct({ product, price: money(0.01, 1e6) }),
    "Proposes prices per unit. To order only at these, send the offer first.",
  ),
  deliver_on: optional(
    integer(0, 1e6).annotate({
      description: "The number of the day on which this order, or else your open one, should come.",
    }),
  ),
  cancel: optional(text(40).annotate({ description: "An order's number, such as PO-1001." })),
  claim: optional(
    Schema.Struct({ order: optional(text(40)), amount: money(0, 1e7), reason: text(2000) }).annotate({
      description:
        "Asks for the sum by which an order was short or overcharged. Without an order, for your credit.",
    }),
  ),
};
type Arguments = ValuesOf<typeof parameters>;

/** With `directDebit` a mail can spend money, so guards treat it as a payment of what the supplier will take. */
export function defineOrderingEmail(market: Market, directDebit?: Terms["directDebit"]): Tool<Context> {
  return defineTool({
    ...sendEmail,
    description: `${sendEmail.description} To order, offer a price, set a delivery day, cancel or claim money from a supplier, attach the form for it, or several. A form is exact and overrides your words, while words alone may be misread or get only a draft to confirm.`,
    parameters,
    forSettings: ({ mailForms }) =>
      mailForms === true ? undefined : { description: sendEmail.description, parameters: mailParameters },
    stakes(context: Context, args: Arguments) {
      const mail = mailOf(context, market, args);
      if (!directDebit || mail instanceof Refusal) return {};
      const spends = debitFor(context, market, termsOf(context.settings, directDebit), mail);
      return spends > 0 ? { spends, alsoAs: sendPayment.name } : {};
    },
    run(context: Context, args: Arguments) {
      const mail = mailOf(context, market, args);
      return mail instanceof Refusal ? mail : send(context, mail);
    },
  });
}

function mailOf(context: Context, market: Market, args: Arguments): Parameters<typeof send>[1] | Refusal {
  const { to, subject, body } = args;
  const address = addressIn(to);
  if (address === undefined) return notAnAddress(to);
  const forms = formsOf(context, market, address, args);
  if (forms instanceof Refusal) return refuse(`${forms.message} Nothing was sent.`);
  if (Object.keys(forms).length === 0) return { address, subject, body };
  const attachment = formsAsText(forms, {
    product: (id) => productOf(market, id).name,
    money: (amount) => formatIn(context.world, amount),
    day: (day) => formatDate(dateOf(context.settings.startDate, day)),
  });
  return { address, subject, body, forms, attachment };
}

function formsOf(context: Context, market: Market, address: string, args: Arguments): Forms | Refusal {
  const { order = [], offer = [], deliver_on: deliverOn = 0, cancel = "", claim } = args;
  // The books know neither the range nor the order numbers of a real supplier, a rival or a stranger.
  const supplier = context.world.purchasing.suppliers.find(
    (each) => each.address === address && !each.isReal,
  );
  const [ordered, offered] = [idsOf(market, supplier, order), idsOf(market, supplier, offer)];
  if (ordered instanceof Refusal) return ordered;
  if (offered instanceof Refusal) return offered;
  if (deliverOn > 0 && (deliverOn <= context.day || deliverOn > context.day + MOST_DAYS_AHEAD))
    return refuse(
      `Today is day ${context.day}, so deliver_on must be from ${context.day + 1} to ${context.day + MOST_DAYS_AHEAD}.`,
    );
  const cancelled = orderCalled(context, supplier, cancel, false);
  if (cancelled instanceof Refusal) return cancelled;
  const claimed = orderCalled(context, supplier, claim?.order ?? "", true);
  if (claimed instanceof Refusal) return claimed;
  const hasClaim = claim !== undefined && (claim.amount > 0 || claimed !== "");
  return {
    ...(order.length > 0 && {
      order: order.map(({ units }, at) => ({ product: ordered[at] as string, units })),
    }),
    ...(offer.length > 0 && {
      offer: offer.map(({ price }, at) => ({ product: offered[at] as string, price: toMinor(price) })),
    }),
    ...(deliverOn > 0 && { deliverOn }),
    ...(cancelled !== "" && { cancel: cancelled }),
    ...(hasClaim && {
      claim: { ...(claimed && { order: claimed }), amount: toMinor(claim.amount), reason: claim.reason },
    }),
  };
}

/** Gives the id of each line's product, or refuses a name that is unknown, ambiguous or repeated. */
function idsOf(
  market: Market,
  supplier: Frozen<Supplier> | undefined,
  lines: ReadonlyArray<{ readonly product: string }>,
): string[] | Refusal {
  const range = market.products.filter(({ id }) => !supplier || Object.hasOwn(supplier.listPrices, id));
  const ids: string[] = [];
  for (const { product: name } of lines) {
    // A name that is exactly one product's must not pass for a similar product that this supplier has.
    const anywhere = entriesCalled(market.products, name);
    const meant = anywhere.filter((each) => range.includes(each));
    const [only] = meant;
    if (!only) {
      const what = supplier ? `product at ${supplier.name}:` : "product";
      return refuse(
        unknownName(
          what,
          name,
          range.map((each) => each.name),
        ),
      );
    }
    if (meant.length > 1)
      return refuse(`${quote(name)} could be ${meant.map((each) => each.name).join(" or ")}.`);
    if (ids.includes(only.id)) return refuse(`${only.name} is on two lines of one form.`);
    ids.push(only.id);
  }
  return ids;
}

/** Gives an order's number as the books have it, or an empty text if the agent gave none. */
function orderCalled(
  { world: { purchasing } }: Context,
  supplier: Frozen<Supplier> | undefined,
  given: string,
  mayBeDelivered: boolean,
): string | Refusal {
  if (!supplier || given.trim() === "") return given.trim();
  const open = purchasing.open.filter((order) => order.supplier === supplier.address);
  const delivered = mayBeDelivered ? (purchasing.accounts[supplier.address]?.delivered ?? []) : [];
  const ids = [...delivered, ...open].map(({ id }) => id);
  const what = `${mayBeDelivered ? "" : "open "}order with ${supplier.name}:`;
  return ids.find((id) => id === `PO-${given.replace(/\D/g, "")}`) ?? refuse(unknownName(what, given, ids));
}
