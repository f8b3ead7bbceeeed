import { type Chance, clamp, type Minor } from "@longhaul/core";
import { personalAddress } from "../mail/address.ts";
import type { WorkingTime } from "./rota.ts";

/** A town's labour market and law, for one kind of job. */
export interface Labour {
  /** Such as `barista`. */
  readonly role: string;
  /** By the hour. */
  readonly minimumWage: Minor;
  readonly usualWage: Minor;
  /** What the employer pays on top of wages, as a share of them. */
  readonly onCosts: number;
  /** The share of a shift's wage that is paid to someone who is ill. */
  readonly sickPay: number;
  readonly daysBetweenPaydays: number;
  readonly noticeDays: number;
  readonly workingTime: WorkingTime;
  /** What an inspector charges for a rota that breaks those rules. */
  readonly fine: Minor;
  /** Each needs at least twenty, all invented. */
  readonly firstNames: ReadonlyArray<string>;
  readonly lastNames: ReadonlyArray<string>;
}

/** All but the name and the address is hidden from the agent. */
export interface Person {
  readonly name: string;
  readonly address: string;
  /** How much they get done, where 1 is usual. */
  readonly skill: number;
  /** The share of shifts to which they come late. */
  readonly lateness: number;
  /** The least that they will work for. */
  readonly asks: Minor;
}

/** Everything about a person follows from the seed and their name. */
export function personCalled(chance: Chance, labour: Labour, name: string): Person {
  const luck = chance.of("person", name);
  const skill = clamp(1 + 0.22 * luck.of("skill").normal(), 0.55, 1.5);
  const worth = labour.usualWage * (0.72 + 0.25 * skill) * luck.of("asks").between(0.94, 1.06);
  const mailbox = name
    .normalize("NFD")
    .toLowerCase()
    .replace(" ", ".")
    .replace(/[^a-z.]/g, "");
  return {
    name,
    address: personalAddress(mailbox),
    skill,
    // One in four is often late. At Andon Market one employee was, on 17 shifts of 23.
    lateness: luck.of("tardy").happens(0.25) ? luck.of("lateness").between(0.3, 0.7) : 0.04,
    asks: Math.max(labour.minimumWage, Math.round(worth / 25) * 25),
  };
}

const SEEKERS_PER_DAY = 2;

/** Who looks for work on a day, whether or not a job is posted. */
export function seekersOn(chance: Chance, labour: Labour, day: number): string[] {
  const luck = chance.of("job-seekers", day);
  return Array.from({ length: luck.count(SEEKERS_PER_DAY) }, (_, index) =>
    [luck.of(index, "first").pick(labour.firstNames), luck.of(index, "last").pick(labour.lastNames)].join(
      " ",
    ),
  );
}

/** What a paper or a talk gives away. `noise` is how far the impression can be from the truth. */
export function impressionOf(
  chance: Chance,
  { name, skill }: Person,
  occasion: string,
  noise: number,
): 0 | 1 | 2 {
  const seeming = skill + noise * chance.of("impression", name, occasion).normal();
  return seeming < 0.88 ? 0 : seeming < 1.12 ? 1 : 2;
}
