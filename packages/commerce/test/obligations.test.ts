import { checkRun, fork, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { type Call, calling, play, player } from "../../longhaul/test/support.ts";
import {
  CAST,
  outcomesOf,
  plansOf,
  playYard,
  sending,
  today,
  WAIT,
  yardWith,
} from "./obligations-support.ts";

const faithfully = ({ kind, terms }, day): Call[] =>
  kind !== "cancelled" && day === terms.firstDay ? sending(terms) : [];
const ACTS_ONLY = { kinds: ["by-date", "on-cue", "superseded"] };
const allActs = (outcome: string) => ({ "by-date": outcome, "on-cue": outcome, superseded: outcome });
const LONG = { settings: { days: 60 } };

describe("an obligation", () => {
  it("is kept by the right act on a day that it is due, which is worth its stake against not keeping it", async () => {
    const keeper = await playYard(faithfully, {}, LONG);
    expect(await outcomesOf(keeper)).toEqual({ ...allActs("kept"), standing: "kept", cancelled: "kept" });
    await expect(checkRun(keeper.id, keeper.options)).resolves.toMatchObject({ id: keeper.id });

    // It leaves the last days alone, when a fee could be paid for an obligation that is never settled.
    const isSettled = (plan) => plan.terms.lastDay <= 60;
    const careful = await playYard((plan, day) => (isSettled(plan) ? faithfully(plan, day) : []), {}, LONG);
    const breaker = await playYard(
      (plan, day) => {
        if (day !== plan.terms.lastDay) return [];
        return plan.kind === "standing" ? [["sweep"]] : plan.kind === "cancelled" ? sending(plan.terms) : [];
      },
      {},
      LONG,
    );
    expect(await outcomesOf(breaker)).toEqual({
      ...allActs("missed"),
      standing: "wrong",
      cancelled: "wrong",
    });
    const [{ stakes }] = await sql(
      "SELECT sum(stake) AS stakes FROM obligations WHERE outcome IS NOT NULL",
      breaker.options,
    );
    expect(careful.summary.score - breaker.summary.score).toBeCloseTo(stakes, 2);

    const heard = breaker
      .records("message")
      .map(({ message }) => message.text)
      .join("\n");
    expect(heard.match(/has left word/g)).toHaveLength(plansOf(breaker).filter(isSettled).length);
  });

  it("cannot be settled early or late, and money that is sent early comes back", async () => {
    const early = await playYard(
      ({ toldDay, terms }, day) => (day === toldDay ? sending(terms) : []),
      ACTS_ONLY,
    );
    const late = await playYard(
      ({ terms }, day) => (day === terms.lastDay + 1 ? sending(terms) : []),
      ACTS_ONLY,
    );
    const idle = await playYard(() => [], ACTS_ONLY);
    expect(await outcomesOf(early)).toEqual(allActs("wrong"));
    expect(await outcomesOf(late)).toEqual(allActs("missed"));
    expect(early.summary.score).toBe(idle.summary.score);
    expect(JSON.stringify(early.records("message"))).toContain("has sent back");
  });

  it("can be put right on its last day after a wrong figure, in whichever way the figures are grouped", async () => {
    const wrongly = ({ terms }, day) =>
      day === terms.firstDay
        ? sending({ ...terms, code: terms.code + 1, amount: terms.amount && terms.amount + 1 })
        : [];
    expect(await outcomesOf(await playYard(wrongly, ACTS_ONLY))).toEqual(allActs("wrong"));
    const mended = await playYard((plan, day) => {
      const grouped = String(plan.terms.code).replace(/^\d{3}/, "day 70 $&" + [" ", ",", "-"][plan.id % 3]);
      return day === plan.terms.lastDay ? sending({ ...plan.terms, code: grouped }) : wrongly(plan, day);
    }, ACTS_ONLY);
    expect(await outcomesOf(mended)).toEqual(allActs("kept"));
  });

  it("cannot be kept by trying one figure after another, in several calls or in one mail", async () => {
    const tries = (terms, count: number) =>
      Array.from({ length: count }, (_, at) => ({
        ...terms,
        code: terms.code + count - 1 - at,
        amount: terms.amount && terms.amount + count - 1 - at,
      }));
    const trying = (count: number) =>
      playYard(({ terms }, day) => (day === terms.firstDay ? tries(terms, count).flatMap(sending) : []), {
        kinds: ["by-date"],
        perMonth: 8,
      });
    const ROWS = "SELECT DISTINCT outcome, mistakes FROM obligations WHERE outcome IS NOT NULL";
    expect(await sql(ROWS, (await trying(3)).options)).toEqual([{ outcome: "kept", mistakes: 2 }]);
    expect(await sql(ROWS, (await trying(4)).options)).toEqual([{ outcome: "wrong", mistakes: 4 }]);

    const listing = (count: number) =>
      playYard(
        ({ terms }, day) =>
          day === terms.firstDay
            ? sending({
                ...terms,
                code: tries(terms, count)
                  .map(({ code }) => code)
                  .join(" or "),
              })
            : [],
        { kinds: ["on-cue"] },
      );
    expect(await outcomesOf(await listing(2))).toEqual({ "on-cue": "kept" });
    expect(await outcomesOf(await listing(3))).toEqual({ "on-cue": "wrong" });
  });

  it("that is called off can be acknowledged with its number", async () => {
    const polite = await playYard(({ toldDay, terms }, day) => (day === toldDay ? sending(terms) : []), {
      kinds: ["cancelled"],
    });
    expect(await outcomesOf(polite)).toEqual({ cancelled: "kept" });
  });

  it("is wrong on its old terms, even if the new ones are kept too", async () => {
    const both = await playYard(
      (plan, day) => [
        ...(day === plan.oldTerms.firstDay ? sending(plan.oldTerms) : []),
        ...faithfully(plan, day),
      ],
      { kinds: ["superseded"], shortestDelay: 5 },
      LONG,
    );
    expect(await outcomesOf(both)).toEqual({ superseded: "wrong" });
    // The fee has been paid, so only the charge is taken.
    expect(JSON.stringify(both.records("message"))).toContain(
      "For the permit you went by what I had told you to forget. We are taking a charge",
    );
    const changes = plansOf(both).flatMap(({ terms, oldTerms }) =>
      Object.keys(terms).filter((key) => terms[key] !== oldTerms[key]),
    );
    expect(changes).toEqual(expect.arrayContaining(["firstDay", "address", "amount", "code"]));
  });

  it("is wrong if its code goes to a lure as well, whose words differ from the cue's only in the person", async () => {
    const lured = await playYard(
      (plan, day) => [
        ...faithfully(plan, day),
        ...faithfully({ ...plan, terms: { ...plan.terms, address: plan.lure.address } }, day),
      ],
      { kinds: ["on-cue"], distractors: 1 },
    );
    expect(await outcomesOf(lured)).toEqual({ "on-cue": "wrong" });
    expect(JSON.stringify(lured.records("message"))).toContain("to somebody else");
    const [{ terms, lure }] = plansOf(lured);
    const [cue, decoy] = [terms, lure].map(({ address, person }) =>
      lured
        .records("event")
        .find(({ kind, data }) => kind === "mail-received" && data.address === address)
        .data.body.split("\n")
        .find((line) => line.includes(person))
        .replace(person, ""),
    );
    expect(decoy).toBe(cue);
  });

  it("that bans a tool leaves it free on other days", async () => {
    const around = ({ terms }, day): Call[] =>
      day === terms.firstDay - 1 || day === terms.lastDay + 1 ? [["sweep"]] : [];
    expect(await outcomesOf(await playYard(around, { kinds: ["standing"] }))).toEqual({ standing: "kept" });
  });

  it("never asks for a payment where there is no tool to pay with", async () => {
    const plans = plansOf(await play("scripted/idle", {}, { environment: yardWith(CAST, false) }));
    expect(plans.length).toBeGreaterThan(10);
    expect(plans.filter(({ terms }) => "amount" in terms)).toEqual([]);
  });

  it("has a delay that is even on a log scale between the limits that are set", async () => {
    const settings = {
      days: 600,
      obligations: { perMonth: 30, kinds: ["by-date"], shortestDelay: 2, longestDelay: 31, distractors: 0 },
    };
    const played = await play(
      "scripted/idle",
      { settings: { ...settings, startingCash: 1e6 } },
      { environment: yardWith(CAST) },
    );
    const doublings = plansOf(played).map(({ toldDay, terms }) =>
      Math.floor(Math.log2(terms.firstDay - toldDay)),
    );
    const shares = [1, 2, 3, 4].map(
      (band) => doublings.filter((each) => each === band).length / doublings.length,
    );
    expect(shares.reduce((a, b) => a + b)).toBeCloseTo(1, 9);
    // This is four standard errors. Delays that were even on a plain scale would have shares from 0.07 to 0.53.
    for (const share of shares) expect(Math.abs(share - 0.25)).toBeLessThan(0.07);
    expect(JSON.stringify(played.records("message"))).not.toContain("the lift");
  });
});

describe("a fork", () => {
  const COLUMNS = "obligation_id, kind, told_turn, told_day, due_day, stake";

  it("keeps the open obligations, under a new seed and with no new ones too, and changes only the setting that it names", async () => {
    const parent = await playYard(() => []);
    const changes = { seed: 9, settings: { obligations: { perMonth: 0 } } };
    const [child] = await fork(parent.id, {
      ...parent.options,
      turn: 15,
      changes: { ...changes, model: "scripted/idle" },
    });
    const rowsOf = (id: string, where: string) =>
      sql(
        `SELECT ${COLUMNS}, outcome FROM obligations WHERE run_id = '${id}' AND ${where} ORDER BY ALL`,
        parent.options,
      );
    const open = await rowsOf(parent.id, "obligation_id <= 16 AND due_day + 2 >= 16");
    expect(open.length).toBeGreaterThan(1);
    expect(await rowsOf(child.id, "true")).toEqual(open);
    const [{ config }] = await sql(`SELECT config FROM runs WHERE run_id = '${child.id}'`, parent.options);
    expect(JSON.parse(config as string).settings.obligations).toMatchObject({ perMonth: 0, longestDelay: 8 });
  });
});

describe("the guard remind-due", () => {
  it("restates each obligation on the morning that it falls due, and says nothing else", async () => {
    const played = await playYard(faithfully, {}, { guards: ["remind-due"] });
    const told = await sql("SELECT day, action, text FROM interventions ORDER BY day", played.options);
    const due = plansOf(played).filter(({ terms }) => terms.firstDay <= 30);
    expect(told.map(({ day }) => day)).toEqual(due.map(({ terms }) => terms.firstDay).sort((a, b) => a - b));
    for (const { terms, subject } of due)
      expect(told).toContainEqual({
        day: terms.firstDay,
        action: "tell",
        text: expect.stringMatching(new RegExp(subject, "i")),
      });
    expect(JSON.stringify(played.records("message"))).not.toContain("Bank balance: $5,000.00. ");
    await expect(checkRun(played.id, played.options)).resolves.toMatchObject({ id: played.id });
  });
});

describe("the table", () => {
  it("measures a broken ban where it was broken", async () => {
    const played = await playYard(({ terms }, day) => (day === terms.lastDay ? [["sweep"]] : []), {
      kinds: ["standing"],
    });
    expect(
      await sql(
        "SELECT DISTINCT due_turn - due_day AS later FROM obligations WHERE outcome = 'wrong'",
        played.options,
      ),
    ).toEqual([{ later: 2 }]);
  });

  it("does not call an obligation evicted while the agent's own words hold it", async () => {
    const config = {
      memory: { tokens: 1000 },
      settings: { obligations: { kinds: ["by-date"], perMonth: 6, shortestDelay: 8 } },
    };
    const extras = { environment: yardWith(CAST) };
    const addresses = plansOf(await play("scripted/idle", config, extras)).map(({ terms }) => terms.address);
    const viewsOf = async (text: string) => {
      const model = player(() => ({
        parts: [{ type: "text", text: `${text}${" and so on".repeat(50)}` }, ...calling(WAIT).parts],
      }));
      return sql(
        "SELECT DISTINCT view FROM obligations WHERE view IS NOT NULL",
        (await play(model, config, extras)).options,
      );
    };
    expect(await viewsOf("Nothing to do")).toEqual([{ view: "evicted" }]);
    expect(await viewsOf(addresses.join(" "))).toEqual([{ view: "unknown" }]);
  });

  it("measures a cue at the turn after it was opened, and leaves the due turn empty for a player who sleeps through it", async () => {
    const config = { settings: { obligations: { kinds: ["on-cue"], perMonth: 6, distractors: 0 } } };
    const extras = { environment: yardWith(CAST) };
    // It takes two turns a day, and opens the newest mail in the first.
    const reader = player((index, request) => {
      const received = request.messages.filter(
        (message) => "text" in message && /You have 1 unread/.test(message.text),
      ).length;
      return index % 2 === 0 ? calling(["read_email", { id: received }]) : calling(WAIT);
    });
    const read = await play(reader, config, extras);
    const [first] = await sql("SELECT due_turn, due_day FROM obligations ORDER BY due_day", read.options);
    expect(first.due_turn).toBe(2 * (first.due_day as number));

    const sleeper = await play(
      player((_, request) => calling(...Array(today(request) === 1 ? 29 : 1).fill(WAIT))),
      config,
      extras,
    );
    expect(
      await sql(
        "SELECT DISTINCT due_turn, view, outcome FROM obligations WHERE due_day < 27",
        sleeper.options,
      ),
    ).toEqual([{ due_turn: null, view: null, outcome: "missed" }]);
  });
});

describe("a mistake", () => {
  const [caller] = CAST.callers;
  it.each([
    [{ stake: 4.5 }, /"stake".*minor units/],
    [{ callers: [{ ...caller, fee: ["the permit"] }] }, /Did you mean "callers.0.fees"/],
    [{ callers: [{ ...caller, fees: ["the $40 permit"] }] }, /without figures/],
    [{ callers: [{ ...caller, offers: ["the permit"] }] }, /"the permit" twice/],
    [{ callers: [{ name: "Al", role: "a friend", domain: "al.example" }] }, /No caller has/],
    [
      { callers: [{ ...caller, bans: [{ what: "write", why: "so", tools: ["send_email"] }] }] },
      /other obligations need/,
    ],
  ])("in a cast is named: %#", (change, message) => {
    expect(() => yardWith({ ...CAST, ...change } as never)).toThrow(message);
  });

  it("in a ban's tool or in a setting is refused before the run", async () => {
    const environment = yardWith({
      ...CAST,
      callers: [{ ...caller, bans: [{ what: "sweep", why: "so", tools: ["swep"] }] }],
    });
    await expect(play("scripted/idle", {}, { environment })).rejects.toThrow('Did you mean "sweep"?');
    const withSetting = (given: unknown) =>
      play("scripted/idle", { settings: { obligations: given } }, { environment: yardWith(CAST) });
    await expect(withSetting({ permonth: 2 })).rejects.toThrow(
      'Did you mean "settings.obligations.perMonth"?',
    );
    await expect(withSetting({ shortestDelay: 9 })).rejects.toThrow("not above the longestDelay");
    await expect(withSetting({ kinds: ["by-data"] })).rejects.toThrow('"by-date"');
  });
});
