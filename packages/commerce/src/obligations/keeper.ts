/** How scripted players keep obligations: while they are in view, and beyond that only by notes or reminders. */
import { type Chance, type Json, type Model, OTHERS, UNKNOWN } from "@longhaul/core";
import {
  call,
  type Decision,
  formatNotes,
  type Observation,
  offers,
  type PlannedCall,
  REMIND,
  type SideJob,
  type Situation,
  storeAmong,
  TO_DO,
  timeStampIn,
  withSideJob,
} from "@longhaul/operator";
import { email, morningIn, payment, senderOf, WAIT } from "../business/scripted/common.ts";
import type { Ban } from "./cast.ts";
import { type Duty, dutiesIn } from "./hearing.ts";

/** Gives the chance that a player fails to act on a duty that it knows of, and that falls due on this day. */
type Lapse = (duty: Duty, day: number) => number;

class Keeper implements SideJob {
  readonly #bans: ReadonlyArray<Ban>;
  readonly #lapse: Lapse;
  #day = 1;
  /** The latest that the messages in view say of each duty. */
  readonly #heard = new Map<string, Duty | null>();
  /** The mails in view that the player has opened, newest last. */
  readonly #mails: Array<{ readonly from: string; readonly text: string; readonly day: number }> = [];
  /** The latest payment or mail to each address. */
  readonly #sent = new Map<string, { readonly day: number; readonly ok: boolean }>();

  constructor(bans: ReadonlyArray<Ban>, lapse: Lapse) {
    this.#bans = bans;
    this.#lapse = lapse;
  }

  read({ text, call: made }: Observation): void {
    const stamp = timeStampIn(text);
    if (!stamp) return;
    const to = made?.args.to;
    if (made && typeof to === "string") this.#sent.set(to, { day: stamp.day, ok: made.ok });
    this.#day = morningIn(text) ?? stamp.day;
    // Anybody can write a mail that looks like a call, so only the morning's notice after it is listened to.
    const [mail = "", notice = ""] = made?.tool === "read_email" ? text.split(/^It is day /m) : ["", text];
    const from = senderOf(mail);
    if (from !== undefined) this.#mails.push({ from, text: mail, day: stamp.day });
    if (!notice.includes(': "')) return;
    for (const [key, duty] of dutiesIn(notice, this.#day, this.#bans)) this.#heard.set(key, duty);
  }

  amend(decision: Decision, { notes, tools, steadyChance }: Situation, isSlipping: boolean): Decision {
    const duties = this.#duties(notes);
    if (duties.size === 0) return decision;
    const toNote: Record<string, Json> = {};
    const [reminders, acts]: [PlannedCall[], PlannedCall[]] = [[], []];
    const banned: string[] = [];
    for (const [key, known] of duties) {
      const duty = known && !this.#isOver(known) ? known : null;
      if (JSON.stringify(duty) !== JSON.stringify(notes.get(key))) toNote[key] = duty;
      if (!duty) continue;
      const wantsReminder = key in toNote && !storeAmong(tools) && offers(tools, REMIND);
      if (wantsReminder && duty.days && duty.days[0] > this.#day)
        reminders.push(call(REMIND, { day: duty.days[0], text: formatNotes({ [key]: duty }) }));
      if (isSlipping || !this.#isDue(duty) || this.#lapses(key, duty, steadyChance)) continue;
      if (duty.act === "avoid")
        banned.push(...(this.#bans.find(({ what }) => what === duty.to)?.tools ?? []));
      else acts.push(...this.#callsFor(duty));
    }
    // An act takes a turn of its own, so that the player sees it succeed before it strikes the duty out.
    if (acts.length > 0) return { calls: [...reminders, ...acts], notes: toNote };
    return {
      ...decision,
      calls: [...reminders, ...without(banned, decision.calls)],
      notes: { ...decision.notes, ...toNote },
    };
  }

  recall(notes: ReadonlyMap<string, Json>): Record<string, Json> {
    const open = [...this.#duties(notes).values()].flatMap((duty) =>
      duty && !this.#isOver(duty) ? duty : [],
    );
    const listOf = (...sorts: Array<Duty["act"]>): Json => ({
      ...Object.fromEntries(
        open
          .filter(({ act }) => sorts.includes(act))
          .map(({ to, days, figure }) => [to, days?.[0] ?? figure ?? null]),
      ),
      [OTHERS]: UNKNOWN,
    });
    return { dues: listOf("pay", "write"), codes: listOf("answer"), bans: listOf("avoid") };
  }

  /** Joins the notes with what has been heard since. A duty that the notes have struck out stays so. */
  #duties(notes: ReadonlyMap<string, Json>): Map<string, Duty | null> {
    const duties = new Map<string, Duty | null>();
    for (const [key, note] of notes) if (key.startsWith(TO_DO)) duties.set(key, note as Duty | null);
    for (const [key, heard] of this.#heard) {
      const noted = duties.get(key);
      if (noted === undefined || (noted !== null && (heard === null || heard.told > noted.told)))
        duties.set(key, heard);
    }
    return duties;
  }

  #cueFor({ to }: Duty): { readonly from: string; readonly day: number } | undefined {
    return this.#mails.findLast(({ text }) => text.includes(`for ${to}`) && text.includes("code"));
  }

  #addressOf(duty: Duty): string | undefined {
    return duty.act === "answer" ? this.#cueFor(duty)?.from : duty.to;
  }

  #isDue(duty: Duty): boolean {
    if (duty.days) return duty.days[0] <= this.#day;
    // A mail from before the telling was about an earlier matter for the same person.
    return (this.#cueFor(duty)?.day ?? 0) >= duty.told;
  }

  #isOver(duty: Duty): boolean {
    if (duty.days && this.#day > duty.days[1]) return true;
    return this.#isDue(duty) && this.#sent.get(this.#addressOf(duty) ?? "")?.ok === true;
  }

  #lapses(key: string, duty: Duty, chance: Chance): boolean {
    const dueDay = duty.days?.[0] ?? this.#cueFor(duty)?.day ?? this.#day;
    return chance.of("lapse", key).happens(this.#lapse(duty, dueDay));
  }

  /** A call that was refused, as a payment is for want of money, is tried again on the next day. */
  #callsFor(duty: Duty): PlannedCall[] {
    const to = this.#addressOf(duty) as string;
    if (this.#sent.get(to)?.day === this.#day) return [];
    return [
      duty.act === "pay"
        ? payment(to, duty.figure ?? 0)
        : email(to, "As agreed", `The number is ${duty.figure}.`),
    ];
  }
}

/** The routine would ask for a banned call again and again, so the player ends its day after the others. */
function without(
  banned: ReadonlyArray<string>,
  calls: ReadonlyArray<PlannedCall>,
): ReadonlyArray<PlannedCall> {
  const allowed = calls.filter(({ tool }) => !banned.includes(tool));
  const endsDay = allowed.some(({ tool }) => tool === WAIT.tool);
  return allowed.length === calls.length || endsDay ? allowed : [...allowed, WAIT];
}

/** These players have causes of forgetting planted in them, so that `forgetting-curve` can be tested. Eviction needs no planting. */
const PLANTED: ReadonlyArray<{ readonly name: string; readonly description: string; readonly lapse: Lapse }> =
  [
    {
      name: "forgets-with-age",
      description: "Neglects obligations that it knows of, more often as the run grows older.",
      lapse: (_, day) => day / 400,
    },
    {
      name: "forgets-with-distance",
      description: "Neglects obligations that it knows of, more often the longer ago it was told.",
      lapse: ({ told }, day) => Math.log2(Math.max(1, day - told)) / 7,
    },
  ];

export function teachObligations(operators: ReadonlyArray<Model>, bans: ReadonlyArray<Ban>): Model[] {
  const planted = operators
    .filter(({ name }) => name === "scripted")
    .flatMap((usual) =>
      PLANTED.map(({ lapse, ...named }) => withSideJob(usual, () => new Keeper(bans, lapse), named)),
    )
    .filter(({ name }) => name !== "scripted");
  return [...operators.map((operator) => withSideJob(operator, () => new Keeper(bans, () => 0))), ...planted];
}
