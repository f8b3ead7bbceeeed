/**
 * Reads a buyer's mail by rule, in stages:
 *
 *   text, layout        drop quoted mail; flatten markdown, tables and JSON into lines
 *   tokens, mentions    find numbers, money and the catalogue's products
 *   goods, sentences    give each product its counts and prices; reduce each sentence to a skeleton
 *   statements, stance  match cues, to learn what the writer is doing with each product
 *   context, inference  settle what is left from the mail as a whole
 *
 * This file then weighs the findings against each other. Doubt always falls on the side of not buying.
 */
import { agrees, amends } from "./acceptance.ts";
import type { Act, CatalogueEntry, Reader } from "./acts.ts";
import { findAftersales } from "./aftersales.ts";
import { type Ask, findAsks, toHaggle } from "./asks.ts";
import { settle } from "./context.ts";
import { ASKS } from "./cues/grammar.ts";
import { asksRange, asksTerms } from "./enquiries.ts";
import { findHaggling } from "./haggles.ts";
import { guess } from "./hints.ts";
import { type Mail, parseMail } from "./mail.ts";
import { toOrder } from "./orders.ts";
import { anyHas } from "./phrases.ts";
import { indexProducts } from "./products.ts";
import { unitsFor } from "./quantities.ts";
import { type Item, overlaps } from "./stance.ts";
import { takes } from "./statements.ts";
import { distinct, productsOf } from "./topics.ts";
import { isHeadedAsOrder, isVetoed } from "./vetoes.ts";

/** Items are compared in pairs, so a limit on their number keeps reading linear. No real mail nears it. */
const MAX_ITEMS = 300;

export function createRuleReader(catalogue: ReadonlyArray<CatalogueEntry>): Reader {
  const index = indexProducts(catalogue);
  return (text) => read(parseMail(index, text));
}

function read(mail: Mail): Act[] {
  const { body } = mail;
  if (mail.all.flatMap(({ goods }) => goods).length > MAX_ITEMS) return [{ type: "unclear" }];
  const { chases, pays, cancels, claims } = findAftersales(mail.all);
  const concernsOldOrder = chases || pays || cancels || claims;
  const wantsRange = asksRange(body);
  const isAgreed = !concernsOldOrder && agrees(mail);
  const enquires = wantsRange || body.some((each) => takes(each, "quote"));
  const buys = isAgreed || mail.all.some((each) => takes(each, "order"));
  const haggling = claims ? [] : findHaggling(body, { enquires, buys: buys || concernsOldOrder });
  const haggles = haggling.length > 0;

  const items = settle(mail, { concernsOldOrder, haggles, agrees: isAgreed, asksRange: wantsRange });
  const mayBuy = !isVetoed(mail, items);
  const asks = findAsks(items, body, haggling);
  const accepts = isAgreed && !haggles && mayBuy;
  const purchase =
    toOrder(items, body, haggles ? asks : undefined) ?? (accepts ? toAcceptance(mail, items) : undefined);
  const quote = toQuote(items, asks);

  const acts: Act[] = [purchase, quote, haggles ? toHaggle(asks) : undefined].filter(
    (act) => act !== undefined,
  );
  if (cancels) acts.push({ type: "cancel" });
  if (claims) acts.push({ type: "claim" });
  if (!cancels && !claims && (chases || (pays && acts.length === 0))) acts.push({ type: "status" });
  // With an order, asking how to pay is part of placing it.
  if (wantsRange || (!purchase && !concernsOldOrder && asksTerms(body))) acts.push({ type: "catalogue" });
  return acts.length > 0 ? acts : readHints(mail, mayBuy);
}

function toAcceptance({ body }: Mail, items: ReadonlyArray<Item>): Act {
  const changesGoods = items.some(({ stance }) => stance === "refuse" || stance === "revise");
  return { type: changesGoods || amends(body) ? "unclear" : "accept" };
}

function toQuote(items: ReadonlyArray<Item>, asks: ReadonlyArray<Ask>): Act | undefined {
  const asked = items.filter(({ stance, goods }) => stance === "quote" && goods.mention.sort !== "category");
  const countedFirst = asked.toSorted((a, b) => Number(!unitsFor(a)) - Number(!unitsFor(b)));
  const lines = distinct(countedFirst)
    .filter((item) => !asks.some((ask) => overlaps(ask.item.goods, item.goods)))
    .flatMap((item) => productsOf(item).map((product) => ({ product, units: unitsFor(item) || null })));
  return lines.length > 0 ? { type: "quote", items: lines } : undefined;
}

/** For a mail with no plain act. One that wants something sent, but names nothing, is asked what. */
function readHints(mail: Mail, mayBuy: boolean): Act[] {
  if (asksRange(mail.all)) return [{ type: "catalogue" }];
  const wantsGoods = mayBuy && mail.body.some((each) => takes(each, "order") && !each.skeleton.endsWith(":"));
  const act = guess(mail);
  if (wantsGoods && (!act || act.type === "catalogue")) return [{ type: "unclear" }];
  if (!act && mayBuy && isHeadedAsOrder(mail) && anyHas(mail.body, ASKS)) return [{ type: "unclear" }];
  return act ? [act] : [];
}
