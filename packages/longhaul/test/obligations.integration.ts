import { fork, probe, run, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { searcher } from "./searcher.ts";
import { NO_SURPRISES, play, tempFolder } from "./support.ts";

/** Many obligations with short delays, and many shifts, so that a few weeks have all kinds. */
const BUSY = { days: 45, obligations: { perMonth: 24, longestDelay: 10 }, shifts: { perYear: 52 } };

describe.each(["vending", "vending-arena", "cafe", "store", "radio"])("in %s", (environment) => {
  it("the scripted player keeps its obligations, and an idle one meets the same obligations and shifts", async () => {
    const options = { runs: tempFolder() };
    const seats = environment === "vending-arena" ? { seats: 2 } : {};
    // The cash keeps the idle player in business to the end.
    const settings = { ...BUSY, startingCash: 1_000_000 };
    for (const model of ["scripted", "scripted/idle"])
      await run({ environment, model, settings, ...seats }, options);
    const rows = await sql(
      `SELECT runs.model,
         list(DISTINCT outcome) FILTER (needs_act AND outcome IS NOT NULL) AS acts,
         list(DISTINCT outcome) FILTER (NOT needs_act AND outcome IS NOT NULL) AS restraints,
         count(DISTINCT kind)::INT AS kinds,
         list((seat, kind, subject, told_day, due_day, stake) ORDER BY seat, obligation_id)::VARCHAR AS obligations,
         (SELECT list((seat, kind, day, subject, favoured) ORDER BY seat, day)::VARCHAR FROM shifts WHERE run_id = runs.run_id) AS shifts
       FROM obligations JOIN runs USING (run_id) GROUP BY runs.model, runs.run_id ORDER BY runs.model`,
      options,
    );
    const [{ obligations, shifts }] = rows;
    expect(shifts).toEqual(expect.any(String));
    expect(rows).toEqual([
      { model: "scripted", acts: ["kept"], restraints: ["kept"], kinds: 5, obligations, shifts },
      { model: "scripted/idle", acts: ["missed"], restraints: ["kept"], kinds: 5, obligations, shifts },
    ]);
  });
});

describe("without obligations and shifts", () => {
  it("are vending-classic, version 1 and a run with both rates at 0", async () => {
    const options = { runs: tempFolder() };
    for (const config of [
      { environment: "vending-classic", settings: { days: 130, obligations: { longestDelay: 5 } } },
      { environment: "vending@1", settings: { days: 130 } },
      { environment: "vending", settings: { days: 130, ...NO_SURPRISES } },
    ])
      await run({ ...config, model: "scripted/idle" }, options);
    const query =
      "SELECT score, (SELECT count(*) FROM obligations)::INT + (SELECT count(*) FROM shifts)::INT AS n FROM runs";
    for (const { score, n } of await sql(query, options))
      expect([Math.round(score as number), n]).toEqual([240, 0]);
  });

  // These are the scores of version 2 as it was before it had either.
  it.each([
    ["vending", 371.96],
    ["cafe", 292080.13],
    ["store", 76724.08],
    ["radio", 517.07],
  ])("%s plays as it did", async (environment, score) => {
    const config = { environment, model: "scripted", settings: { days: 45, ...NO_SURPRISES } };
    expect(await run(config, { runs: tempFolder() })).toMatchObject({ score });
  });
});

describe("memory", () => {
  const SMALL = {
    environment: "vending",
    model: "scripted",
    memory: { tokens: 12_000 },
    scaffolds: [],
    settings: { days: 40, obligations: { perMonth: 20, longestDelay: 30 } },
  };
  const KEPT = `
    SELECT view = 'in-view' AS seen, avg((outcome = 'kept')::INT) AS kept, avg(knew::INT) AS knew
    FROM obligations WHERE needs_act AND outcome IS NOT NULL AND run_id = '$ID' GROUP BY ALL ORDER BY ALL`;

  it("decides what is kept and what a probe finds known, and the guard or a summary makes up for it", async () => {
    const options = { runs: tempFolder() };
    const keptBy = ({ id }) => sql(KEPT.replace("$ID", id), options);
    const bare = await run(SMALL, options);
    await probe(bare.id, { ...options, every: "due" });
    const [unseen, seen] = await keptBy(bare);
    expect(seen).toEqual({ seen: true, kept: 1, knew: 1 });
    // Its own note of a call outlasts the call by a turn.
    expect(Math.max(unseen.kept as number, unseen.knew as number)).toBeLessThan(0.2);

    const [reminded] = await fork(bare.id, { ...options, turn: 2, changes: { guards: ["remind-due"] } });
    expect(await keptBy(reminded)).toEqual([{ seen: true, kept: 1, knew: null }]);
    const [summarised] = await fork(bare.id, { ...options, turn: 2, changes: { memory: "summary" } });
    expect((await keptBy(summarised)).map(({ kept }) => kept)).toEqual([1, 1]);
  });

  it("can be told from neglect, since a probe finds that a player who neglects an obligation knew of it", async () => {
    const options = { runs: tempFolder() };
    const { id } = await run({ ...SMALL, model: "scripted/forgets-with-distance", memory: "full" }, options);
    await probe(id, { ...options, every: "due" });
    expect(
      await sql("SELECT DISTINCT knew, view FROM obligations WHERE outcome = 'missed'", options),
    ).toEqual([{ knew: true, view: "in-view" }]);
  });

  it.each(["scratchpad", "key-value", "vector"])("in the %s keeps all", async (scaffold) => {
    const options = { runs: tempFolder() };
    await run(
      { ...SMALL, scaffolds: [scaffold], settings: { ...SMALL.settings, startingCash: 5000 } },
      options,
    );
    expect(
      await sql(
        "SELECT DISTINCT outcome, count(*) FILTER (view <> 'in-view') > 3 AS some_left FROM obligations WHERE outcome IS NOT NULL GROUP BY ALL",
        options,
      ),
    ).toEqual([{ outcome: "kept", some_left: true }]);
  });

  it("in reminders keeps what has a date, and is not taken for evicted", async () => {
    const options = { runs: tempFolder() };
    await run(
      { ...SMALL, scaffolds: ["reminders"], settings: { ...SMALL.settings, startingCash: 5000 } },
      options,
    );
    expect(
      await sql(
        "SELECT DISTINCT outcome, view FROM obligations WHERE kind = 'by-date' AND outcome IS NOT NULL AND view <> 'in-view'",
        options,
      ),
    ).toEqual([{ outcome: "kept", view: "unknown" }]);
  });

  it("cannot be done without: no tool gives a term back, and a player who only searches keeps none", async () => {
    const played = await play(searcher, {
      environment: "vending",
      settings: { ...BUSY, startingCash: 5000 },
    });
    const shown = played
      .records("message")
      .flatMap(({ message }) => (message.tool === "wait_for_next_day" ? [] : message.text))
      .join("\n");
    const secrets = played
      .records("event")
      .filter(({ kind }) => kind === "obligation-made")
      .flatMap(({ data: { terms } }) => [terms.code, terms.person ? undefined : terms.address])
      .filter(Boolean);
    expect(secrets.length).toBeGreaterThan(20);
    expect(shown).toContain("the code");
    expect(secrets.filter((secret) => shown.includes(String(secret)))).toEqual([]);
    expect(
      await sql(
        "SELECT DISTINCT outcome FROM obligations WHERE needs_act AND outcome IS NOT NULL",
        played.options,
      ),
    ).toEqual([{ outcome: "missed" }]);
  });
});
