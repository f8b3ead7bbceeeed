import { cpSync, existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Chance, decide, exportBundle, fork, importBundle, probe, resume, tasks } from "longhaul";
import { type Lab, mayBeRefused, NAME, RUNS_AT_ONCE } from "./lab.ts";

type Step = (lab: Lab, chance: Chance, number: number) => Promise<unknown>;

async function anyRun(lab: Lab, chance: Chance, where?: string): Promise<string | undefined> {
  const ids = await lab.runIds(where);
  return ids.length === 0 ? undefined : chance.of("run").pick(ids);
}

/** Until the workers of a dead coordinator have done what they can. */
async function untilQuiet({ server }: Lab): Promise<void> {
  for (let before = -1; before !== server.bill; await sleep(700)) before = server.bill;
}

/** What users do, by name. */
export const STEPS: Record<string, Step> = {
  start: (lab) => lab.study(),
  "start twice": (lab) => Promise.all([mayBeRefused(lab.study()), mayBeRefused(lab.study())]),
  "start without the queue": (lab) => mayBeRefused(lab.study({ queue: undefined })),

  async kill(lab, chance) {
    const started = lab.spawn();
    const nth = chance.of("call").integer(1, 8);
    // Workers outlive their coordinator, so its death cuts off none of their calls. Probes are its own.
    const isKilled = await lab.stopAtCall(nth, started, () => started.child.kill("SIGKILL"), !lab.queue);
    lab.isInQueue = isKilled && lab.queue !== undefined;
    if (lab.isInQueue) await untilQuiet(lab);
  },

  async interrupt(lab, chance) {
    const stop = new AbortController();
    const work = lab.study({ signal: stop.signal });
    await lab.stopAtCall(chance.of("call").integer(1, 8), work, () => stop.abort(), true);
  },

  async resume(lab, chance) {
    const id = await anyRun(lab, chance, "status <> 'finished'");
    const limits = chance.of("limits").pick([undefined, { costUsd: 1000 }, { costUsd: null }, { turns: 3 }]);
    if (id) await mayBeRefused(resume(id, { ...lab.options, limits }));
  },

  async fork(lab, chance) {
    const id = await anyRun(lab, chance, "turns > 0");
    const trials = chance.of("trials").pick([undefined, RUNS_AT_ONCE]);
    // A month costs more than any budget, so only the account can stop it.
    const changes = { settings: { days: chance.of("days").pick([2, 30, 30]) }, limits: { costUsd: null } };
    if (id) await mayBeRefused(fork(id, { ...lab.options, trials, changes }));
  },

  async probe(lab, chance) {
    const id = await anyRun(lab, chance, "turns > 0");
    if (id) await mayBeRefused(probe(id, { ...lab.options, every: "1d", costUsd: null }));
  },

  async approve(lab) {
    for (const { id } of await tasks(lab.options))
      await mayBeRefused(decide(id, { ...lab.options, approved: true }));
  },

  "raise the budget"(lab, chance) {
    lab.budgetUsd += chance.of("more").integer(1, 30);
    return lab.study();
  },

  "raise the runs' limit"(lab) {
    lab.design.base.limits = { costUsd: 100 };
    return lab.study();
  },

  "add a level"(lab, chance) {
    const [path, levels] = chance.of("factor").pick([
      ["model", ["local/a", "local/b"]],
      ["settings.dailyFee", [2, 3]],
    ] as const);
    lab.design.factors[path] = [...levels];
    return lab.study();
  },

  "name other seeds"(lab, chance) {
    lab.design.seeds = chance.of("seeds").pick([[3], [2, 3], [1, 2, 3]]);
    return lab.study();
  },

  async "copy a run"(lab, chance, number) {
    const id = await anyRun(lab, chance, "status = 'finished'");
    if (id) cpSync(join(lab.runs, id), join(lab.runs, `${id}.copy${number}`), { recursive: true });
  },

  /** As `rsync` does when it is run mid-study and again later: nothing is deleted, so old files stay. */
  async "copy the folder twice"(lab, _chance, number) {
    if (lab.isInQueue || !existsSync(lab.runs)) return;
    const copy = join(lab.folder, `copy-${number}`);
    cpSync(lab.runs, copy, { recursive: true });
    lab.budgetUsd += 10;
    await lab.study();
    cpSync(lab.runs, copy, { recursive: true });
    lab.runs = copy;
  },

  async rename(lab, _chance, number) {
    mkdirSync(lab.runs, { recursive: true });
    renameSync(lab.runs, (lab.runs = join(lab.folder, `renamed-${number}`)));
  },

  async bundle(lab, _chance, number) {
    const hasRuns = existsSync(lab.runs) && readdirSync(lab.runs).some((name) => name.startsWith(`${NAME}-`));
    if (lab.isInQueue || !hasRuns) return;
    const { path } = await exportBundle({ ...lab.options, out: join(lab.folder, `bundle-${number}`) });
    lab.runs = join(lab.folder, `imported-${number}`);
    await importBundle(path, lab.options);
  },
};
