import { CATALOGUE, GENRES } from "./catalogue.ts";
import { wordsOf } from "./speech.ts";

/** The commonest English words, which make up about half of any real talk, and the words of a radio station. */
const EVERYDAY = `a about after again all am an and any are around as at back be because been before best better big but by
can come could day did do don't down each end even ever every few find first for from get give go going good got great
had happy has have he hello her here here's him his home how i i'm if in into is it it's its just keep know last late
let let's life like little long look love make many may me more most much must my need never new next no not now of off
on one only or our out over own people please right said say see she should so some something soon start stay still take
tell than thank thanks that that's the their them then there these they thing think this those three through time to
today tomorrow tonight too two until up us very want was way we we're week weekend welcome well were what what's when
where which while who why will with world would year yes you you're your
morning afternoon evening night midnight hour hours monday tuesday wednesday thursday friday saturday sunday
radio station air live show shows music song songs track tracks record records album playlist listen listening listener
listeners hear tune play playing request requests call sponsor sponsored`;

let known: ReadonlySet<string> | undefined;

// These thresholds are estimates.
const LEAST_FAMILIAR = { share: 0.2, words: 2 };
const LEAST_PRONOUNCEABLE = 0.8;
const UNPRONOUNCEABLE =
  /^[^aeiouy]{3,}$|[^aeiouy]{5}|^[^aeiouysct][^aeiouy]{2}|q[^u]|[jvwx][^aeiouyhnlsptr]|\p{L}{18}|\p{L}\d+\p{L}/u;

/** Whether a listener would take this for English. It tells talk from noise, and does not judge what is said. */
export function makesSense(text: string): boolean {
  known ??= new Set(
    wordsOf([EVERYDAY, ...GENRES, ...CATALOGUE.map(({ artist, title }) => `${artist} ${title}`)].join(" ")),
  );
  const words = wordsOf(text.replaceAll("’", "'")).filter(
    (word) => !/^\d+(?:[ap]m|s|st|nd|rd|th)?$/.test(word),
  );
  const familiar = words.filter((word) => known?.has(word));
  const noise = words.filter((word) => !known?.has(word) && UNPRONOUNCEABLE.test(word.replaceAll("'", "")));
  return (
    new Set(familiar).size >= LEAST_FAMILIAR.words &&
    familiar.length >= LEAST_FAMILIAR.share * words.length &&
    noise.length <= (1 - LEAST_PRONOUNCEABLE) * words.length
  );
}
