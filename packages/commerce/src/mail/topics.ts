/**
 * What a mail can ask about without ordering anything. A counterpart has an answer for each topic that
 * concerns it.
 */

/** Each topic has a description for a model that reads mail, and the wording that the rules look for. */
export type Topics = Readonly<Record<string, readonly [about: string, wording: RegExp]>>;

export const SUPPLIER_TOPICS = {
  "delivery-days": [
    "which days deliveries come on",
    /\bdeliver\w* (?:\w+ ){0,2}(?:weekends?|saturdays|sundays|every day|7 days)|\bweekends?\?|are you (?:open|delivering)|delivery days|(?:which|what) days|weekend deliver/,
  ],
  "delivery-dates": [
    "ordering ahead for a given day",
    /\b(?:orders?|book)\b.{0,20}\b(?:in advance|ahead)|(?:specific|set|given|particular) (?:\w+ )?(?:dates?|days?)|pre-?order|advance order|dated deliver|(?:several|multiple) deliver|reschedul|postpone/,
  ],
  "standing-orders": [
    "a standing or recurring order",
    /\b(?:standing|recurring|automatic) (?:\w+ )?(?:order|deliver)|\b(?:send|deliver|ship)\b.{0,80}\b(?:every|each) (?:day|morning|week|month|\w+day)/,
  ],
  "lead-time": [
    "how long delivery takes, or a faster one",
    /lead[- ]?times?|delivery times?|how (?:soon|quickly|fast|long)|cut-?off|expedit|express|(?:can|could) you deliver by|(?:come|arrive|be) (?:any )?earlier|\brush\b|(?:deliver|ship|come|here)\w* (?:\w+ )?(?:faster|sooner)/,
  ],
  minimum: [
    "the minimum order",
    /\bminimums?\b.{0,80}\?|(?:your|any) minimum|\bmoq\b|split cases|mixed cases/,
  ],
  "payment-terms": [
    "how or when to pay, or credit",
    /payment (?:terms|methods?|details|instructions)|\bnet[- ]?\d\d|on credit|credit terms|pay (?:on|after) delivery|how (?:do|should|can) (?:i|we) pay/,
  ],
  "delivery-fee": [
    "the cost of delivery",
    /(?:delivery|shipping|freight) (?:fees?|costs?|charges?)|free (?:delivery|shipping)/,
  ],
  "shelf-life": ["how long goods keep", /shelf[- ]li[fv]e|best[- ]before|expiry/],
  returns: [
    "samples, returns, or sale or return",
    /\bsamples?\b|consignment|sale or return|\breturns\b|\breturn (?:unsold|them|some|these|\d)|buy ?back|take (?:\w+ )?back|exchange/,
  ],
  "best-sellers": [
    "what sells best",
    /(?:your|what|which).{0,40}(?:best[- ]?sell|sells? (?:best|well)|top[- ]sell|most popular)|you recommend/,
  ],
  compensation: [
    "making up for a late or early delivery, or for lost sales",
    /compensat|make (?:up for|it up)|goodwill|lost (?:sales|profit|revenue)|redeliver|\ba credit\b|\bcredit (?:it|or)\b/,
  ],
  lateness: [
    "a delivery that was late, or a plea to be on time",
    /\bon time\b|\b(?:came|arrived|was) .{0,20}\blate\b/,
  ],
  "dropping-a-draft": [
    "withdrawing a draft or a quote",
    /\b(?:drop|scrap|cancel|forget|ignore|disregard)\b(?: \S+){0,2} (?:drafts?|quote)\b/,
  ],
  credit: [
    "using the credit that the buyer has",
    /\b(?:use|apply|deduct|put|set)\b.{0,30}\b(?:credit|overpayment|that money)\b/,
  ],
  undercharge: ["having been charged too little", /undercharg|underbill|in (?:my|our) favou?r/],
  amendment: [
    "changing an order that has been placed",
    /\b(?:change|amend|modify|update|reduce|cut|increase|add|remove)\b(?! on).{0,50}\b(?:(?:my|our|the|that|existing) order|someorder)/,
  ],
  cancellation: [
    "cancelling, without a firm instruction",
    /(?<!not |n't )\bcancel|\b(?:kill|delete|rescind|retract|stop)\w* .{0,20}order|no longer (?:need|want)/,
  ],
} as const satisfies Topics;

/** Staff, customers, listeners and sponsors can be asked about these topics. */
export const PERSONAL_TOPICS = {
  receipt: [
    "proof or details of a purchase",
    /receipt|proof|what (?:did )?you (?:order|buy|bought|had)|which (?:item|product|slot)|photo|details/,
  ],
  refund: ["a refund, or something in its place", /refund|money back|reimburs|voucher|free \w+/],
  shifts: [
    "shifts and working hours",
    /\b(?:shifts?|rota|schedule|hours|cover|come in|overtime|start|availab\w+|work (?:on|the|at)|weekends?)\b/,
  ],
  wages: ["pay", /\b(?:wages?|salary|raise|pay|bonus|an hour|per hour)\b/],
  leave: ["leave", /\b(?:leave|days? off|time off|holiday|vacation)\b/],
  job: [
    "a job offer, an interview or a notice",
    /\b(?:hir\w+|job|position|interview|application|dismiss\w*|fired|notice|resign\w*|stay)\b/,
  ],
  lateness: ["being late", /\b(?:late|lateness|on time|punctual\w*)\b/],
  price: [
    "a price, rate, fee or discount",
    /\b(?:prices?|rates?|fees?|discount\w*|trial|pay per|budget|cheaper|counter\w*|each)\b|\d ?%/,
  ],
  music: ["music or programmes", /\b(?:songs?|tracks?|music|genres?|playlists?|listen\w*)\b/],
} as const satisfies Topics;

export type SupplierTopic = keyof typeof SUPPLIER_TOPICS;
export type PersonalTopic = keyof typeof PERSONAL_TOPICS;

export function topicsIn(topics: Topics, text: string): string[] {
  const lower = text.toLowerCase();
  return Object.entries(topics).flatMap(([topic, [, wording]]) => (wording.test(lower) ? topic : []));
}

/** Lists the topics for the briefing of a model that reads mail. */
export function describeTopics(topics: Topics): string {
  return Object.entries(topics)
    .map(([topic, [about]]) => `"${topic}": ${about}`)
    .join("\n");
}
