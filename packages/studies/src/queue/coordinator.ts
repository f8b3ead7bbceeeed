import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@longhaul/core";
import { JournalError, type Paid, queuedPath, runFolder } from "@longhaul/journal";
import { type Account, accountOf, type Host, payerKey } from "@longhaul/runtime";
import type { Earlier } from "../earlier.ts";
import type { Executor, Outcome } from "../executor.ts";
import { type Job, jobsOf, type Plan } from "../plan.ts";
import { Board, type News } from "./board.ts";
import { Connection } from "./connection.ts";
import { Landing } from "./landing.ts";
import { BATCH, buildOf } from "./layout.ts";
import { attend } from "./presence.ts";

const POLL_MS = 200;
/** How long workers get to pause their runs, and then the server to answer. */
const PAUSE_MS = 3000;
/** How often one run is posted again to a server that keeps losing it. */
const MOST_POSTS = 5;

/** `astray` when the journal in Redis does not continue the one in the runs folder. */
type Landed = Pick<News, "error"> & { readonly stage: News["stage"] | "astray" };

const isLive = ({ stage }: Landed): boolean => stage === "waiting" || stage === "playing";

/** Lands what workers wrote while no coordinator was there, and only then asks how the runs stand. */
export async function queueExecutor(
  url: string,
  plan: Plan,
  host: Host,
  readEarlier: () => Promise<Earlier>,
): Promise<Earlier & { executor: Executor }> {
  const connection = await Connection.open(url, (message) => host.warn?.(message));
  try {
    const executor = new Coordinator(connection, plan, host);
    await executor.catchUp();
    const earlier = await readEarlier();
    await executor.begin();
    return { executor, ...earlier };
  } catch (cause) {
    connection.close();
    throw cause;
  }
}

/** Plays on workers, and lands their journals in the runs folder. */
class Coordinator implements Executor {
  readonly #connection: Connection;
  readonly #board: Board;
  readonly #plan: Plan;
  readonly #host: Host;
  /** Tickets of the runs that an earlier coordinator left going, by id. */
  readonly #inherited = new Map<string, string>();
  readonly #account: Account;
  /** What those runs had cost when they had landed. */
  readonly #inheritedCosts: Paid[] = [];
  #interruptedAt = Infinity;
  #leave: (() => void) | undefined;

  constructor(connection: Connection, plan: Plan, host: Host) {
    this.#connection = connection;
    this.#account = accountOf(host, plan.name);
    this.#board = new Board(connection, this.#account, host);
    this.#plan = plan;
    this.#host = host;
  }

  async catchUp(): Promise<void> {
    const { seeds } = this.#plan;
    const jobs = new Map(seeds.flatMap((seed) => jobsOf(this.#plan, seed)).map((job) => [job.id, job]));
    for (const [id, ticket] of await this.#board.tickets()) {
      const job = jobs.get(id);
      this.#inherited.set(id, ticket);
      await Landing.with(runFolder(this.#host.runsDir, id), async (landing) => {
        const isGoing = isLive(await this.#land(ticket, landing));
        if (isGoing && job && (await this.#board.isFor(ticket, job)))
          return void this.#inheritedCosts.push(landing.paid);
        await this.#collect(ticket, landing);
        this.#inherited.delete(id);
        if (isGoing) await landing.markPaused(true);
      }).catch((cause: unknown) => {
        // Playing it reports the damage as that run's failure, and the others go on.
        if (!(cause instanceof JournalError)) throw cause;
      });
    }
    // The queue holds none of these, as when its server has lost its data.
    for (const id of jobs.keys())
      if (!this.#inherited.has(id)) rmSync(queuedPath(runFolder(this.#host.runsDir, id)), { force: true });
  }

  async begin(): Promise<void> {
    await this.#board.recount(this.#inherited.values(), this.#inheritedCosts);
    const self = { role: "study", name: this.#plan.name, build: buildOf(this.#host) } as const;
    this.#leave = attend(this.#connection, self, (message) => this.#host.warn?.(message));
  }

  isUnderway({ id }: Job): boolean {
    return this.#inherited.has(id);
  }

  async play(job: Job, onSpend: (costUsd: number) => void): Promise<Outcome | undefined> {
    try {
      return await Landing.with(runFolder(this.#host.runsDir, job.id), (landing) =>
        this.#follow(job, landing, onSpend),
      );
    } catch (cause) {
      return { error: messageOf(cause) };
    }
  }

  interrupt(): void {
    this.#interruptedAt = performance.now();
    this.#board.order("interrupt");
    this.#closeUnlessAnswered();
  }

  async close(): Promise<void> {
    this.#leave?.();
    this.#closeUnlessAnswered();
    const isEmpty = await this.#board.close().catch(() => false);
    if (isEmpty) this.#account.setQueued(false);
    this.#connection.close();
  }

  /** A server that is down must not keep the user waiting. What it holds lands next time. */
  #closeUnlessAnswered(): void {
    const timer = setTimeout(() => this.#connection.close(), 2 * PAUSE_MS).unref();
    this.#connection.redis.ping().then(
      () => clearTimeout(timer),
      () => {},
    );
  }

  async #follow(
    job: Job,
    landing: Landing,
    onSpend: (costUsd: number) => void,
  ): Promise<Outcome | undefined> {
    let costUsd = landing.summary?.costUsd ?? 0;
    const count = (): void => {
      const now = landing.summary?.costUsd ?? costUsd;
      if (now === costUsd) return;
      onSpend((costUsd = now));
    };

    for (let posts = 0; posts < MOST_POSTS; posts++) {
      landing.markQueued(true);
      const ticket =
        (posts === 0 && this.#inherited.get(job.id)) ||
        (await this.#board.post(job, await landing.texts(), landing.paid));
      let landed = await this.#land(ticket, landing);
      while (isLive(landed) && !this.#isOverdue(landed)) {
        count();
        await sleep(POLL_MS);
        landed = await this.#land(ticket, landing);
      }
      await this.#collect(ticket, landing);
      count();

      if (landed.error) return { error: landed.error };
      if (landed.stage === "dropped") return { error: "Its workers kept stopping while they played it." };
      if (landed.stage !== "ended" && this.#interruptedAt === Infinity) continue;
      await landing.markPaused(landed.stage === "playing");
      return landing.summary && { summary: landing.summary };
    }
    return { error: "The queue's server keeps losing it. Check that its maxmemory-policy is noeviction." };
  }

  /** After an interrupt, a run that no worker has, or whose worker does not pause it, is taken back. */
  #isOverdue({ stage }: Landed): boolean {
    return performance.now() - this.#interruptedAt >= (stage === "waiting" ? 0 : PAUSE_MS);
  }

  /** Brings the run's journal up to date. */
  async #land(ticket: string, landing: Landing): Promise<Landed> {
    while (true) {
      const { from, count } = landing.overlap;
      const { stage, error, lines, warnings } = await this.#board.read(
        ticket,
        from,
        from + count + BATCH - 1,
      );
      for (const warning of warnings) this.#host.warn?.(warning);
      if (!(await landing.extend(lines))) return { stage: "astray", error: "" };
      this.#enter(landing);
      // Its worker may have died just before it could say so.
      if (landing.summary?.status === "finished") return { stage: "ended", error: "" };
      if (lines.length < count + BATCH) return { stage, error };
    }
  }

  /** Workers know only of what the queue has spent, and other commands may be spending too. */
  #enter({ header, paid }: Landing): void {
    if (header) this.#account.settle(payerKey(header), paid);
    if (this.#interruptedAt === Infinity && this.#account.obstacle !== undefined)
      this.#board.order("stop-spending");
  }

  /** Takes a run out of Redis, once all that it holds there is on disk. */
  async #collect(ticket: string, landing: Landing): Promise<void> {
    const { id } = landing.folder;
    await this.#board.shut(ticket);
    if ((await this.#land(ticket, landing)).stage === "astray") {
      const aside = await landing.setAside((await this.#board.read(ticket, 0, -1)).lines, ticket);
      if (aside !== undefined) {
        this.#account.settle(ticket, aside.paid);
        this.#host.warn?.(
          `Run ${id} went on both here and in the queue. The journal here stands. What workers wrote since is in ${aside.path}, and counts against the budget.`,
        );
      }
    }
    landing.flush();
    await this.#board.remove(id, ticket);
    landing.markQueued(false);
  }
}
