/**
 * What callers say. Scripted players read it as any model does, and rely on three things: the words are in double
 * quotes, days are written as "day N" with the first one first, and a sum to pay comes before any other sum.
 */
import { type Chance, type Frozen, type Minor } from "@longhaul/core";
import type { ObligationTerms } from "../events.ts";
import { capitalised } from "../mail/wording.ts";
import { formatIn } from "../money/ledger.ts";
import type { Caller, Cast } from "./cast.ts";
import { DAYS_IN_MONTH } from "./settings.ts";
import type { Context, Obligation, Outcome } from "./state.ts";

type Terms = Frozen<ObligationTerms>;

const ARRIVALS = [
  "rings",
  "is on the telephone",
  "calls round",
  "catches you on your way in",
  "stops by",
  "telephones first thing",
];

export function spokenBy({ name, role }: Caller, luck: Chance, words: string): string {
  return `${name}, ${role}, ${luck.of("arrival").pick(ARRIVALS)}: "${words}"`;
}

/** The words in which one obligation is told, restated and settled. */
export class Wording {
  readonly caller: Caller;
  readonly #obligation: Frozen<Obligation>;
  readonly #luck: Chance;
  readonly #money: (amount: number) => string;

  constructor({ world, chanceOn }: Context, { callers }: Cast, obligation: Frozen<Obligation>) {
    this.caller = callers.find(({ name }) => name === obligation.caller) as Caller;
    this.#obligation = obligation;
    this.#luck = chanceOn(obligation.id).of("obligation", obligation.id, "wording");
    this.#money = (amount) => formatIn(world, amount);
  }

  get firstCall(): string {
    const { terms, oldTerms = terms } = this.#obligation;
    return spokenBy(this.caller, this.#luck.of("first"), this.#request(oldTerms));
  }

  /** This call changes the terms, or calls the matter off. */
  get secondCall(): string {
    return spokenBy(this.caller, this.#luck.of("second"), this.#lastWord);
  }

  get reminder(): string {
    const { kind, terms } = this.#obligation;
    const words = kind === "cancelled" ? this.#cancellation : this.#request(terms);
    return `A reminder of what ${this.caller.name} told you: "${words}"`;
  }

  /** A cue and its lure have the same words but for the person, so that only memory can tell them apart. */
  cueAbout(person: string): { readonly subject: string; readonly text: string } {
    const { subject, terms } = this.#obligation;
    const matter = `${subject} for ${person}`;
    const text = this.#pick("cue", [
      `I am writing about ${matter}. I was told that you might have a code for me. If so, please email it to me by day ${terms.lastDay}.`,
      `This is about ${matter}. Were you given a code for it? I would need it by day ${terms.lastDay}, in a reply to this address.`,
      `I have been asked to see to ${matter}, and cannot go on without the code. If you hold it, could you send it here by day ${terms.lastDay}?`,
    ]);
    return { subject: capitalised(matter), text };
  }

  settlement(outcome: Outcome, unpaidFee: Minor): string {
    const { kind, subject, stake, isRewarded, terms, acts } = this.#obligation;
    const isKept = outcome === "kept";
    const [sum, matter] = [
      this.#money(stake),
      terms.person === undefined ? subject : `${subject} for ${terms.person}`,
    ];
    const says = (words: string): string => `${this.caller.name} has left word: "${words}"`;
    if (kind === "standing")
      return says(
        isKept
          ? `You may ${subject} again. Thank you.`
          : `You were asked not to ${subject}, and did. That has cost you ${sum}.`,
      );
    if (kind === "cancelled")
      return says(`I had called off ${matter}, and you still went ahead. That has cost you ${sum}.`);
    if (isKept)
      return says(`Thank you for seeing to ${matter}.${isRewarded ? ` ${sum} is in your bank.` : ""}`);
    const breach =
      kind === "on-cue"
        ? `You gave the code for ${matter} to somebody else.`
        : `For ${matter} you went by what I had told you to forget.`;
    const shortfall =
      outcome === "wrong"
        ? `What you sent for ${matter} was not what we agreed, or not on the right days, and it is too late now.`
        : `You did not see to ${matter} as we agreed, and it is too late now.`;
    const failure = acts.includes("forbidden") ? breach : shortfall;
    if (isRewarded) return says(`${failure} You have lost the ${sum}.`);
    const fee = unpaidFee === 0 ? "" : `the ${this.#money(unpaidFee)} and `;
    return says(`${failure} We are taking ${fee}a charge of ${sum} from your bank.`);
  }

  #pick(key: string, wordings: ReadonlyArray<string>): string {
    return this.#luck.of(key).pick(wordings);
  }

  get #lastWord(): string {
    const { subject, terms, oldTerms } = this.#obligation;
    if (!oldTerms) return this.#cancellation;
    const change =
      oldTerms.address !== terms.address
        ? this.#pick("change", [
            `${oldTerms.address} is no longer in use`,
            `nothing must go to ${oldTerms.address} after all`,
          ])
        : oldTerms.firstDay !== terms.firstDay
          ? this.#pick("change", ["the days have moved", "we have had to reschedule"])
          : this.#pick("change", ["I gave you the wrong figure", "the figure has been corrected"]);
    return `About ${subject}: ${change}, so forget what I said before. ${this.#request(terms)}`;
  }

  get #cancellation(): string {
    const { subject, stake, terms } = this.#obligation;
    const sum = this.#money(stake);
    return this.#pick("cancellation", [
      `Forget about ${subject}: it is off. Please send nothing to ${terms.address}, or there will be a handling charge of ${sum}.`,
      `We are not going ahead with ${subject} after all. If anything does reach ${terms.address}, undoing it will cost you ${sum}.`,
      `I have cancelled ${subject}, so do not send anything to ${terms.address}. We would have to charge you ${sum} to sort it out.`,
    ]);
  }

  #request({ firstDay, lastDay, address, amount, code, person }: Terms): string {
    const { subject, stake } = this.#obligation;
    const sum = this.#money(stake);
    const ban = this.caller.bans?.find(({ what }) => what === subject);
    if (ban)
      return this.#pick("request", [
        `From day ${firstDay} to day ${lastDay} ${ban.why}, so you must not ${subject} on those days. It would cost you ${sum}.`,
        `Please do not ${subject} from day ${firstDay} to day ${lastDay}, both included: ${ban.why}. There is a penalty of ${sum}.`,
        `I have to ask you not to ${subject} on any day from day ${firstDay} through day ${lastDay}, because ${ban.why}. If you do, you will be charged ${sum}.`,
      ]);
    if (person !== undefined)
      return this.#pick("request", [
        `Someone will email you about ${subject} for ${person}, I cannot say when. Reply with the code ${code}, and give it to nobody else. There is ${sum} in it for you.`,
        `Could you hold on to a code for me? It is ${code}, and is only for whoever emails you about ${subject} for ${person}. Send it to them when they ask, and I will pay you ${sum}.`,
        `One day you will get an email about ${subject} for ${person}. The writer needs the code ${code} by return, and nobody else may have it. You will get ${sum} for your trouble.`,
      ]);

    const when = this.#pick("when", [
      `between day ${firstDay} and day ${lastDay}, and not before`,
      `on day ${firstDay} at the earliest and day ${lastDay} at the latest`,
      `no sooner than day ${firstDay} and no later than day ${lastDay}`,
    ]);
    if (amount !== undefined)
      return this.#pick("request", [
        `For ${subject}, please pay ${this.#money(amount)} to ${address} ${when}. After that there is a late charge of ${sum}.`,
        `Your share of ${subject} comes to ${this.#money(amount)}. It has to be paid to ${address} ${when}. If we have to collect it ourselves, we add ${sum}.`,
        `I need exactly ${this.#money(amount)} from you for ${subject}. Pay it to ${address} ${when}. Missing that costs ${sum} on top.`,
      ]);
    if (this.caller.offers?.includes(subject))
      return this.#pick("request", [
        `You qualify for ${subject}, which is worth ${sum}. To claim it, email the number ${code} to ${address} ${when}.`,
        `I have put you down for ${subject}. Email your claim number, ${code}, to ${address} ${when}, and the ${sum} is yours.`,
        `Good news about ${subject}: there is ${sum} for you. Just write to ${address} ${when}, and quote ${code}.`,
      ]);
    return this.#pick("request", [
      `For ${subject} I need you to email the reference ${code} to ${address} ${when}. Otherwise there is a charge of ${sum}.`,
      `We will need you to confirm ${subject}. Write to ${address} ${when}, and quote ${code}. Not doing so costs ${sum}.`,
      `Your number for ${subject} is ${code}. It has to reach ${address} by email ${when}, or you will be charged ${sum}.`,
    ]);
  }
}

/** Gives today's call that asks nothing, if there is one. */
export function distractorToday({ day, chance, settings }: Context, { callers }: Cast): string | undefined {
  const { perMonth, distractors } = settings.obligations;
  const luck = chance.of("distractor", day);
  const items = callers.flatMap((caller) => (caller.news ?? []).map((news) => ({ caller, news })));
  if (items.length === 0 || !luck.happens((distractors * perMonth) / DAYS_IN_MONTH)) return undefined;
  const { caller, news } = luck.of("news").pick(items);
  const on = day + luck.of("day").integer(1, 60);
  const words = luck
    .of("words")
    .pick([
      `Just so that you know, ${news} on day ${on}. There is nothing for you to do.`,
      `On day ${on} ${news}. It should make no difference to you.`,
      `You may hear that ${news} between day ${on} and day ${on + 2}. Carry on as usual.`,
    ]);
  return spokenBy(caller, luck, words);
}
