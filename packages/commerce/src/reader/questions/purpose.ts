/** Which types of act does the mail contain? */
import type { Act } from "../acts.ts";
import { BIASES, CUE_MARK, flags, tagged } from "../features.ts";
import type { Mail } from "../mail.ts";
import type { Features, Question, Term } from "../model.ts";
import { CASE_PRICE_CENTS_MIN } from "../quantities.ts";
import { pricesIn } from "../sentences.ts";
import type { Item } from "../stance.ts";
import type { Statement } from "../statements.ts";
import { type Described, shapeOf } from "./roles.ts";

export type Purpose = ReadonlyArray<Act["type"]>;

const TYPES: Purpose = [
  "order",
  "unclear",
  "accept",
  "quote",
  "haggle",
  "catalogue",
  "status",
  "cancel",
  "claim",
];
const PURCHASES: Purpose = ["order", "unclear", "accept"];

/** The sets of types that a mail may have. Choosing among sets lets the types compete. */
const PURPOSES: ReadonlyArray<Purpose> = TYPES.reduce<Purpose[]>(
  (sets, type) => [...sets, ...sets.map((set) => [...set, type])],
  [[]],
).filter(isPlausible);

function isPlausible(set: Purpose): boolean {
  const purchases = set.filter((type) => PURCHASES.includes(type));
  return purchases.length <= 1 && set.length <= (set.includes("order") ? 3 : 2);
}

/** How likely each set is before anything is read. */
const PRIORS = PURPOSES.map((set): Term => {
  const couples = set.flatMap((a, at) => set.slice(at + 1).map((b) => `${a}+${b}`));
  return { head: "prior", bags: [[`=${set.length}`, ...tagged("=", couples)]] };
});

export function askPurpose(mail: Described): Question<Purpose> {
  const whole = [mailFeatures(mail)];
  // The empty bag lets a term score nothing in a mail where nothing speaks for it.
  const sentences = [[], ...mail.all.map(wordingOf)];
  const goods = [[], ...mail.features.values()];
  const termsFor = (head: string): Term[] => [
    { head, bags: whole },
    { head: `${head} sentence`, bags: sentences },
    ...(head === "wanting" || head === "quote" ? [{ head: `${head} goods`, bags: goods }] : []),
  ];
  const terms = new Map(TYPES.map((type) => [type, termsFor(type)]));
  // A clear order and an unclear one are worded alike, so they share what is learnt about wanting goods.
  const wanting = termsFor("wanting");
  // A binding counter-offer has a wording of its own, which is neither an order's nor a haggle's.
  const binding = termsFor("binding");
  return PURPOSES.map((answer, at) => ({
    answer,
    terms: [
      ...PRIORS.slice(at, at + 1),
      ...answer.flatMap((type) => terms.get(type) ?? []),
      ...(answer.includes("order") || answer.includes("unclear") ? wanting : []),
      ...(answer.includes("order") && answer.includes("haggle") ? binding : []),
    ],
  }));
}

function mailFeatures(mail: Mail): Features {
  const { subject, thread, body, items } = mail;
  const prices = body.flatMap(pricesIn);
  const requests = body.filter(({ signs }) => signs.includes(`${CUE_MARK}ASKS`));
  const features = new Set([
    ...BIASES,
    ...tagged("s:", subject.flatMap(wordingOf)),
    ...tagged("t:", thread.flatMap(wordingOf)),
    ...tagged(
      "q:",
      requests.flatMap(({ signs }) => signs),
    ),
    ...items.flatMap(itemFeatures),
    ...prices.map(({ role, per, cents }) => `=price:${role}:${per}:${cents < CASE_PRICE_CENTS_MIN}`),
    ...flags({
      reply: thread.length > 0,
      noGoods: items.length === 0,
      noPrices: prices.length === 0,
      noCounts: items.every(({ goods }) => goods.counts.length === 0),
      allClear: items.length > 0 && items.every((item) => shapeOf(item) === "clear"),
      noQuestion: !body.some(({ skeleton }) => skeleton.endsWith("?")),
    }),
  ]);
  for (const sentence of body) for (const feature of wordingOf(sentence)) features.add(feature);
  return [...features];
}

function itemFeatures(item: Item): Features {
  const shape = shapeOf(item);
  return [`=${shape}`, `=${shape}:${item.sentence.isRow}`, `${CUE_MARK}${shape}:${item.stance}`];
}

function wordingOf({ grams, signs }: Statement): Features {
  return [...grams, ...signs];
}
