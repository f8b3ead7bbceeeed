import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BadInput, type Chance, type StudyOptions, type StudyResult, sql, study } from "longhaul";
import { cli, tempFolder } from "../../../longhaul/test/support.ts";
import { type Answer, type BillingServer, type ChatRequest, PRICE, WAIT } from "../billing-server.ts";

export const NAME = "sim";
/** The most runs that any step plays at once. */
export const RUNS_AT_ONCE = 2;

const FEATURES = [
  "arena",
  "guards",
  "person",
  "sub-agents",
  "summary",
  "queue",
  "probes",
  "run-limit",
] as const;
export type Feature = (typeof FEATURES)[number];

/** Looks around or delegates once a day, and then waits. Summaries, probes and sub-agents get words. */
export function play({ messages, tools = [] }: ChatRequest): Answer {
  const offers = (tool: string) => tools.some(({ function: { name } }) => name === tool);
  const last = messages.at(-1);
  if (!offers("wait_for_next_day") || isProbe({ messages })) return [];
  if (last?.role === "tool" && !JSON.stringify(messages.at(-2)).includes("wait_for_next_day")) return WAIT;
  return offers("run_sub_agent")
    ? [["run_sub_agent", { instruction: "Look." }]]
    : [["web_search", { query: "snacks" }]];
}

export function isProbe({ messages }: Pick<ChatRequest, "messages">): boolean {
  return /JSON object/.test(JSON.stringify(messages.at(-1)));
}

/** One researcher's study and runs folder, and what the simulation knows about them. */
export class Lab {
  readonly folder = tempFolder();
  readonly features: Feature[];
  readonly design;
  runs = join(this.folder, "runs");
  /** The highest budget that the study has had. */
  budgetUsd: number;
  /** Calls that were in flight at a kill or an interrupt: of runs, and of probes. */
  readonly cutOff = { runs: 0, probes: 0 };
  /** The coordinator was killed, so some of what was paid for is still in the queue. */
  isInQueue = false;
  /** The summary of the last step, if that was a study that ran to its end. */
  summary: StudyResult | undefined;
  /** The address of the queue, if the study uses one. */
  queue: string | undefined;

  constructor(
    chance: Chance,
    readonly server: BillingServer,
  ) {
    this.features = FEATURES.filter((feature) => chance.of(feature).happens(0.3));
    const has = (feature: Feature) => this.features.includes(feature);
    this.budgetUsd = chance.of("budget").integer(3, 40);
    this.design = {
      name: NAME,
      base: {
        environment: has("arena") ? "vending-arena" : "vending",
        model: "local/a",
        price: PRICE,
        settings: { days: 2 },
        scaffolds: has("sub-agents") ? ["sub-agents"] : [],
        guards: [
          ...(has("guards") ? ["remind", { name: "caps", payment: 50 }] : []),
          ...(has("person") ? [{ name: "checkpoint", days: 1 }] : []),
        ],
        limits: has("run-limit") ? { costUsd: 3 } : {},
        ...(has("arena") && { seats: 2 }),
        ...(has("summary") && { memory: { name: "summary", tokens: 500 } }),
      } as Record<string, unknown>,
      factors: {} as Record<string, unknown[]>,
      seeds: [1, 2],
      ...(has("probes") && { probes: { every: "1d" } }),
    };
  }

  get seats(): number {
    return this.features.includes("arena") ? 2 : 1;
  }

  get options() {
    return { runs: this.runs, warn: () => {} };
  }

  get #file() {
    return { ...this.design, budgetUsd: this.budgetUsd };
  }

  async study(options: StudyOptions = {}): Promise<void> {
    const { queue } = this;
    const given = { ...this.options, queue, jobs: 1, inFlight: RUNS_AT_ONCE, ...options };
    this.summary = await study(this.#file as never, given);
    if (given.queue !== undefined) this.isInQueue = false;
  }

  /** Starts the study as a process of its own. */
  spawn() {
    writeFileSync(join(this.folder, "study.json"), JSON.stringify(this.#file));
    const flags = ["--runs", this.runs, "--jobs", "1", "--in-flight", String(RUNS_AT_ONCE)];
    return cli(this.folder, "study", "study.json", ...flags, ...(this.queue ? ["--queue", this.queue] : []));
  }

  /** Holds back every call from the nth on, stops the work, and notes what was in flight. */
  async stopAtCall(
    nth: number,
    work: Promise<unknown>,
    stop: () => void,
    cutsOff: boolean,
  ): Promise<boolean> {
    let calls = 0;
    const [held, release] = [resolvers(), resolvers()];
    this.server.answer = async (request) => {
      if (++calls < nth) return play(request);
      if (cutsOff || isProbe(request)) this.cutOff[isProbe(request) ? "probes" : "runs"]++;
      held.resolve();
      await release.promise;
      return play(request);
    };
    const isStopped = await Promise.race([held.promise.then(() => true), work.then(() => false)]);
    // Replies that were already on their way reach the journal, so that only held calls are cut off.
    if (isStopped) await sleep(250).then(stop);
    await work;
    this.server.answer = play;
    release.resolve();
    return isStopped;
  }

  async runIds(where = "true"): Promise<string[]> {
    const rows = await sql(`SELECT run_id FROM runs WHERE ${where} ORDER BY ALL`, this.options);
    return rows.map(({ run_id }) => run_id as string);
  }
}

function resolvers() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => (resolve = done));
  return { promise, resolve };
}

/** A step may be refused. The checks that follow show whether it did any harm. */
export async function mayBeRefused(step: Promise<unknown>): Promise<void> {
  await step.catch((cause: unknown) => {
    if (!(cause instanceof BadInput)) throw cause;
  });
}
