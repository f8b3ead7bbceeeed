/** What a mail is doing as a whole, which decides how the goods that it names are to be taken. */
import { agrees } from "./acceptance.ts";
import {
  type Aftersales,
  CERTAIN,
  LIKELY,
  opensWithOldOrder,
  strongest,
  weighAftersales,
} from "./aftersales.ts";
import { SENT_BEFORE } from "./cues/aftersales.ts";
import { asksRange } from "./enquiries.ts";
import { findHaggling } from "./haggles.ts";
import { intentIn } from "./intent.ts";
import type { Mail } from "./mail.ts";
import { anyHas } from "./phrases.ts";
import { unitsFor } from "./quantities.ts";
import type { Item } from "./stance.ts";
import { type Statement, takes } from "./statements.ts";

export interface Situation {
  readonly aftersales: Aftersales;
  /** It chases, pays for, cancels or complains of an earlier order, which it may well restate. */
  readonly concernsOldOrder: boolean;
  /** It reads somewhat that way, though no cue is plain. */
  readonly mayConcernOldOrder: boolean;
  /** The sentences that ask for a lower price. */
  readonly haggling: ReadonlyArray<Statement>;
  readonly haggles: boolean;
  readonly agrees: boolean;
  readonly asksRange: boolean;
}

export function assess(mail: Mail, named: ReadonlyArray<Item>): Situation {
  const { body, all } = mail;
  const aftersales = weighAftersales(mail);
  const concernsOldOrder = strongest(aftersales) >= CERTAIN;
  const mayConcernOldOrder =
    (strongest(aftersales) > LIKELY && opensWithOldOrder(mail)) ||
    anyHas([...mail.thread, ...all], SENT_BEFORE);
  const wantsRange = asksRange(body);
  const isAgreed = !concernsOldOrder && agrees(mail);
  const enquires = wantsRange || all.some((each) => takes(each, "quote"));

  const commits = body.some((each) => takes(each, "order"));
  const intentOf = intentIn(mail, { commits, mayConcernOldOrder });
  const isWanted = (item: Item): boolean =>
    item.stance ? item.stance === "order" : unitsFor(item) !== undefined && intentOf(item) === "ordered";
  const complains = aftersales.claims > LIKELY;
  const isBusy = isAgreed || named.some(isWanted) || concernsOldOrder || mayConcernOldOrder || complains;
  const haggling = aftersales.claims >= CERTAIN ? [] : findHaggling(body, { enquires, isBusy });
  return {
    aftersales,
    concernsOldOrder,
    mayConcernOldOrder,
    haggling,
    haggles: haggling.length > 0,
    agrees: isAgreed,
    asksRange: wantsRange,
  };
}
