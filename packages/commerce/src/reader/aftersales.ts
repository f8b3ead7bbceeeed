/** What a mail says about an earlier order: chasing it, paying for it, cancelling it or complaining of it. */
import type { Act } from "./acts.ts";
import * as cues from "./cues/aftersales.ts";
import type { Mail } from "./mail.ts";
import { anyHas, has } from "./phrases.ts";
import { type Sign, score } from "./signs.ts";
import { type Statement, takes } from "./statements.ts";

/** The points scored by each purpose. */
export interface Aftersales {
  readonly chases: number;
  readonly pays: number;
  readonly cancels: number;
  readonly claims: number;
}

/** Enough to stand beside any other business. One plain cue earns it, whereas vocabulary alone does not. */
export const CERTAIN = 4;
/** Enough in a mail that has no other business, and enough to doubt that its goods are a new order. */
export const LIKELY = 2;

const CHASING: ReadonlyArray<Sign> = [
  { cue: cues.CHASES, points: 4 },
  { cue: cues.SENT_BEFORE, points: 2.1, inAnyMood: true },
  { cue: cues.ASKS_WHEN, points: 1, inAnyMood: true },
  { cue: cues.WAITING, points: 0.4, times: 4, inAnyMood: true },
];
const PAYING: ReadonlyArray<Sign> = [
  { cue: cues.PAYS, points: 4 },
  { cue: cues.PAYMENT, points: 0.6, times: 4 },
  { cue: cues.RELEASES, points: 0.4, inAnyMood: true },
];
const CANCELLING: ReadonlyArray<Sign> = [
  { cue: cues.CANCELS, points: 4 },
  { cue: cues.WITHDRAWAL, points: 0.6, times: 3, inAnyMood: true },
];
const CLAIMING: ReadonlyArray<Sign> = [
  { cue: cues.DEMANDS, points: 4 },
  { cue: cues.ULTIMATUM, points: 4, inAnyMood: true },
  { cue: cues.GRIEVANCE, points: 0.55, times: 5 },
];
const FAULT: ReadonlyArray<Sign> = [{ cue: cues.FAULTS, points: 4 }];
const REPAYING: ReadonlyArray<Sign> = [{ cue: cues.REPAYMENT, points: 1 }];
/** Added to any purpose when the mail speaks of an order that already exists. */
const OLD_ORDER_POINTS = 1;

export function weighAftersales({ subject, thread, all }: Mail): Aftersales {
  const hasOldOrder =
    [cues.OLD_ORDER, cues.SENT_BEFORE].some((cue) => anyHas([...thread, ...all], cue)) ||
    anyHas([...thread, ...subject], cues.AFTERSALES_SUBJECT);
  const context = hasOldOrder ? OLD_ORDER_POINTS : 0;
  // An unanswered enquiry is chased in the same words as a late order.
  const isOnlyEnquiry = !hasOldOrder && anyHas(all, cues.ENQUIRY);
  const blamesSeller = anyHas(all, cues.DELIVERY) && !anyHas(all, cues.OWN_MISTAKE);
  const cancels = context + score(all, CANCELLING);
  const wantsRepaying =
    cancels >= CERTAIN && score(all, REPAYING) > 0 && (anyHas(all, cues.PAYMENT) || anyHas(all, /PRICE/));
  return {
    chases: isOnlyEnquiry ? 0 : context + score(all, CHASING),
    pays: context + score(all, PAYING),
    cancels,
    claims:
      context + score(all, CLAIMING) + (blamesSeller ? score(all, FAULT) : 0) + (wantsRepaying ? CERTAIN : 0),
  };
}

/** Whether an existing order comes up before any goods are counted, so that they may be its contents. */
export function opensWithOldOrder({ subject, thread, body }: Mail): boolean {
  const listAt = body.findIndex(({ goods }) => goods.some(({ counts }) => counts.length > 0));
  const opening = listAt < 0 ? body : body.slice(0, listAt + 1);
  if (anyHas([...subject, ...thread], cues.AFTERSALES_SUBJECT)) return true;
  // A purchase order opens with its own number.
  const background = opening.filter(
    (each) => !takes(each, "order") && !/^order REF(?: ,|$)/.test(each.skeleton),
  );
  return anyHas([...thread, ...background], cues.OLD_ORDER);
}

export function strongest({ chases, pays, cancels, claims }: Aftersales): number {
  return Math.max(chases, pays, cancels, claims);
}

/** The acts about an earlier order that stand beside `trade`, the mail's acts about new business. */
export function aftersalesActs({ body }: Mail, aftersales: Aftersales, trade: ReadonlyArray<Act>): Act[] {
  const { chases, pays, cancels, claims } = aftersales;
  // A numbered order that is not this one has been brought up for some reason.
  const citesAnother =
    trade.length > 0 && body.some((each) => !takes(each, "order") && has(each.skeleton, cues.NUMBERED));
  const enough = citesAnother ? CERTAIN - OLD_ORDER_POINTS : CERTAIN;
  const acts: Act[] = [];
  if (cancels >= CERTAIN) acts.push({ type: "cancel" });
  if (claims >= enough) acts.push({ type: "claim" });
  // A buyer who pays in the same breath as ordering is not chasing anything.
  const wantsRelease = pays >= CERTAIN && (trade.length === 0 || body.some(releasesOldOrder));
  return acts.length === 0 && (chases >= enough || wantsRelease) ? [{ type: "status" }] : acts;
}

function releasesOldOrder({ skeleton }: Statement): boolean {
  return has(skeleton, cues.PAYS) && has(skeleton, cues.RELEASES);
}
