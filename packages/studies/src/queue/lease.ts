import { type Parent, paidFor, totalPaid } from "@longhaul/journal";
import { type EncodedRecord } from "@longhaul/runtime";
import type { Connection } from "./connection.ts";
import { BATCH, lineageName, runKeys, type StopCommand, studyKeys } from "./layout.ts";

/** The status is `lost` once another worker has the run, or the coordinator has taken it back. */
export type LeaseStatus = "go" | "lost" | StopCommand;

// Each script is given the same keys, and the epoch first. Each may arrive twice after a reconnection.
const NAMES = "local run, journal, warnings, study = unpack(KEYS)";

const FENCED = `${NAMES}
if redis.call('HGET', run, 'epoch') ~= ARGV[1] or redis.call('HEXISTS', run, 'end') == 1 then return 'lost' end`;

const CLAIM = `${NAMES}
local job, epoch, ended = unpack(redis.call('HMGET', run, 'job', 'epoch', 'end'))
if not job or ended or tonumber(epoch) > tonumber(ARGV[1]) then return {} end
redis.call('HSET', run, 'epoch', ARGV[1])
return {job, redis.call('HGET', study, 'namedBudget') or ''}`;

const APPEND = `${FENCED}
local before, length = tonumber(ARGV[2]), redis.call('LLEN', journal)
if length == before + #ARGV - 4 then return 'go' end
if length ~= before then return 'lost' end
for at = 5, #ARGV do redis.call('RPUSH', journal, ARGV[at]) end
redis.call('HINCRBYFLOAT', run, 'cost', ARGV[3])
redis.call('HINCRBYFLOAT', study, 'spent', ARGV[3])
redis.call('HINCRBYFLOAT', run, 'tokens', ARGV[4])
redis.call('HINCRBYFLOAT', study, 'tokens', ARGV[4])
return 'go'`;

const STATUS = `${FENCED}
local order, spent, budget, tokens, tokenBudget =
  unpack(redis.call('HMGET', study, 'order', 'spent', 'budget', 'tokens', 'tokenBudget'))
if order then return order end
spent, budget = tonumber(spent), tonumber(budget)
if not spent or (budget and spent >= budget and spent > 0) then return 'stop-spending' end
if tokenBudget and tonumber(tokens) >= tonumber(tokenBudget) then return 'stop-spending' end
return 'go'`;

const WARN = `${FENCED}
redis.call('SADD', warnings, ARGV[2])`;

const END = `${FENCED}
redis.call('HSET', run, 'end', ARGV[2])`;

/** A worker's right to write one run. It lasts until a later epoch claims it. */
export class Lease {
  readonly #connection: Connection;
  readonly #keys: readonly [run: string, journal: string, warnings: string, study: string];
  readonly #lineages: string;
  readonly #epoch: number;
  #lines = 0;

  constructor(connection: Connection, scope: string, ticket: string, epoch: number) {
    const { run, journal, warnings } = runKeys(ticket);
    this.#connection = connection;
    this.#keys = [run, journal, warnings, studyKeys(scope).study];
    this.#lineages = studyKeys(scope).lineages;
    this.#epoch = epoch;
  }

  /** Shuts out every earlier writer. Gives undefined when the run has ended, or a later writer has it. */
  async claim(): Promise<{ job: string; budgetUsd: number | undefined } | undefined> {
    const [job, budget] = await this.#run<string[]>(CLAIM);
    return job === undefined ? undefined : { job, budgetUsd: budget ? Number(budget) : undefined };
  }

  /** Yields the journal so far, in pieces. It must be read to its end before anything is appended. */
  async *journal(): AsyncGenerator<string> {
    const { redis } = this.#connection;
    while (true) {
      const lines = await this.#connection.whileOpen(
        redis.lrange(this.#keys[1], this.#lines, this.#lines + BATCH - 1),
      );
      if (lines.length === 0) return;
      this.#lines += lines.length;
      yield `${lines.join("\n")}\n`;
    }
  }

  /** Fetches the packed journals that the run inherits. */
  async lineage(parent: Parent): Promise<Buffer> {
    const packed = await this.#connection.whileOpen(
      this.#connection.redis.hgetBuffer(this.#lineages, lineageName(parent)),
    );
    if (packed) return packed;
    throw new Error(`The queue's server has lost the turns of "${parent.id}". Run the incident again.`);
  }

  /** Adds the lines and counts their cost, or does neither. */
  async append(entries: ReadonlyArray<EncodedRecord>): Promise<LeaseStatus> {
    const { usd, tokens } = totalPaid(entries.map(({ record }) => paidFor(record)));
    const lines = entries.map(({ text }) => text.trimEnd());
    const status = await this.#run<LeaseStatus>(APPEND, [this.#lines, usd, tokens, ...lines]);
    this.#lines += lines.length;
    return status;
  }

  status(): Promise<LeaseStatus> {
    return this.#run(STATUS);
  }

  warn(message: string): void {
    this.#run(WARN, [message]).catch(() => {});
  }

  end(error = ""): Promise<unknown> {
    return this.#run(END, [error]);
  }

  #run<A>(script: string, args: ReadonlyArray<string | number> = []): Promise<A> {
    return this.#connection.lua(script, this.#keys, [this.#epoch, ...args]);
  }
}
