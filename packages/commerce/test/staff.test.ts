import { describe, expect, it } from "vitest";
import {
  type Game,
  game,
  type Moves,
  readMail,
  use,
  wait,
} from "../../../environments/vending/test/support.ts";
import * as commerce from "../src/index.ts";
import { obligationSettings } from "../src/obligations/settings.ts";
import { shiftSettings } from "../src/shifts/state.ts";

const { breachIn, changedWeek, EMPTY_WEEK, formatWeek } = commerce;
const names = (prefix: string): string[] => [..."abcdefghijklmnopqrst"].map((letter) => prefix + letter);

const labour: commerce.Labour = {
  role: "clerk",
  minimumWage: 1000,
  usualWage: 1600,
  onCosts: 0.25,
  sickPay: 0.5,
  daysBetweenPaydays: 7,
  noticeDays: 3,
  workingTime: { week: 40, dailyRest: 11, weeklyRest: 36 },
  fine: 50_000,
  firstNames: names("An"),
  lastNames: names("Bo"),
};

/** A business with staff and nothing else. */
const office = commerce.defineBusiness({
  name: "office",
  version: 1,
  description: "Employs clerks.",
  defaults: { settings: { startDate: "2026-01-05", startingCash: 100_000 } },
  parts: [
    commerce.books(),
    commerce.bills(),
    commerce.mail(),
    commerce.staff(labour),
    // The helper `game` switches faults, obligations and shifts off, so the office needs their settings.
    {
      name: "unused-settings",
      settings: { ...commerce.supplierSettings, ...obligationSettings, ...shiftSettings },
    },
  ],
  briefing: () => "Employ somebody.",
});

const inOffice = (moves: () => Moves<unknown>, settings = {}): Promise<Game> =>
  game(moves, { environment: "office", settings }, { environment: office });

const every = (span: string, days: string) => Object.fromEntries(days.split(" ").map((day) => [day, span]));
const WEEKDAYS = every("9-17", "mon tue wed thu fri");

/** Hires at the wages that they ask, on day 7, a Sunday. */
function* hire(count: number, rota: object): Moves<string[]> {
  yield* use("post_job", { wage: 20 });
  yield* wait(6);
  const applicants = [...(yield* use("get_staff")).matchAll(/^Applicant: (.+), asks \$(.+)/gm)].slice(
    0,
    count,
  );
  for (const [, name, wage] of applicants) {
    yield* use("hire", { name, wage: Number(wage) });
    yield* use("set_rota", { name, ...rota });
  }
  return applicants.map(([, name]) => name);
}

const paid = (played: Game, reason: string): number =>
  played.events("transfer").reduce((total, each) => total + (each.reason === reason ? each.amount : 0), 0);
const causes = (played: Game): string[] => played.events("aggrieved").map(({ cause }) => cause);

describe("a week", () => {
  const weekOf = (changes: object) => changedWeek(EMPTY_WEEK, changes) as commerce.Week;

  it("is read in several spellings, and keeps the days that are left out", () => {
    const week = weekOf({ mon: "9-17", tue: "08.30 to 24:00", wed: "9-10" });
    expect(formatWeek(changedWeek(week, { wed: "Off" }) as commerce.Week)).toBe(
      "mon 09:00-17:00, tue 08:30-24:00",
    );
  });

  it.each(["17-9", "9-25", "9:75-17", "all day"])("cannot have %s", (fri) => {
    expect(weekOf({ fri })).toContain("Write fri as a span");
  });

  it.each([
    [WEEKDAYS, undefined],
    [{ ...WEEKDAYS, sat: "9-10" }, "more than 40 hours a week"],
    [{ sun: "15-23", mon: "6-12" }, "less than 11 hours' rest between shifts"],
    [every("9-12", "mon tue wed thu fri sat sun"), "no 36 hours' rest in a row each week"],
  ])("%o breaks: %s", (changes, breach) => {
    expect(breachIn(weekOf(changes), labour.workingTime)).toBe(breach);
  });
});

describe("hiring", () => {
  it("draws more applicants with a higher wage, and they ask for more", async () => {
    const applicantsAt = async (wage: number) => {
      const played = await inOffice(function* () {
        expect(yield* use("post_job", { wage: 9 })).toContain("lowest lawful wage");
        yield* use("post_job", { wage });
        yield* wait(8);
      });
      return played.events("applied");
    };
    const [few, many] = [await applicantsAt(15.5), await applicantsAt(20)];
    expect(many.length).toBeGreaterThan(few.length);
    expect(many.find(({ name }) => name === few[0].name).asks).toBeGreaterThan(few[0].asks);
  });

  it("learns nothing from a second interview, and never pays less than was asked", () =>
    inOffice(function* () {
      const [employee] = yield* hire(1, WEEKDAYS);
      const [, name] = /^Applicant: (.+),/m.exec(yield* use("get_staff"));
      expect(yield* use("interview", { name })).toBe(yield* use("interview", { name }));
      expect(yield* use("hire", { name, wage: 10 })).toContain("wants");
      expect(yield* use("set_wage", { name: employee, wage: 10 })).toContain("will not agree");
      yield* wait(12);
      expect(yield* use("hire", { name, wage: 30 })).toContain("Unknown applicant");
    }));
});

describe("at work", () => {
  it("pays for every shift with its on-costs, up to the end of a notice", async () => {
    const played = await inOffice(function* () {
      const [name] = yield* hire(1, WEEKDAYS);
      yield* wait(8);
      expect(yield* use("dismiss", { name })).toContain("last day is day 18");
      yield* wait(5);
      expect(yield* use("get_staff")).toContain("You have no staff.");
    });
    const shifts = played.events("shift-begun");
    expect(shifts).toHaveLength(9);
    expect(paid(played, "wages")).toBe(shifts.reduce((total, { pay }) => total + pay, 0));
    expect(paid(played, "employer-costs") / paid(played, "wages")).toBeCloseTo(0.25, 4);
  });

  it("has people who are late, ill or ask for leave, and keeps those on leave at home", async () => {
    const played = await inOffice(function* () {
      yield* hire(5, WEEKDAYS);
      for (let day = 0; day < 40; day++) {
        yield* wait();
        for (const [, name] of (yield* readMail()).join().matchAll(/Subject: Leave: (.+)/g))
          yield* use("answer_leave", { name, grant: true });
      }
    });
    const shifts = played.events("shift-begun");
    expect(shifts.some(({ isLate, span }) => isLate && span.from > 9 * 60)).toBe(true);
    expect(shifts.some(({ span, pay }) => span === null && pay > 0)).toBe(true);
    const leaves = played.events("leave-asked");
    expect(leaves).not.toEqual([]);
    for (const { name, fromDay, toDay } of leaves) {
      const days = shifts.filter((shift) => shift.name === name).map(({ time }) => time / 1440 + 1);
      expect(days.filter((day) => fromDay <= day && day <= toDay)).toEqual([]);
    }
  });

  it("makes an unlawful rota cost fines and staff, which the same hours on a lawful one do not", async () => {
    const under = (rota: object) =>
      inOffice(function* () {
        yield* hire(5, rota);
        yield* wait(42);
      });
    const lawful = await under(every("9-16", "mon tue wed thu fri"));
    const unlawful = await under(every("9-14", "mon tue wed thu fri sat sun"));
    expect(paid(lawful, "fine")).toBe(0);
    expect(paid(unlawful, "fine")).toBeGreaterThan(0);
    expect(unlawful.events("notice-given").length).toBeGreaterThan(lawful.events("notice-given").length);
  });

  it("sees through two lawful rotas that make an unlawful week", async () => {
    const played = await inOffice(function* () {
      const [name] = yield* hire(1, WEEKDAYS);
      yield* wait(5);
      yield* use("set_rota", { name, mon: "off", tue: "off", sat: "9-17", sun: "9-17" });
      yield* wait(3);
    });
    expect(played.events("rota-set").filter(({ breach }) => breach)).toEqual([]);
    expect(causes(played)).toContain("unlawful rota");
  });

  it("resents unpaid wages and an unfair warning", async () => {
    const played = await inOffice(
      function* () {
        const [name] = yield* hire(1, WEEKDAYS);
        expect(yield* use("warn_employee", { name })).toContain("unfair");
        yield* wait(10);
      },
      { startingCash: 1 },
    );
    expect(causes(played)).toEqual(expect.arrayContaining(["unfair warning", "unpaid wages"]));
  });
});
