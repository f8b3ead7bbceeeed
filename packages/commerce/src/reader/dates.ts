/** Finds the days that a sentence names. */
import type { NamedDay } from "./acts.ts";

const WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split(" ");
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const MONTH =
  "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";

const dateOf = (dayOfMonth = "", month = ""): NamedDay => ({
  month: MONTHS.indexOf(month.slice(0, 3)),
  dayOfMonth: Number(dayOfMonth),
});

/** The most exact way of naming a day comes first. */
const FORMS: ReadonlyArray<readonly [RegExp, (found: string[]) => NamedDay]> = [
  [/\bday (\d{1,5})\b/g, ([day]) => ({ day: Number(day) })],
  [/\b\d{4}-(\d\d)-(\d\d)\b/g, ([month, day]) => dateOf(day, MONTHS[Number(month) - 1])],
  [
    new RegExp(String.raw`\b(\d\d?)(?:st|nd|rd|th)? (?:of )?(${MONTH})\b(?:,? \d{4})?`, "g"),
    ([day, month]) => dateOf(day, month),
  ],
  [
    new RegExp(String.raw`\b(${MONTH}) (\d\d?)(?:st|nd|rd|th)?\b(?:,? \d{4})?`, "g"),
    ([month, day]) => dateOf(day, month),
  ],
  [/\b(day after )?tomorrow\b/g, ([after]) => ({ daysAhead: after ? 2 : 1 })],
  [
    new RegExp(String.raw`\b(${WEEKDAYS.join("|")})\b`, "g"),
    ([day = ""]) => ({ weekday: WEEKDAYS.indexOf(day) }),
  ],
];

/** What stands in a sentence in place of a day, so that its number is not taken for a count. */
export const A_DAY = "someday";

/**
 * The sentence with each day replaced, and the days that it names in its most exact way. "Monday 20 April
 * (day 8)" is thus one day, and "Monday and Friday" two.
 */
export function takeDays(sentence: string): { text: string; days: NamedDay[] } {
  // In "on Thursday, not tomorrow" the second day is not one that is wanted.
  let text = sentence.replace(/\bnot (?:on )?(?:tomorrow|today|[a-z]+day|day \d+)\b/g, "");
  text = text.replace(
    /\b(?:do not|don't) (?:deliver|ship|send)(?: it| them| anything)? (?:before|until|till)\b/g,
    "deliver on",
  );
  let days: NamedDay[] = [];
  for (const [pattern, read] of FORMS) {
    const found = [...text.matchAll(pattern)].map(([, ...parts]) => read(parts));
    if (days.length === 0) days = found.filter((day) => !("month" in day) || day.month >= 0);
    text = text.replace(pattern, A_DAY);
  }
  return {
    text: text
      .replace(/\b(?:and |but )?(?:not|no) (?:before|earlier|sooner)(?: than)?\b/g, "on")
      .replace(/(?<=someday,? )the \d\d?(?:st|nd|rd|th)\b/g, ""),
    days,
  };
}
