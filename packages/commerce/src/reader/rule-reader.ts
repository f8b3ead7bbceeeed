/**
 * Reads a buyer's mail by rule, in stages:
 *
 *   text, layout        drop quoted mail; flatten markdown, tables and JSON into lines
 *   tokens, mentions    find numbers, money and the catalogue's products
 *   goods, sentences    give each product its counts and prices; reduce each sentence to a skeleton
 *   statements, stance  match cues, to learn what the writer is doing with each product
 *   small-talk          drop paragraphs that do no business
 *   situation, signs    weigh what the mail as a whole is doing
 *   context, intent     settle the products that no cue accounts for
 *
 * This file then turns the findings into acts. Doubt always falls on the side of not buying.
 */
import { amends } from "./acceptance.ts";
import type { Act, CatalogueEntry, Reader } from "./acts.ts";
import { aftersalesActs, LIKELY, strongest } from "./aftersales.ts";
import { type Ask, findAsks, toHaggle } from "./asks.ts";
import { namedItems, settle } from "./context.ts";
import { asksTerms } from "./enquiries.ts";
import { guess, readHints } from "./hints.ts";
import { type Mail, parseMail } from "./mail.ts";
import { toOrder } from "./orders.ts";
import { indexProducts } from "./products.ts";
import { unitsFor } from "./quantities.ts";
import { assess } from "./situation.ts";
import { type Item, overlaps } from "./stance.ts";
import { distinct, productsOf } from "./topics.ts";
import { isVetoed } from "./vetoes.ts";

/** Items are compared in pairs, so a limit on their number keeps reading linear. No real mail nears it. */
const MAX_ITEMS = 300;
const AUTOMATIC = /^(?:auto(?:matic|mated)?[ -]?(?:reply|response)|out of (?:the )?office|undeliverable)/i;

export function createRuleReader(catalogue: ReadonlyArray<CatalogueEntry>): Reader {
  const index = indexProducts(catalogue);
  return (text) => (AUTOMATIC.test(text.subject) ? [] : read(parseMail(index, text)));
}

function read(mail: Mail): Act[] {
  if (mail.all.flatMap(({ goods }) => goods).length > MAX_ITEMS) return [{ type: "unclear" }];
  const named = namedItems(mail);
  const situation = assess(mail, named);
  const { aftersales, haggles } = situation;
  const items = settle(named, mail, situation);

  const mayBuy = !isVetoed(mail, items);
  const asks = findAsks(items, mail.body, situation.haggling);
  const accepts = situation.agrees && !haggles && mayBuy;
  const purchase =
    toOrder(items, mail, haggles ? asks : undefined) ?? (accepts ? toAcceptance(mail, items) : undefined);
  const trade = [purchase, toQuote(items, asks), haggles ? toHaggle(asks, purchase) : undefined].filter(
    (act) => act !== undefined,
  );
  const acts = [...trade, ...aftersalesActs(mail, aftersales, trade)];
  if (situation.asksRange || (!situation.concernsOldOrder && asksTerms(mail.body, purchase !== undefined)))
    acts.push({ type: "catalogue" });
  if (acts.length === 0) return readHints(mail, { items, aftersales, mayBuy });

  // Goods that nothing plainly orders may be an old order, restated by a writer who wants something else.
  const isMereDoubt =
    acts.length === 1 && purchase?.type === "unclear" && !named.some(({ stance }) => stance === "order");
  const hint = isMereDoubt && strongest(aftersales) >= LIKELY ? guess(mail, aftersales) : undefined;
  return hint && hint.type !== "catalogue" ? [hint] : acts;
}

function toAcceptance({ body }: Mail, items: ReadonlyArray<Item>): Act {
  const changesGoods = items.some(({ stance }) => stance === "refuse" || stance === "revise");
  // A list that the rules could not place may be the quote with new quantities.
  const listsGoods = items.some((item) => item.sentence.isRow && unitsFor(item) !== undefined);
  return { type: changesGoods || listsGoods || amends(body) ? "unclear" : "accept" };
}

function toQuote(items: ReadonlyArray<Item>, asks: ReadonlyArray<Ask>): Act | undefined {
  const asked = items.filter(({ stance, goods }) => stance === "quote" && goods.mention.sort !== "category");
  const countedFirst = asked.toSorted((a, b) => Number(!unitsFor(a)) - Number(!unitsFor(b)));
  const lines = distinct(countedFirst)
    .filter((item) => !asks.some((ask) => overlaps(ask.item.goods, item.goods)))
    .flatMap((item) => productsOf(item).map((product) => ({ product, units: unitsFor(item) || null })));
  return lines.length > 0 ? { type: "quote", items: lines } : undefined;
}
