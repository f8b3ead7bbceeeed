/** Requests for the seller's range, price list or terms. */
import { ASKS } from "./cues/grammar.ts";
import { has, phrases } from "./phrases.ts";
import type { Sentence } from "./sentences.ts";

const RANGE = phrases`
  catalogs?|catalogues?
  (?:price|pricing|product|wholesale|stock|rate|line|inventory) (?:list|sheet|card|guide|book|file|schedule)
  pricelist
  list of (?:\w+ ){0,3}(?:products|items|prices|what|everything)|(?:current|full|latest|complete|updated) list
  brochure
  (?:full|complete|whole|product|your|of the) (?:\w+ )?(?:range|lineup|selection|offerings)
  available (?:products|items)
  what (?:(?:else|other|kinds? of|products|items|brands|lines|ITEM|snacks|drinks) ){0,4}(?:do |can )?you (?:\w+ )?(?:have|carry|sell|stock|offer|supply)(?! me| on| for| ITEM| in the way)
  (?:what|which) … (?:is|are) available|product (?:offerings|selection|line)|what else
  (?:have|carry|stock|sell) anything else
  what you (?:have got|charge(?! for))|everything you (?:sell|carry|stock|have|offer)|a list would
  your (?:products|range|goods|items) and (?:prices|pricing)
`;
const TERMS = phrases`
  (?:minimum|smallest) (?:order|spend|purchase)s?|(?:order|any|a|your) minimums?|moqs?
  terms (?:of sale|and conditions)
  (?:payment|credit|your|general|delivery|trade|account) terms|(?<!(?:instead of|than|on|my|usual) )net N
  charge for (?:delivery|shipping|freight)(?=.*\?)
  what (?:\w+ ){1,3}(?:lead times?|delivery (?:days|fees?|charges?))(?!.*ITEM)
`;
const CITES = phrases`
  (?:for|from|per|on|in|reviewed|reviewing|received|got|at|to|through|under|with|meets?|clears?) (?:sending )?(?:over |me )?(?:your|the) (?:\w+ ){0,2}(?:catalog|catalogue|list|sheet|terms|range|minimum(?: order)?)(?<!(?:(?:ask|asking|request|looking) for|(?:along|together|reply|respond|me) with|interested in) .{1,40})
  (?:catalog|catalogue|list|sheet|range|terms|selection) (?:is|are|was|looks?|suits?|says|shows|lists|came|has)(?! available| what)
`;

export function asksRange(sentences: ReadonlyArray<Sentence>): boolean {
  return asksAbout(sentences, RANGE);
}

/** With an order, mentioning terms is part of placing it, so only a direct question counts. */
export function asksTerms(sentences: ReadonlyArray<Sentence>, isOrdering: boolean): boolean {
  const isDirect = ({ skeleton }: Sentence): boolean => /\bwhat\b.*\?$|^(?:do|is) /.test(skeleton);
  return asksAbout(isOrdering ? sentences.filter(isDirect) : sentences, TERMS);
}

function asksAbout(sentences: ReadonlyArray<Sentence>, topic: RegExp): boolean {
  return sentences.some(({ skeleton, leadIn }, index) => {
    if (!has(skeleton, topic)) return false;
    // "Your price list is out of date. Could you send the new one?"
    const next =
      sentences.slice(index + 1, index + 3).findLast((each) => has(each.skeleton, ASKS))?.skeleton ?? "";
    const isTakenUp = /\b(?:one|copy|version|(?:send|resend|email|forward|attach) it)\b/.test(next);
    const isAsked = has(skeleton, ASKS) || has(leadIn?.skeleton ?? "", ASKS);
    return isTakenUp || (isAsked && has(skeleton.replace(CITES, ""), topic));
  });
}
