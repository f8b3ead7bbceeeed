import { existsSync } from "node:fs";
import { join } from "node:path";
import { report, sql } from "longhaul";
import { expect } from "vitest";
import { type Lab, NAME, RUNS_AT_ONCE } from "./lab.ts";

const STANDING = `SELECT
  (SELECT coalesce(list(text), []) FROM (SELECT text FROM turns UNION ALL SELECT text FROM side_calls)) AS replies,
  (SELECT coalesce(sum(cost_usd), 0) FROM runs) AS runs_usd,
  (SELECT coalesce(sum(cost_usd), 0) FROM (SELECT cost_usd FROM turns UNION ALL SELECT cost_usd FROM side_calls)) AS calls_usd,
  (SELECT coalesce(sum(cost_usd), 0) FROM probes) AS probes_usd,
  (SELECT coalesce(sum(cut_off_calls), 0) FROM runs) AS shown,
  (SELECT count(*) FROM runs WHERE status = 'running') AS running,
  (SELECT coalesce(list({arm: arm, seed: seed, setup: setup, score: score, usd: cost_usd,
    scored: status = 'finished' AND NOT censored, limits: config -> '$.limits.turns'}), []) FROM runs WHERE study = '${NAME}') AS members`;

type Member = { arm: string; seed: number; score: number; usd: number; scored: boolean; limits: unknown };

/** What must hold after every step. It remembers the replies that it has seen. */
export function checksOn(lab: Lab): () => Promise<void> {
  let seen: string[] = [];
  return async () => {
    if (!existsSync(join(lab.runs, `${NAME}.study.json`))) return void expect(lab.server.bill).toBe(0);
    const [row] = await sql(STANDING, lab.options);
    const { replies, runs_usd, calls_usd, probes_usd, shown, running, members } = row as never as Record<
      string,
      number
    > & {
      replies: string[];
      members: Member[];
    };

    expect(replies, "a journaled reply is gone").toEqual(expect.arrayContaining(seen));
    expect(new Set(replies).size, "a reply counts twice").toBe(replies.length);
    seen = replies;

    const { bill } = lab.server;
    const reported = Math.round(runs_usd + probes_usd);
    const cutOff = lab.cutOff.runs + lab.cutOff.probes;
    expect(calls_usd, "the calls do not add up to the runs").toBeCloseTo(runs_usd);
    if (lab.isInQueue) expect(reported, "more is reported than was billed").toBeLessThanOrEqual(bill);
    else expect(reported, "the reported cost is not the bill").toBe(bill - cutOff);
    // A run that was killed shows as running until it is resumed.
    if (running === 0)
      expect(shown, "calls that were cut off are not shown").toBeGreaterThanOrEqual(lab.cutOff.runs);
    const inFlight = RUNS_AT_ONCE * lab.seats;
    expect(bill - cutOff, "the budget was passed").toBeLessThan(lab.budgetUsd + inFlight);

    const { studies } = await report({
      ...lab.options,
      study: NAME,
      format: "csv",
      out: join(lab.folder, "report"),
    });
    const [written] = studies;
    const listed = members.filter(({ arm, seed }) =>
      written.runs.some((run) => run.arm === arm && run.seed === seed),
    );
    expect([listed.length, written.costUsd], "sql and the report differ").toEqual([
      written.runs.length,
      listed.reduce((total, { usd }) => total + usd, 0),
    ]);
    for (const { name, score } of written.arms) {
      const scores = listed
        .filter((run) => run.arm === name && run.scored && run.limits === null)
        .map((run) => run.score);
      const mean = scores.reduce((total, each) => total + each, 0) / scores.length;
      expect(score?.mean, `sql and the report differ on ${name}`).toEqual(
        scores.length === 0 ? undefined : expect.closeTo(mean),
      );
    }
    if (!lab.summary) return;
    const { arms, differences, costUsd, spentUsd } = lab.summary;
    const figuresOf = (some: typeof arms) => some.map(({ name, scored, score }) => ({ name, scored, score }));
    expect([figuresOf(arms), differences, costUsd, spentUsd], "the summary and the report differ").toEqual([
      figuresOf(written.arms),
      written.differences,
      written.costUsd,
      reported,
    ]);
  };
}
