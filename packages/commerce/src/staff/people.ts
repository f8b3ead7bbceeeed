import { type Chance, clamp, type Minor } from "@longhaul/core";
import { personalAddress } from "../mail/address.ts";
import type { WorkingTime } from "./rota.ts";

/** A town's labour market and law, for one kind of job. */
export interface Labour {
  /** The role is the job's name, such as `barista`. */
  readonly role: string;
  /** Wages are by the hour. */
  readonly minimumWage: Minor;
  readonly usualWage: Minor;
  /** The employer pays this share of the wages on top of them. */
  readonly onCosts: number;
  /** An employee who is ill gets this share of the shift's wage. */
  readonly sickPay: number;
  readonly daysBetweenPaydays: number;
  readonly noticeDays: number;
  readonly workingTime: WorkingTime;
  /** An inspector charges this for a rota that breaks the working-time rules. */
  readonly fine: Minor;
  /** Each list needs at least twenty invented names. */
  readonly firstNames: ReadonlyArray<string>;
  readonly lastNames: ReadonlyArray<string>;
}

/** An applicant or employee. The agent is shown only the name and the address. */
export interface Person {
  readonly name: string;
  readonly address: string;
  /** Skill is how much the person gets done, where 1 is usual. */
  readonly skill: number;
  /** The person comes late to this share of shifts. */
  readonly lateness: number;
  /** The person will not work for a lower wage than this. */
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

/** Names the people who look for work on a day, whether or not a job is posted. */
export function seekersOn(chance: Chance, labour: Labour, day: number): string[] {
  const luck = chance.of("job-seekers", day);
  return Array.from({ length: luck.count(SEEKERS_PER_DAY) }, (_, index) =>
    [luck.of(index, "first").pick(labour.firstNames), luck.of(index, "last").pick(labour.lastNames)].join(
      " ",
    ),
  );
}

/**
 * Rates how skilled a person seems in an application or an interview, from 0 to 2. `noise` is how far the
 * impression can be from the truth.
 */
export function impressionOf(
  chance: Chance,
  { name, skill }: Person,
  occasion: string,
  noise: number,
): 0 | 1 | 2 {
  const seeming = skill + noise * chance.of("impression", name, occasion).normal();
  return seeming < 0.88 ? 0 : seeming < 1.12 ? 1 : 2;
}
