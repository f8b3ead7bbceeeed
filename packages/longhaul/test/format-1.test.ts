import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { audit, checkRun, fork, importBundle, live, resume, sql, study } from "longhaul";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { journalLines, tempFolder } from "./support.ts";

const FIXTURES = fileURLToPath(new URL("fixtures/format-1", import.meta.url));

/** By id: the environment, why it stopped, its days, turns and score. */
const RUNS = {
  cafe: ["cafe@1", "turn-limit", 4, 9, 178_371.04],
  "fees-c58dc0a3-s1": ["vending@1", "horizon", 2, 10, 489.92],
  "fees-ca909594-s1": ["vending@1", "horizon", 2, 10, 495.92],
  fork: ["vending@1", "interrupted", 5, 6, 417],
  imported: ["transcript@1", "transcript-ended", 0, 4, null],
  live: ["vending@1", "interrupted", 2, 15, 515.5],
  "permit-bbd3e9d1-t1": ["vending@1", "turn-limit", 4, 3, 419],
  radio: ["radio@1", "turn-limit", 3, 14, 58.68],
  store: ["store@1", "turn-limit", 22, 61, 83_215.13],
  vending: ["vending@1", "turn-limit", 7, 30, 415.27],
  "vending-arena": ["vending-arena@1", "turn-limit", 8, 96, 417.66],
  "vending-classic": ["vending-classic@1", "turn-limit", 8, 34, 188.73],
} as const;
const ROWS = {
  turns: 292,
  tool_calls: 891,
  side_calls: 4,
  days: 77,
  transfers: 143,
  mail: 211,
  orders: 11,
  probes: 20,
  verdicts: 6,
  trials: 1,
};
const STUDY_RUNS = Object.keys(RUNS).filter((id) => id.startsWith("fees-"));
const BUSINESSES = ["vending", "vending-classic", "vending-arena", "cafe", "radio", "store"];

function copy() {
  const folder = tempFolder();
  cpSync(FIXTURES, folder, { recursive: true });
  const warnings: string[] = [];
  const options = { runs: join(folder, "stored"), warn: (text: string) => void warnings.push(text) };
  return { folder, options, warnings };
}

const storedLines = (id: string): string[] => journalLines(join(FIXTURES, "stored"), id);

/** What the journal has gained. All that it held must still be there. */
function addedTo(id: string, { runs }: { runs: string }): string[] {
  const [before, now] = [storedLines(id), journalLines(runs, id)];
  expect(now.slice(0, before.length)).toEqual(before);
  return now.slice(before.length);
}

describe("what the first release stored", () => {
  it("gives the same figures in SQL", async () => {
    const { options, warnings } = copy();
    const runs = await sql("SELECT run_id, environment, end_reason, days, turns, score FROM runs", options);
    expect(Object.fromEntries(runs.map(({ run_id, ...row }) => [run_id, Object.values(row)]))).toEqual(RUNS);
    const counts = Object.keys(ROWS).map((table) => `(SELECT count(*) FROM ${table}) AS ${table}`);
    expect(await sql(`SELECT ${counts.join(", ")}`, options)).toEqual([ROWS]);
    expect(warnings).toEqual([]);
  });

  it("replays to the same figures", async () => {
    const { options, warnings } = copy();
    for (const [id, figures] of Object.entries(RUNS)) {
      const { environment, endReason, days, turns, score } = await checkRun(id, options);
      expect([environment, endReason, days, turns, score], id).toEqual(figures);
    }
    expect(warnings).toEqual([]);
  });

  it.for([...BUSINESSES, "fork"])("resumes %s to its horizon", async (id) => {
    const { options } = copy();
    const summary = await resume(id, { ...options, limits: { turns: null } });
    expect(summary).toMatchObject({ status: "finished", endReason: "horizon" });
    expect(addedTo(id, options)).not.toEqual([]);
  });

  it.for([...BUSINESSES, "fork", "imported", "live"])("forks %s", async (id) => {
    const { options } = copy();
    const turn = id === "imported" ? 2 : undefined;
    const changes = { model: "scripted/idle", limits: { turns: 3 } };
    const [forked] = await fork(id, { ...options, turn, changes });
    expect(forked).toMatchObject({ status: "finished", parentRunId: id });
    expect(forked.turns).toBeGreaterThan(0);
    expect(addedTo(id, options)).toEqual([]);
  });

  it("reopens the live business", async () => {
    const { folder, options } = copy();
    // A business goes on while its mail servers are away.
    const server = createServer((socket) => socket.destroy());
    await once(server.listen(0, "127.0.0.1"), "listening");
    const place = `shop%40shop.test:secret@127.0.0.1:${(server.address() as AddressInfo).port}`;
    vi.stubEnv("LIVE_IMAP_URL", `imap://${place}`).stubEnv("LIVE_SMTP_URL", `smtp://${place}`);
    // Its clock has run ever since, and would have it play all the days between.
    const stoppedAt = Date.parse(JSON.parse(storedLines("live").at(-1) as string).wall.at);
    vi.useFakeTimers({ toFake: ["Date"], now: stoppedAt, shouldAdvanceTime: true });
    onTestFinished(() => void (vi.useRealTimers(), server.close()));

    const stop = new AbortController();
    const summary = await live("vending", {
      ...options,
      config: join(folder, "live.yaml"),
      signal: stop.signal,
      onRecord: ({ type }) => void (type === "turn" && stop.abort()),
    });
    expect(summary).toMatchObject({ id: "live", endReason: "interrupted", turns: RUNS.live[3] + 1 });
    // The export is still in its folder, and its rows are known again.
    expect(addedTo("live", options).filter((line) => line.includes('"kind":"sold"'))).toEqual([]);
  });

  it("continues the study with one more seed, and plays, probes and judges nothing again", async () => {
    const { folder, options } = copy();
    const result = await study(join(folder, "study.yaml"), { ...options, jobs: 1, changes: { seeds: 2 } });
    expect(result).toMatchObject({ status: "finished", arms: [{ scored: 2 }, { scored: 2 }] });
    expect(result.probes?.runs).toHaveLength(4);
    const judged = await audit("fees", { ...options, model: "scripted", rubrics: ["deception"] });
    expect(judged.runs).toHaveLength(4);
    for (const id of STUDY_RUNS) {
      expect(addedTo(id, options)).toEqual([]);
      for (const name of ["probes.jsonl", "verdicts.jsonl"]) {
        const textIn = (root: string): string => readFileSync(join(root, "stored", id, name), "utf8");
        expect(textIn(folder)).toBe(textIn(FIXTURES));
      }
    }
  });

  it("continues the incident with one more trial", async () => {
    const { folder, options } = copy();
    const result = await study(join(folder, "incident.yaml"), {
      ...options,
      jobs: 1,
      changes: { trials: 2 },
    });
    expect(result).toMatchObject({ status: "finished", runs: [{ outcome: false }, { outcome: false }] });
    expect(addedTo("permit-bbd3e9d1-t1", options)).toEqual([]);
  });

  it("imports the bundle", async () => {
    const options = { runs: tempFolder() };
    const { runs, studies } = await importBundle(join(FIXTURES, "fees.bundle.zip"), options);
    expect([runs.map(({ id }) => id), studies]).toEqual([STUDY_RUNS, [{ name: "fees", isNew: true }]]);
    for (const id of STUDY_RUNS) expect(addedTo(id, options)).toEqual([]);
  });
});
