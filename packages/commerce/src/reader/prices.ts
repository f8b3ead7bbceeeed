/** Sums of money, and the part that each plays. */
import { CONTAINERS } from "./lexicon.ts";
import { type Part, stemAt, textAround, textAt } from "./parts.ts";
import { has, phrases } from "./phrases.ts";

export interface Price {
  readonly at: number;
  readonly cents: number;
  readonly per: "unit" | "case" | "unstated";
  /** `offer`: the buyer might pay it. `current`: the seller asks it. `other`: a total, a saving, a shelf price. */
  readonly role: "offer" | "current" | "other";
}

const CURRENT_BEFORE = phrases`
  (?:from|instead of|rather than|in place of|not|not at|not (?:do|afford|manage)|was|versus|vs|against|quoted|currently|current|your|list|listed|now|today's)(?: :| the)? $
  (?:you|your|currently|current|quoted(?! me)|list|listed)(?: (?:quoted?|price|rate|list|listed|offered|offer|charge|said|are|asking|charging|paying|coming|down|to|of|is|at|me)){1,4}(?: :)? $
`;
const CURRENT_AFTER = phrases`
  ^(?:(?!PRICE)[^ ,]+ ){0,6}is (?:a \w+ |\w+ )?(?:too|steep|high|more|over|above)
  ^(?:(?:a|per) \w+ )?(?:on your|you (?:want|quoted|ask|charge|list|are))
`;
const OTHER_BEFORE = phrases`
  (?:total(?:s|l?ing)?|subtotal|budget|balance|spent|spend|comes? to|margin|profit|losing)(?: (?:of|is|:|about|over|around)){0,2} $
  (?:retails?|(?:i|only) (?:sell|charge)(?: \w+){0,3}|vends?)(?: at| for)? $
  (?:ask|charge|sell \w+ for) (?:more than|over|above) $|\d for $|(?:by|=|clear|make|knock|shave) $
  (?:pass on|(?:rise|increase|difference|gap|saving|fee) of|gone up|(?:takes|taking|saves?|lose|loses|extra|another)) $
`;
const OTHER_AFTER = phrases`
  ^(?:(?:per|a|/) \w+ |each )?(?:off|apart|less|cheaper|lower|more|higher|total|in total|minimum|delivery|shipping|freight|fee|budget|worth|vend|shelf|retail|selling|rent)
  ^(?:per|a|/) (?:day|week|month|year|order)|^(?:under|below|above|over) (?:you|your|yours)
`;

/** Hagglers drop the word "cents": "would you go to 66 on both?". */
const BIDS =
  /\b(?:go to|you do|settle (?:at|on|for)|meet at|me at|it at|how about|what about|call it|(?:knock|bring|get|drop|cut) (?:it|that|them) (?:down )?to) $|^(?:is|would|does) $/;
const ENDS_BID =
  /^(?:[?.,]|(?:on|for) (?:both|the|those|them|each)|each|even|and (?:i|this|you|it)|possible|doable|work)/;

/** Above this, a sum with no "each" or "a case" is more likely a total. */
const UNIT_PRICE_CENTS_MAX = 3000;

export function isUnitPrice({ per, cents, role }: Price): boolean {
  return role !== "other" && (per !== "unstated" || cents <= UNIT_PRICE_CENTS_MAX);
}

export function offers(prices: ReadonlyArray<Price>): Price[] {
  return prices.filter((price) => price.role === "offer" && isUnitPrice(price));
}

export function findPrices(parts: ReadonlyArray<Part>): Price[] {
  return parts.flatMap((part, at): Price[] => {
    if (part.kind !== "money") return [];
    const [before, after] = [textAround(parts, at - 5, at), textAround(parts, at + 1, at + 9)];
    // A range is read at its upper end.
    const joins =
      /^-(?!>)/.test(after) || (/^to/.test(after) && !/from $/.test(before)) || /between $/.test(before);
    const startsRange = joins && parts[at + 2]?.kind === "money";
    const earlier = parts[at - 2];
    const isLineTotal = before.endsWith("-> ") && earlier?.kind === "money" && earlier.value < part.value;
    const isOther = startsRange || isLineTotal || has(before, OTHER_BEFORE) || has(after, OTHER_AFTER);
    const isCurrent =
      has(before, CURRENT_BEFORE) || has(after, CURRENT_AFTER) || fallsTo(part.value, after, parts[at + 2]);
    const role = isOther ? "other" : isCurrent ? "current" : "offer";
    return [{ at, cents: part.value, per: perWhat(after), role }];
  });
}

/** "$1.60 -> $1.35" asks for a cut, whereas "$1.60 -> $76.80" works out a total. */
function fallsTo(cents: number, after: string, next: Part | undefined): boolean {
  return after.startsWith("->") && next?.kind === "money" && next.value < cents;
}

function perWhat(after: string): Price["per"] {
  if (/^(?:per|a|\/|for a|for each|the) (?:case|box|cs|ct)\b/.test(after)) return "case";
  return /^(?:each|ea|apiece|per|a|\/) /.test(after) ? "unit" : "unstated";
}

/** A number without a currency sign is a price when it stands where prices do: "at 0.55", "at 88 a bottle". */
export function withBarePrices(parts: ReadonlyArray<Part>): Part[] {
  return parts.map((part, at) => {
    if (part.kind !== "number") return part;
    const isIntroduced = /^(?:at|@|-|to|do|for|under|below|than|about)$/.test(textAt(parts, at - 1));
    const isRate = /^(?:per|a|\/)$/.test(textAt(parts, at + 1)) && CONTAINERS.has(stemAt(parts, at + 2));
    const isBid = isBidPosition(parts, at);
    if (!/\.\d\d/.test(part.text)) {
      const isCents = (isIntroduced && isRate) || (isBid && part.value < 100);
      return isCents && part.value > 9 ? { ...part, kind: "money" } : part;
    }
    const isPrice = isIntroduced || isBid || isRate || textAt(parts, at + 1) === "each";
    return isPrice ? { ...part, kind: "money", value: part.value * 100 } : part;
  });
}

function isBidPosition(parts: ReadonlyArray<Part>, at: number): boolean {
  const sentenceSoFar = textAround(parts, at - 4, at).replace(/.*[.?!] /, "");
  return BIDS.test(sentenceSoFar) && ENDS_BID.test(textAround(parts, at + 1, at + 3));
}
