import { randomUUID } from "node:crypto";
import { type Paid, type Parent, totalPaid } from "@longhaul/journal";
import { type Account, type Host } from "@longhaul/runtime";
import { Queue } from "bullmq";
import type { ChainableCommander } from "ioredis";
import { isAllScripted, type Job } from "../plan.ts";
import type { Connection } from "./connection.ts";
import {
  BATCH,
  buildOf,
  type JobData,
  type Lane,
  lineageName,
  PREFIX,
  queueName,
  runKeys,
  type StopCommand,
  studyKeys,
} from "./layout.ts";
import { packLineage } from "./lineage.ts";
import { scopeOf } from "./scope.ts";

/** How a run stands in Redis. It is `dropped` if BullMQ has given up on it, and `missing` if the server has lost it. */
export type RunState = "waiting" | "playing" | "ended" | "dropped" | "missing";

export interface RunUpdate {
  readonly state: RunState;
  readonly error: string;
  readonly lines: ReadonlyArray<string>;
  readonly warnings: ReadonlyArray<string>;
}

const READ = `
local run, journal, warnings = unpack(KEYS)
local queue, epoch, ended = unpack(redis.call('HMGET', run, 'queue', 'epoch', 'end'))
local state = (not queue and 'missing') or (ended and 'ended')
  or (redis.call('EXISTS', queue .. ARGV[1]) == 0 and 'dropped') or (epoch == '0' and 'waiting') or 'playing'
local news = {state, ended or '', redis.call('LRANGE', journal, ARGV[2], ARGV[3]), redis.call('SMEMBERS', warnings)}
redis.call('DEL', warnings)
return news`;

const RECOUNT = `
local usd, tokens = tonumber(ARGV[1]), tonumber(ARGV[2])
for at = 2, #KEYS do
  usd = usd + (redis.call('HGET', KEYS[at], 'cost') or 0)
  tokens = tokens + (redis.call('HGET', KEYS[at], 'tokens') or 0)
end
redis.call('DEL', KEYS[1])
redis.call('HSET', KEYS[1], 'spent', tostring(usd), 'tokens', tostring(tokens), unpack(ARGV, 3))`;

const END_WRITING = `if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSETNX', KEYS[1], 'end', '') end`;

const DELETE_IF_EMPTY = `if redis.call('EXISTS', KEYS[2]) == 0 then redis.call('UNLINK', KEYS[1], KEYS[3]) end`;

/** The coordinator's side of one study in Redis. */
export class RedisStudy {
  readonly #connection: Connection;
  readonly #scope: string;
  readonly #keys: ReturnType<typeof studyKeys>;
  readonly #account: Account;
  readonly #queues: Readonly<Record<Lane, Queue<JobData>>>;
  readonly #runsDir: string;
  /** The lineages that are being uploaded, by name. */
  readonly #sharing = new Map<string, Promise<void>>();

  constructor(connection: Connection, account: Account, host: Host) {
    this.#connection = connection;
    this.#scope = scopeOf(host.runsDir, account.name);
    this.#keys = studyKeys(this.#scope);
    this.#account = account;
    this.#runsDir = host.runsDir;
    const open = (lane: Lane): Queue<JobData> =>
      new Queue<JobData>(queueName(buildOf(host), lane), {
        connection: connection.redis,
        prefix: PREFIX,
        streams: { events: { maxLen: 1 } },
        defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
        // The connection reports its own troubles.
      }).on("error", () => {});
    this.#queues = { scripted: open("scripted"), served: open("served") };
  }

  /** Gives the ticket of each run that is in the queue, by the run's id. */
  async tickets(): Promise<Map<string, string>> {
    const { redis } = this.#connection;
    return new Map(Object.entries(await this.#connection.whileOpen(redis.hgetall(this.#keys.tickets))));
  }

  /** Whether a ticket is for just this job, and for workers of this build. */
  async isFor(ticket: string, job: Job): Promise<boolean> {
    const { redis } = this.#connection;
    const [itsJob, queue] = await this.#connection.whileOpen(
      redis.hmget(runKeys(ticket).run, "job", "queue"),
    );
    return itsJob === JSON.stringify(job) && queue === this.#queueOf(job).toKey("");
  }

  /**
   * Sets the budget and the spend, and lifts any stop command. The runs of these tickets may have gone on since
   * their costs were entered in the account as `synced`, so their counts in Redis take the place of those.
   */
  async recount(tickets: Iterable<string>, synced: ReadonlyArray<Paid>): Promise<void> {
    const runs = [...tickets].map((ticket) => runKeys(ticket).run);
    const { usd, tokens } = this.#account.spent;
    const entered = totalPaid(synced);
    const rest = [usd - entered.usd, tokens - entered.tokens];
    await this.#connection.lua(RECOUNT, [this.#keys.study, ...runs], [...rest, ...this.#budgetFields.flat()]);
  }

  get #budgetFields(): Array<[field: string, value: number]> {
    const { budget, namedUsd } = this.#account;
    const fields = { budget: budget?.usd, tokenBudget: budget?.tokens, namedBudget: namedUsd };
    return Object.entries(fields).filter((entry): entry is [string, number] => entry[1] !== undefined);
  }

  /** Offers workers a run, with its journal so far and what that has cost. Gives its ticket. */
  async post(job: Job, lines: ReadonlyArray<string>, paid: Paid): Promise<string> {
    if (job.parent) await this.#share(job.parent);
    const ticket = randomUUID();
    const { run, journal } = runKeys(ticket);
    const { study, tickets } = this.#keys;
    const queue = this.#queueOf(job);
    const batch = this.#connection.redis
      .multi()
      .hset(tickets, job.id, ticket)
      .hset(run, {
        job: JSON.stringify(job),
        queue: queue.toKey(""),
        cost: paid.usd,
        tokens: paid.tokens,
        epoch: 0,
      })
      .del(journal);
    for (let at = 0; at < lines.length; at += BATCH) batch.rpush(journal, ...lines.slice(at, at + BATCH));
    // These fields are set again in case the server has restarted empty.
    const { usd, tokens } = this.#account.spent;
    batch.hsetnx(study, "spent", usd).hsetnx(study, "tokens", tokens);
    for (const [field, value] of this.#budgetFields) batch.hsetnx(study, field, value);
    await this.#commit(batch);
    await this.#connection.whileOpen(queue.add(job.id, { scope: this.#scope }, { jobId: ticket }));
    return ticket;
  }

  /** Reads a run's state and its lines from one index to another, where -1 is the last. Each warning is given once. */
  async read(ticket: string, from: number, to: number): Promise<RunUpdate> {
    const { run, journal, warnings: unseen } = runKeys(ticket);
    const [state, error, lines, warnings] = await this.#connection.lua<
      [RunState, string, string[], string[]]
    >(READ, [run, journal, unseen], [ticket, from, to]);
    return { state, error, lines, warnings };
  }

  /** After this no worker can write to the run. */
  async endWriting(ticket: string): Promise<void> {
    await this.#connection.lua(END_WRITING, [runKeys(ticket).run]);
  }

  async remove(id: string, ticket: string): Promise<void> {
    const { redis } = this.#connection;
    // A job that a worker holds cannot be removed. That worker finds the run gone, and ends it.
    await this.#connection.whileOpen(
      Promise.all(Object.values(this.#queues).map((each) => each.remove(ticket))),
    );
    await this.#commit(
      redis
        .multi()
        .unlink(Object.values(runKeys(ticket)))
        .hdel(this.#keys.tickets, id),
    );
  }

  sendCommand(command: StopCommand): void {
    this.#connection.redis.hset(this.#keys.study, { order: command }).catch(() => {});
  }

  /** The budget and the lineages stay for as long as any run does. Gives true when the queue has no run left. */
  async close(): Promise<boolean> {
    const { size } = await this.tickets();
    await this.#connection.lua(DELETE_IF_EMPTY, [this.#keys.study, this.#keys.tickets, this.#keys.lineages]);
    await this.#connection.whileOpen(Promise.all(Object.values(this.#queues).map((queue) => queue.close())));
    return size === 0;
  }

  /** Uploads what a fork inherits, unless Redis has it. It asks each time, since the server may have restarted empty. */
  #share(parent: Parent): Promise<void> {
    const { redis } = this.#connection;
    const [key, name] = [this.#keys.lineages, lineageName(parent)];
    const send = async (): Promise<void> => {
      if (await this.#connection.whileOpen(redis.hexists(key, name))) return;
      await this.#connection.whileOpen(redis.hset(key, name, await packLineage(this.#runsDir, parent)));
    };
    const sharing = this.#sharing.get(name) ?? send().finally(() => this.#sharing.delete(name));
    this.#sharing.set(name, sharing);
    return sharing;
  }

  #queueOf(job: Job): Queue<JobData> {
    return this.#queues[isAllScripted(job) ? "scripted" : "served"];
  }

  async #commit(batch: ChainableCommander): Promise<void> {
    for (const [error] of (await this.#connection.whileOpen(batch.exec())) ?? []) if (error) throw error;
  }
}
