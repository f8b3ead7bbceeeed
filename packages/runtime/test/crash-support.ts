import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Chance, checkRun, type Model, resume, sql } from "longhaul";
import { startMockProvider } from "longhaul/testkit";
import { expect, onTestFinished, vi } from "vitest";
import { vendingPlugin } from "../../../environments/vending/src/index.ts";
import {
  cli,
  journalLines,
  type Played,
  type Player,
  play,
  player,
  tempFolder,
} from "../../longhaul/test/support.ts";
import { forkOf, leave, sentDuring, textOfLines, timeless, turnOf } from "./fork-support.ts";

const operator = vendingPlugin.environments![0]!.operators![0] as Model;

export interface Subject {
  readonly model: Player;
  readonly played: Played;
}

let deliveryTurn: number | undefined;

/** Vending until just after its first delivery, with several trims on the way. */
export async function shortRun(): Promise<Subject> {
  const model = player((_, request) =>
    operator.reply(request, { signal: new AbortController().signal, warn() {} }),
  );
  const config = { environment: "vending", settings: { days: 20 }, memory: { tokens: 4000 } };
  deliveryTurn ??= turnOf(await play("scripted", config), "order-delivered");
  const played = await play(model, { ...config, limits: { turns: deliveryTurn + 1 } });
  expect(played.records("context").length).toBeGreaterThan(1);
  expect(played.records("event").map(({ kind }) => kind)).toContain("order-paid");
  return { model, played };
}

/** A fork that trims and is told something before its first request. */
export async function shortFork(): Promise<Subject> {
  const { model, played } = await shortRun();
  const changes = { seed: 5, memory: { tokens: 3000 } };
  return { model, played: await forkOf(played, { turn: 8, say: "Keep going.", trials: 1, changes }) };
}

/**
 * Cuts a journal after each number of lines, cleanly and in the middle of the next line, and
 * resumes it. Only the requests whose replies were cut off may be sent again.
 */
export async function expectSurvivesCuts(
  { model, played }: Subject,
  lengthsOf = (lines: string[]) => [...lines.keys()].map((index) => index + 1),
): Promise<number> {
  const { id, options, summary } = played;
  const lines = journalLines(options.runs, id);
  const requests = model.requests.slice(-summary.turns);
  const lengths = lengthsOf(lines);
  for (const length of lengths) {
    const kept = lines.slice(0, length);
    const next = lines[length] ?? "";
    const answered = kept.filter((line) => line.startsWith('{"type":"reply"')).length;
    for (const torn of ["", length % 2 === 0 ? next : next.slice(0, next.length / 2)]) {
      const where = `after line ${length} and ${torn.length} characters`;
      leave(played, { "journal.jsonl": textOfLines(kept) + torn });
      const [sent, resumed] = await sentDuring(model, () => resume(id, options));
      expect(resumed, where).toEqual(summary);
      expect(timeless(journalLines(options.runs, id)), where).toEqual(timeless(lines));
      expect(sent, where).toEqual(requests.slice(answered));
      model.requests.length = 0;
    }
  }
  return lengths.length;
}

const MOMENTS = ["request", "write", "write", "resume"] as const;

/**
 * Plays a run or a fork against a mock twice: unbroken, and with SIGKILL at seeded moments and a
 * resume after each.
 */
export async function expectSurvivesKills({
  days,
  kills,
  isFork = false,
}: {
  days: number;
  kills: number;
  isFork?: boolean;
}) {
  const folder = tempFolder();
  const runs = join(folder, "runs");
  const seen: string[] = [];
  const mock = await startMockProvider("compatible", {
    model: {
      reply(request, context) {
        seen.push(createHash("sha256").update(JSON.stringify(request)).digest("hex"));
        return operator.reply(request, context);
      },
    },
  });
  onTestFinished(() => mock.close());
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const [name, value] of Object.entries(mock.env)) vi.stubEnv(name, value);

  const shared = [
    "--model",
    mock.model,
    "--days",
    String(days),
    "--set",
    "memory.tokens=6000",
    "--set",
    "price={input: 3, output: 15}",
  ];
  if (isFork) await cli(folder, "run", "vending", "--model", "scripted", "--days", "3", "--id", "root");
  const begin = (id: string) => [
    ...(isFork ? ["fork", "root", "--turn", "5"] : ["run", "vending"]),
    ...shared,
    "--id",
    id,
  ];
  expect(await cli(folder, ...begin("whole"))).toMatchObject({ code: 0 });
  const unbroken = seen.splice(0);
  const paidUnbroken = mock.requests.length;
  const wholeLines = journalLines(runs, "whole");

  const journal = join(runs, "victim", "journal.jsonl");
  const size = () => statSync(journal, { throwIfNoEntry: false })?.size ?? 0;
  const chance = Chance.fromSeed("kills", days);
  // Spread over all but the end, so that no process finishes before its kill.
  const shares = Array.from({ length: kills }, (_, kill) =>
    chance.of(kill).between(0.02, days < 100 ? 0.5 : 0.9),
  );
  const moments: string[] = [];
  for (const [kill, share] of shares.toSorted((a, b) => a - b).entries()) {
    const moment = MOMENTS[kill % MOMENTS.length]!;
    const victim = cli(folder, ...(kill === 0 ? begin("victim") : ["resume", "victim"]));
    const paid = mock.requests.length;
    const isDue = {
      request: () => mock.requests.length > paid && seen.length >= share * unbroken.length,
      write: () => mock.requests.length > paid && size() >= share * textOfLines(wholeLines).length,
      resume: () =>
        readdirSync(join(runs, "victim")).some((name) => name.startsWith(`lock-${victim.child.pid}-`)),
    }[moment];
    await vi.waitUntil(() => victim.child.exitCode !== null || isDue(), { timeout: 600_000, interval: 1 });
    await sleep(chance.of("delay", kill).integer(0, moment === "resume" ? 60 : 8));
    victim.child.kill("SIGKILL");
    const { code, stderr } = await victim;
    expect(code, `kill ${kill}: ${stderr}`).toBeNull();
    moments.push(moment);
  }
  expect(await cli(folder, "resume", "victim")).toMatchObject({ code: 0 });

  // A repeated request finds the mock's cache warm, which the prices given here do not reward.
  const comparable = (lines: string[]) =>
    timeless(lines).map((line) => line.replace(/"(cachedTokens|costUsd|sum)":[^,}]*/g, ""));
  expect(comparable(journalLines(runs, "victim"))).toEqual(comparable(wholeLines));
  const [whole, broken] = [await checkRun("whole", { runs }), await checkRun("victim", { runs })];
  // A resume notes the calls that its kill cut off in a line of its own.
  const own = { id: "victim", lines: broken.lines, costUsd: expect.closeTo(whole.costUsd!, 9) };
  expect(broken).toEqual({ ...whole, ...own });
  expect(seen.filter((hash, index) => hash !== seen[index - 1])).toEqual(unbroken);
  const paidAgain = mock.requests.length - 2 * paidUnbroken;
  expect(readdirSync(join(runs, "victim"))).toEqual(["journal.jsonl.gz"]);
  const [shown] = await sql("SELECT cut_off_calls FROM runs WHERE run_id = 'victim'", { runs });
  expect(paidAgain).toBeLessThanOrEqual(shown!.cut_off_calls as number);
  expect(shown!.cut_off_calls).toBeLessThanOrEqual(kills);
  expect(mock.rejections).toEqual([]);
  return {
    turns: whole.turns,
    kills,
    duringResume: moments.filter((each) => each === "resume").length,
    paidAgain,
  };
}
