/** Ways to spoil a valid file. A mutation is plain data, so that a failure shrinks and prints well. */
import fc from "fast-check";

/** Written as JSON, which YAML reads too. */
const ODD_VALUES = [
  ...String.raw`null true 0 -1 1 3 0.5 2147483648 9007199254740991 1e21 -1e308 1e999 "" "\u0020" "x" "0" "\u0000"
    "\ud800" "__proto__" "constructor" "../x" "a.0.b" [] [null] [[]] [0,0] ["x","x"] [{}] {} {"name":null}
    {"toString":1,"valueOf":1} {"__proto__":{"a":1}} {"length":1e9} {"":""}`.split(/\s+/),
  JSON.stringify("x".repeat(100_000)),
  `[${"0,".repeat(10_000)}0]`,
  ...[90, 2000, 20_000].flatMap((depth) => [
    "[".repeat(depth) + "]".repeat(depth),
    `${'{"a":'.repeat(depth)}0${"}".repeat(depth)}`,
  ]),
];
const ODD_TEXTS = [
  ...`" ' , ; : | \\ ( [ { } < > & &a *a <<: !!set --- # = $ % - . / x 0 9 ½ é 😀 <div> =?utf-8?B? __proto__ constructor`.split(
    " ",
  ),
  ..." \t\r\n\0\ufeff\u202e",
];
const ODD_NUMBERS =
  `0 -1 0.0001 13 99999 1048576 4294967296 1e99 NaN ${"9".repeat(30)} ${"9".repeat(400)}`.split(" ");

const choose = <A>(choices: ReadonlyArray<A>, pick: number): A => choices[pick % choices.length] as A;

type Mutator = (text: string, at: number, pick: number) => string;

/** `at` is a place, and any number will do. */
const splicing =
  (change: (rest: string, pick: number) => string): Mutator =>
  (text, at, pick) => {
    const start = at % (text.length + 1);
    return text.slice(0, start) + change(text.slice(start), pick);
  };

const onLines =
  (change: (lines: string[], index: number, pick: number) => string[]): Mutator =>
  (text, at, pick) => {
    const lines = text.split("\n");
    return change(lines, at % lines.length, pick).join("\n");
  };

const onMatch =
  (pattern: RegExp, change: (found: string[], pick: number) => string): Mutator =>
  (text, at, pick) => {
    const matches = [...text.matchAll(pattern)];
    if (matches.length === 0) return text;
    const { index, 0: old } = choose(matches, at);
    const found = matches.map(([each]) => each);
    return text.slice(0, index) + change(found, pick) + text.slice(index + old.length);
  };

/** Changes one value of a JSON document, or of one line of JSONL. */
const onValue =
  (change: (all: unknown[], pick: number) => string | undefined): Mutator =>
  (text, at, pick) => {
    const lines = text.split("\n");
    const index = at % lines.length;
    try {
      const all: unknown[] = [];
      const value: unknown = JSON.parse(lines[index] ?? "", (_, each: unknown) => (all.push(each), each));
      const written = change(all, pick);
      let left = Math.floor(at / lines.length) % all.length;
      const marked = JSON.stringify(value, (_, each: unknown) => (left-- === 0 ? written && "@@" : each));
      return lines
        .with(
          index,
          marked.replace('"@@"', () => written ?? ""),
        )
        .join("\n");
    } catch {
      // It is not JSON, or no longer.
      return text;
    }
  };

const utf8 = (text: string): string => Buffer.from(text).toString("latin1");

const MUTATORS = {
  byte: splicing((rest, pick) => String.fromCharCode(pick % 256) + rest.slice(1)),
  cut: splicing(() => ""),
  gap: splicing((rest, pick) => rest.slice(1 + (pick % 40))),
  insert: splicing((rest, pick) => utf8(choose(ODD_TEXTS, pick)) + rest),
  flood: splicing((rest, pick) => utf8(choose(ODD_TEXTS, pick)).repeat(10_000) + rest),
  stutter: splicing((rest, pick) => rest.slice(0, 1 + (pick % 20)).repeat(1000) + rest),
  dropLine: onLines((lines, index) => lines.toSpliced(index, 1)),
  copyLine: onLines((lines, index, pick) => lines.toSpliced(index, 0, choose(lines, pick))),
  number: onMatch(/\d+/g, (_, pick) => choose(ODD_NUMBERS, pick)),
  word: onMatch(/[a-z][\w-]*/gi, choose),
  text: onMatch(/(?<=:)"[^"\\]*"/g, choose),
  oddValue: onValue((_, pick) => choose(ODD_VALUES, pick)),
  otherValue: onValue((all, pick) => JSON.stringify(choose(all, pick))),
  dropValue: onValue(() => undefined),
} satisfies Record<string, Mutator>;

type Kind = keyof typeof MUTATORS;
export type Mutation = readonly [kind: Kind, at: number, pick: number];

const OF_VALUES: Kind[] = ["oddValue", "otherValue", "dropValue", "text"];
const OF_TEXT = (Object.keys(MUTATORS) as Kind[]).filter((kind) => !OF_VALUES.includes(kind));

/** Most changes to the bytes of JSON stop at its parser, so there most are to values. */
export function mutations(isJson: boolean): fc.Arbitrary<Mutation[]> {
  const ofText = fc.constantFrom(...OF_TEXT);
  const ofJson = fc.constantFrom<Kind>(...OF_VALUES, "oddValue", "number");
  const one = fc.tuple(
    isJson ? fc.oneof(ofText, { arbitrary: ofJson, weight: 4 }) : ofText,
    fc.nat(),
    fc.nat(),
  );
  return fc.oneof(fc.tuple(one), fc.array(one, { minLength: 1, maxLength: 3 }));
}

/** As Latin-1, each character is one byte, so that binary files need no mutators of their own. */
export function mutate(sample: Buffer | string, changes: ReadonlyArray<Mutation>): Buffer {
  const start = Buffer.from(sample).toString("latin1");
  return Buffer.from(
    changes.reduce((text, [kind, at, pick]) => MUTATORS[kind](text, at, pick), start),
    "latin1",
  );
}
