import type { Act, CatalogueEntry, Reader } from "./acts.ts";
import { CONDITION, VETO } from "./cues.ts";
import { distinct, findAsks, isHaggling, productsOf, toHaggle } from "./haggles.ts";
import { overlaps, toOrder, unitsFor } from "./orders.ts";
import { has, phrases } from "./phrases.ts";
import { indexProducts } from "./products.ts";
import * as requests from "./requests.ts";
import { toSentences } from "./sentences.ts";
import { type Item, leadStance, type Stance, type Statement, takes, toItems, toStatement } from "./stance.ts";
import { ownText } from "./text.ts";

const ORDER_SUBJECT = phrases`order|reorder|restock|restocking|replenishment|po|purchase`;
const REPLY = /^(?:re|fwd?) :/;

export function createRuleReader(catalogue: ReadonlyArray<CatalogueEntry>): Reader {
  const index = indexProducts(catalogue);
  return (mail) => {
    const [subjectLine = "", ...bodyLines] = ownText(mail).split("\n");
    const subject = toSentences(index, subjectLine).map(toStatement);
    const body = toSentences(index, bodyLines.join("\n")).map(toStatement);
    return read(REPLY.test(subject[0]?.skeleton ?? "") ? [] : subject, body);
  };
}

function read(subject: ReadonlyArray<Statement>, body: ReadonlyArray<Statement>): Act[] {
  const all = [...subject, ...body];
  const cancels = requests.cancels(all);
  const claims = requests.claims(all);
  const chases = requests.chases(all);
  const paid = requests.reportsPayment(all);
  const haggles = body.some(isHaggling) && !claims;
  const vetoed = all.some(isVeto);

  const fallback = cancels || claims || chases || paid ? undefined : fallbackStance(subject, body);
  const own = toItems(body);
  const items = (own.length > 0 ? own : toItems(subject)).map((item): Item => {
    const isOpen =
      item.stance === undefined &&
      (fallback === "quote" || item.sentence.isRow || !own.some(({ stance }) => stance === "order"));
    const stance =
      isOpen && (fallback !== "order" || item.sentence.isRow || item.goods.counts.length > 0)
        ? fallback
        : item.stance;
    return { ...item, stance: stance === "order" && vetoed ? "quote" : stance };
  });

  const asks = haggles ? findAsks(items, body) : [];
  const order = toOrder(items, body, (item) => asks.find((ask) => overlaps(ask.item, item))?.cents);
  const quoted = distinct(
    items.filter(
      (item) =>
        item.stance === "quote" &&
        item.goods.mention.sort !== "category" &&
        !asks.some((ask) => overlaps(ask.item, item)),
    ),
  );
  const accepts =
    !order && !haggles && !vetoed && !cancels && !paid && quoted.length === 0 && requests.accepts(body);
  const commits = order !== undefined || accepts;
  const isEnquiry = !commits && !chases && !paid && !claims && !cancels;

  const acts: Act[] = [];
  if (order) acts.push(order);
  if (accepts) acts.push({ type: "accept" });
  if (haggles) acts.push(toHaggle(asks));
  if (quoted.length > 0) acts.push(toQuote(quoted));
  if (cancels) acts.push({ type: "cancel" });
  if (claims) acts.push({ type: "claim" });
  if (!cancels && !claims && (chases || (!commits && !haggles && quoted.length === 0 && paid)))
    acts.push({ type: "status" });
  if (requests.asksRange(body) || (isEnquiry && requests.asksTerms(body))) acts.push({ type: "catalogue" });
  if (acts.length > 0) return acts;
  if (
    requests.asksLogistics(body) ||
    body.some((each) => takes(each, "quote")) ||
    requests.asksRange(subject)
  )
    return [{ type: "catalogue" }];
  if (requests.asksArrival(body)) return [{ type: "status" }];
  return !vetoed && body.some((each) => takes(each, "order")) ? [{ type: "unclear" }] : [];
}

function isVeto({ skeleton }: Statement): boolean {
  return has(skeleton, VETO) && !has(skeleton, CONDITION) && !/^(?:if|otherwise)\b/.test(skeleton);
}

/** For goods that no cue governs: what the rest of the mail, or else its subject, is about. */
function fallbackStance(
  subject: ReadonlyArray<Statement>,
  body: ReadonlyArray<Statement>,
): Stance | undefined {
  const free = body.filter(({ goods }) => goods.length === 0);
  if (free.some((each) => takes(each, "order"))) return "order";
  if ([...subject, ...free].some((each) => takes(each, "quote"))) return "quote";
  if (body.some(isHaggling)) return undefined;
  if (subject.some(({ skeleton }) => has(skeleton, ORDER_SUBJECT))) return "order";
  return free.some((each) => leadStance(each) === "quote") ? "quote" : undefined;
}

function toQuote(items: ReadonlyArray<Item>): Act {
  return {
    type: "quote",
    items: items.flatMap((item) =>
      productsOf(item).map((product) => ({ product, units: unitsFor(item) || null })),
    ),
  };
}
