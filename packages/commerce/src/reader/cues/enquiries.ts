/** Cues for asking about the range or the terms. See ../phrases.ts for the notation. */
import { phrases } from "../phrases.ts";

export const RANGE = phrases`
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

export const TERMS = phrases`
  (?:minimum|smallest) (?:order|spend|purchase)s?|(?:order|any|a|your) minimums?|moqs?
  terms (?:of sale|and conditions)
  (?:payment|credit|your|general|delivery|trade|account) terms|(?<!(?:instead of|than|on|my|usual) )net N
  charge for (?:delivery|shipping|freight)(?=.*\?)
  what (?:\w+ ){1,3}(?:lead times?|delivery (?:days|fees?|charges?))(?!.*ITEM)
`;

export const TRADE = phrases`
  lead times?|do you|are you|prices|pricing|costs?|(?:delivery|shipping|freight)(?! date)|deliver|van|minimum
  pay(?:ment)?|how (?:long|do i|does|many days)|account|terms|policy|products|wholesale|rates|suppliers?
  distributors?|customers?|information|carry|range|list|areas?|cut off|quote|sheet|offer|sell|stock
`;
