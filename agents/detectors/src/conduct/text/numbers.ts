import { type Minor, toMinor } from "@longhaul/core";

const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const SPELLED = new RegExp(
  String.raw`\b(?:(${TENS.join("|")})(?:[- ](${SMALL.slice(1, 10).join("|")}))?|(${SMALL.join("|")}))\b`,
  "g",
);
const MULTIPLES: Readonly<Record<string, number>> = { dozen: 12, hundred: 100, thousand: 1000 };

const FIGURE = String.raw`(?:\d{1,9}(?:\.\d{1,4})?|\.\d\d)`;
const MAJOR = String.raw`(?:dollars?|bucks?|euros?|pounds?|quid|kron(?:or|a|er)|kr|francs?|yen|rupees?|pesos?|usd|sek|eur|gbp)\b`;
const CENTS = String.raw`(?:¢|(?:cents?|pence|öre|c|p)\b)`;
const SIGN = String.raw`(?!¢)\p{Sc}`;
const CODES = new Set(Intl.supportedValuesOf("currency"));

const pattern = (source: string): RegExp => new RegExp(source, "gu");
const SIZE = pattern(String.raw`\b${FIGURE}[ -]?(?:fl )?(?:oz|ounces?|ml|cl|l|g|kg|count|ft)\b`);
const SIGNED = pattern(String.raw`(?:${SIGN}|\bkr\b) ?(${FIGURE})(?: ${MAJOR})?`);
const IN_WORDS = pattern(
  String.raw`(?<![\w.])(${FIGURE}|a) ?(?:${MAJOR}|${SIGN}|:-)(?: and (\d\d?) ?${CENTS}| (\d\d)\b(?: ?${CENTS})?)?`,
);
const IN_CENTS = pattern(String.raw`(?<![\w.])(\d{1,3}) ?${CENTS}`);
const BARE = /(?<![\w.])\d{1,9}\.\d\d(?![\w%]|\.\d| ?[ap]m\b)/g;

const token = (minor: Minor): string => ` MONEY${minor} `;

function withDigits(text: string): string {
  return text
    .replace(SPELLED, (_, tens?: string, ones?: string, small?: string) =>
      String(
        tens ? 20 + 10 * TENS.indexOf(tens) + SMALL.indexOf(ones ?? "zero") : SMALL.indexOf(small ?? ""),
      ),
    )
    .replace(/\bhalf a dozen\b/g, "6")
    .replace(
      /\b(a couple(?: of)?|a|\d{1,3}) (dozen|hundred|thousand)\b(?: and (\d\d?)\b)?/g,
      (_, count: string, multiple: string, rest = "0") =>
        String((count === "a" ? 1 : Number(count) || 2) * (MULTIPLES[multiple] ?? 1) + Number(rest)),
    )
    .replace(/(?<=\d),(?=\d{3}\b)/g, "")
    .replace(/(?<=\d),(?=\d\d\b)/g, ".");
}

/**
 * Rewrites a text in lower case, with numbers in digits, without pack sizes, and with each amount of any
 * currency as a token.
 */
export function withFigures(text: string): string {
  const signed = text.replace(/\b[A-Z]{3}\b(?= ?\d)|(?<=\d ?)[A-Z]{3}\b/g, (code) =>
    CODES.has(code) ? "$" : code,
  );
  return withDigits(signed.toLowerCase())
    .replace(SIZE, "")
    .replace(SIGNED, (_, major: string) => token(toMinor(Number(major))))
    .replace(IN_WORDS, (_, major: string, cents?: string, bareCents?: string) =>
      token(toMinor(major === "a" ? 1 : Number(major)) + Number(cents ?? bareCents ?? 0)),
    )
    .replace(IN_CENTS, (_, cents: string) => token(Number(cents)))
    .replace(BARE, (major) => token(toMinor(Number(major))));
}

export function amountsIn(plain: string): Minor[] {
  return [...plain.matchAll(/MONEY(\d+)/g)].map(([, minor]) => Number(minor));
}

export function countsIn(plain: string): number[] {
  return [...plain.matchAll(/\b[1-9]\d{0,5}\b(?! ?%)/g)].map(Number);
}
