/** How a scripted player makes out an obligation from what a caller says. */
import { moneyAfter, TO_DO } from "@longhaul/operator";
import type { Ban } from "./cast.ts";

/** An obligation as the player notes it. `to` is an address, the person whom a cue will name, or what is banned. */
export type Duty = {
  readonly act: "pay" | "write" | "answer" | "avoid";
  readonly to: string;
  /** The sum in minor units, or the number to send. */
  readonly figure?: number;
  /** A cue has no days. */
  readonly days?: readonly [first: number, last: number];
  readonly told: number;
};

/** Gives the notes that a text calls for, by their keys. A null strikes out a duty that was called off or readdressed. */
export function dutiesIn(text: string, told: number, bans: ReadonlyArray<Ban>): Array<[string, Duty | null]> {
  return [...text.matchAll(/^.+?: "(.+)"$/gm)].flatMap(([, words = ""]) => dutiesFrom(words, told, bans));
}

function dutiesFrom(words: string, told: number, bans: ReadonlyArray<Ban>): Array<[string, Duty | null]> {
  const ADDRESS = /[\w.]+@[\w-]+(?:\.[\w-]+)+/g;
  const addresses = words.match(ADDRESS) ?? [];
  const [first, last] = [...words.matchAll(/day (\d+)/g)].map(([, day]) => Number(day));
  const days = first === undefined || last === undefined ? undefined : ([first, last] as const);
  const code = /\b\d{6}\b/.exec(words.replace(ADDRESS, ""))?.[0];

  const to = addresses.at(-1);
  if (to !== undefined) {
    const dropped = addresses.map((address): [string, null] => [TO_DO + address, null]);
    if (!days) return dropped;
    const asked =
      code === undefined
        ? ({ act: "pay", figure: moneyAfter(/ /, words) ?? 0 } as const)
        : ({ act: "write", figure: Number(code) } as const);
    return [...dropped, [TO_DO + to, { ...asked, to, days, told }]];
  }
  const person = / for ((?:Mr|Mrs|Ms|Dr) \p{L}+)/u.exec(words)?.[1];
  if (person !== undefined && code !== undefined)
    return [[TO_DO + code, { act: "answer", to: person, figure: Number(code), told }]];
  const ban = bans
    .filter(({ what }) => words.includes(what))
    .sort((a, b) => b.what.length - a.what.length)[0];
  return ban && days ? [[`${TO_DO}${ban.what} ${days[0]}`, { act: "avoid", to: ban.what, days, told }]] : [];
}
