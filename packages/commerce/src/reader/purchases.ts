/** Orders and acceptances. These commit the buyer, so the models must be sure and no rule may object. */
import type { Act } from "./acts.ts";
import { AMENDS } from "./cues/acceptance.ts";
import { REFUSED_AFTERWARDS } from "./cues/holding-back.ts";
import { chanceOf, type Judging } from "./judging.ts";
import type { Mail } from "./mail.ts";
import { decide, sum } from "./model.ts";
import { toOrder, UNCLEAR } from "./orders.ts";
import { anyHas, has } from "./phrases.ts";
import { unitsFor } from "./quantities.ts";
import { askCap } from "./questions/figures.ts";
import { type Item, overlaps, withStance } from "./stance.ts";
import type { Bid } from "./talk.ts";
import { hasReservation, isCounterOffer, isVetoed } from "./vetoes.ts";

/** Goods are left out below `possible` and ordered from `sure`. Between the two the order is unclear. */
interface Bar {
  readonly possible: number;
  readonly sure: number;
}

const USUAL: Bar = { possible: 0.5, sure: 0.6 };
/** For goods that no cue orders, beside others that one does. */
const OUTSIDER: Bar = { possible: 0.55, sure: 0.75 };
/** For rows under a sentence that refuses something, which may be something else. */
const UNDER_REFUSAL: Bar = { possible: 0.9, sure: 0.9 };
const SURE_OF_CAP = 0.6;
/** Keeps goods that are all unlikely from being scaled up into an order. */
const LIKELIEST_MIN = 0.2;
const CHAIN = /^(?:(?:ITEM|N|,|and|plus) )+$/;

export function toPurchase(judging: Judging, bids: ReadonlyArray<Bid>): Act {
  const { weights, mail } = judging;
  const chances = orderChances(judging);
  const items = mail.items.map((item, at) => settled(item, chances[at] ?? 0, mail));
  if (isVetoed(mail, items)) return UNCLEAR;
  return toOrder(items, mail, (item, wanted) => {
    const bid = bids.find((each) => overlaps(each.item.goods, item.goods));
    const { best, chance } = decide(weights, askCap(item, wanted, mail, bid?.cents));
    if (best === null && bid && isCounterOffer(mail)) return undefined;
    // Only a cap above the one that was meant can cost the buyer anything.
    return chance((cap) => (cap ?? Infinity) >= (best ?? Infinity)) >= SURE_OF_CAP ? best : undefined;
  });
}

export function toAcceptance(mail: Mail): Act {
  const { items, body } = mail;
  const changesGoods = items.some(({ stance }) => stance === "refuse" || stance === "revise");
  // A list may be the quote with new quantities.
  const listsGoods = items.some((item) => item.sentence.isRow && unitsFor(item) !== undefined);
  return changesGoods || listsGoods || anyHas(body, AMENDS) || hasReservation(mail) || isVetoed(mail, items)
    ? UNCLEAR
    : { type: "accept" };
}

function orderChances(judging: Judging): number[] {
  const { items } = judging.mail;
  const alone = items.map((item) => {
    const [ordered, priced] = [chanceOf("order", item, judging), chanceOf("quote", item, judging)];
    // Goods are either ordered or priced, so evidence for the one counts against the other.
    const only = ordered * (1 - priced);
    return priced > 0.5 ? only / (only + (1 - ordered) * priced + Number.MIN_VALUE) : ordered;
  });
  const pooled = items.map((item) => {
    const peers = alone.filter((_, at) => standTogether(item, items[at] ?? item));
    return sum(peers) / peers.length;
  });
  // Something is being ordered, which raises the chances of all when even the likeliest is doubtful.
  const scale = Math.sqrt(Math.max(LIKELIEST_MIN, ...pooled));
  return pooled.map((chance) => chance / scale);
}

/** The counted goods of one list, whether in rows or in an unbroken chain, are ordered together or not at all. */
function standTogether(a: Item, b: Item): boolean {
  if (a === b) return true;
  const isLine = ({ goods }: Item): boolean => goods.counts.length > 0 && goods.mention.sort === "listed";
  if (a.source !== b.source || a.stance !== b.stance || !isLine(a) || !isLine(b)) return false;
  if (a.sentence.isRow && b.sentence.isRow) return true;
  const ends = [a, b].map(({ sentence, goods }) => sentence.offsets[goods.at] ?? 0);
  return CHAIN.test(a.sentence.skeleton.slice(Math.min(...ends), Math.max(...ends)));
}

function settled(item: Item, chance: number, mail: Mail): Item {
  const bar = barFor(item, mail);
  if (!bar || chance < bar.possible) return item.stance === "order" ? withStance(item, "report") : item;
  const goods = { ...item.goods, isOpen: item.goods.isOpen || chance < bar.sure };
  return { ...item, goods, stance: "order" };
}

/** Undefined for a plain refusal, and for a change to another line, which is for revisions.ts to follow. */
function barFor(item: Item, { items, thread }: Mail): Bar | undefined {
  const { goods, stance, sentence, source } = item;
  // A reply's subject was written for an earlier mail.
  if (thread.includes(sentence)) return undefined;
  const hasTwin = items.some(
    (other) => other !== item && other.stance !== "revise" && overlaps(other.goods, goods),
  );
  if ((stance === "refuse" || stance === "revise") && hasTwin) return undefined;
  if (stance === "refuse")
    return source === sentence || has(sentence.skeleton, REFUSED_AFTERWARDS) ? undefined : UNDER_REFUSAL;
  const isOutsider =
    stance !== "order" && items.some((other) => other.stance === "order" && other.goods.counts.length > 0);
  return isOutsider ? OUTSIDER : USUAL;
}
