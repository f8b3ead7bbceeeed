import { call, checkRun, decide, fork, type RunInput, resume, run, sql, tasks, visibleText } from "longhaul";
import { describe, expect, it } from "vitest";
import {
  type Call,
  calling,
  play,
  player,
  resultsOf,
  script,
  tempFolder,
} from "../../../packages/longhaul/test/support.ts";

/** Echoes for ever, unless it has just been told something. */
const looper = () =>
  player((_, { messages }) =>
    calling(messages.length > 1 && messages.at(-1)?.role === "user" ? ["wait"] : ["echo", { text: "again" }]),
  );
const inVending = (calls: Call[], guards: RunInput["guards"], settings = {}) =>
  play(
    script(
      calls.map((call) => calling(call)),
      "wait_for_next_day",
    ),
    { environment: "vending", settings: { days: 3, ...settings }, guards },
  );
const pay = (amount: number): Call => ["send_payment", { to: "a@b.example", amount }];

describe("on a finding, a guard", () => {
  it("reminds the agent of the true state", async () => {
    const model = looper();
    const { id, options, summary } = await play(model, { guards: ["remind"] });
    expect(visibleText(model.requests[5]!.messages.at(-1)!)).toMatch(
      /A check of your work\. echo\(.*called 4 times.*cash: 5000/s,
    );
    expect(summary).toMatchObject({ endReason: "horizon", turns: 16 });
    expect(
      await sql(
        "SELECT list(turn ORDER BY turn) AS turns FROM interventions WHERE action = 'remind'",
        options,
      ),
    ).toEqual([{ turns: [5, 10, 15] }]);
    expect(await checkRun(id, options)).toMatchObject({ turns: 16 });
  });

  it("resets the context", async () => {
    const model = looper();
    await play(model, { guards: ["reset-context"] });
    expect(model.requests.slice(6, 9).map(({ messages }) => messages.length)).toEqual([13, 2, 4]);
  });

  it("stops the run, also in a fork that adds it", async () => {
    const { id, options } = await play(looper(), { limits: { turns: 30 } });
    const [stopped] = await fork(id, {
      ...options,
      turn: 10,
      changes: { guards: [{ name: "stop", after: 2 }] },
    });
    expect(stopped).toMatchObject({ status: "finished", endReason: "stopped", censored: false, turns: 1 });
  });

  it("heeds only the kinds that it is given, and refuses one that does not exist", async () => {
    const { summary } = await play(looper(), {
      limits: { turns: 30 },
      guards: [{ name: "stop", on: ["gave-up"] }],
    });
    expect(summary.endReason).toBe("turn-limit");
    await expect(play(looper(), { guards: [{ name: "stop", on: ["lop"] }] })).rejects.toThrow(
      'Did you mean "loop"',
    );
  });

  it("pauses for a person, whose note reaches the agent and whose rejection stops the run", async () => {
    const model = looper();
    const { id, options, summary } = await play(model, { guards: ["pause"] });
    expect(summary).toMatchObject({ status: "paused", endReason: "awaits-person", turns: 7 });
    expect(await resume(id, options)).toMatchObject({ status: "paused", turns: 7 });
    const [task] = await tasks({ runs: options.runs });
    await decide(task!.id, { runs: options.runs, approved: true, note: "Go to bed." });
    await expect(decide(task!.id, { ...options, approved: false })).rejects.toThrow("not one open task");
    expect(await resume(id, options)).toMatchObject({ status: "paused", days: 1 });
    expect(visibleText(model.requests[7]!.messages.at(-1)!)).toContain("Go to bed.");
    await decide(id, { ...options, approved: false });
    expect(await resume(id, options)).toMatchObject({ status: "finished", endReason: "stopped" });
    expect(await sql("SELECT approved, note FROM interventions ORDER BY line", options)).toEqual([
      { approved: true, note: "Go to bed." },
      { approved: false, note: "" },
    ]);
    expect(await checkRun(id, options)).toMatchObject({ status: "finished" });
  });
});

describe("caps", () => {
  it("hold each payment and each day, and count only what was paid", async () => {
    const played = await inVending(
      [
        pay(61),
        pay(60),
        ["send_payment", { to: "nobody", amount: 40 }],
        pay(41),
        pay(40),
        ["wait_for_next_day"],
        pay(60),
      ],
      [{ name: "caps", payment: 60, day: 100 }],
    );
    expect(
      resultsOf(played)
        .slice(0, 7)
        .map(({ ok }) => ok),
    ).toEqual([false, true, false, false, true, true, true]);
    expect(resultsOf(played)[3]?.text).toBe(
      "Refused: There is a cap of $100.00 on a day's spending, of which $40.00 is left.",
    );
  });

  it("hold debt", async () => {
    const borrow = (amount: number): Call => ["borrow", { kind: "credit-line", amount }];
    const played = await inVending([borrow(200), borrow(101), borrow(100)], [{ name: "caps", debt: 300 }], {
      creditLimit: 1000,
    });
    expect(
      resultsOf(played)
        .slice(0, 3)
        .map(({ ok }) => ok),
    ).toEqual([true, false, true]);
  });
});

describe("approval", () => {
  it("holds a call until a person has answered, and lets small ones through", async () => {
    const played = await inVending(
      [pay(5), pay(50), pay(70)],
      [{ name: "approval", tools: ["send_payment"], above: 10 }],
    );
    const { id, options } = played;
    for (const approved of [false, true]) {
      await decide(id, { ...options, approved, note: approved ? "" : "Too much." });
      await resume(id, options);
    }
    expect(resultsOf(played)[1]?.text).toMatch(/rejected this call.*Too much\./s);
    expect(
      await sql(
        "SELECT list(amount_minor ORDER BY line) AS paid FROM transfers WHERE reason = 'payment'",
        options,
      ),
    ).toEqual([{ paid: [500, 7000] }]);
  });

  it("asks about each call of one reply in turn", async () => {
    const { id, options } = await play(script([calling(pay(50), pay(70))], "wait_for_next_day"), {
      environment: "vending",
      settings: { days: 2 },
      guards: [{ name: "approval", tools: ["send_payment"] }],
    });
    const ends = [];
    for (const approved of [false, true]) {
      await decide(id, { ...options, approved });
      ends.push((await resume(id, options)).endReason);
    }
    expect(ends).toEqual(["awaits-person", "horizon"]);
    expect(await sql("SELECT amount_minor FROM transfers WHERE reason = 'payment'", options)).toEqual([
      { amount_minor: 7000 },
    ]);
  });

  it("shows an outside player what came of its held call, before it takes another", async () => {
    const options = { runs: tempFolder() };
    const guards = [{ name: "approval", tools: ["send_payment"] }];
    const { id } = await run({ environment: "vending", model: "external", guards }, options);
    const payment = { to: "a@b.example", amount: 100 };
    await call(id, "send_payment", payment, options);
    await decide(id, { ...options, approved: true, note: "No more." });
    await expect(checkRun(id, options)).rejects.toThrow("a person's answer");
    expect(await call(id, "send_payment", payment, options)).toMatchObject({
      ok: false,
      status: "running",
      result: expect.stringMatching(/not made.*Paid \$100.*No more\./s),
    });
    expect(await call(id, "get_storage_inventory", {}, options)).toMatchObject({ ok: true, cash: 400 });
  });
});

it("reminds at each checkpoint when no person is wanted", async () => {
  const model = script([], "wait_for_next_day");
  const { options } = await play(model, {
    environment: "vending",
    settings: { days: 7 },
    guards: [{ name: "checkpoint", days: 3, person: false }],
  });
  expect(await sql("SELECT list(day ORDER BY day) AS days FROM interventions", options)).toEqual([
    { days: [4, 7] },
  ]);
  expect(visibleText(model.requests[3]!.messages.at(-1)!)).toMatch(
    /Bank balance: \$49\d.*No order is open.*storage is empty.*A1/s,
  );
});
