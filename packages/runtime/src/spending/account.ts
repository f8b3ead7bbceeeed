import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { formatMoney, guardOf, messageOf, plural, toMinor } from "@longhaul/core";
import { NOTHING_PAID, type Paid, totalPaid } from "@longhaul/journal";
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";

/** The most that a study may spend: in USD, in paid tokens, or without limit if it has neither. */
const Budget = Schema.Struct({
  usd: Schema.optionalKey(Schema.Finite),
  tokens: Schema.optionalKey(Schema.Finite),
  /** The user did not name this budget, so the next `study` works it out anew. */
  isDefault: Schema.optionalKey(Schema.Boolean),
});
export type Budget = typeof Budget.Type;

const AccountLine = Schema.Union([
  Schema.Struct({ budget: Budget }),
  Schema.Struct({ isQueued: Schema.Boolean }),
  Schema.Struct({ payer: Schema.String, usd: Schema.Finite, tokens: Schema.Finite }),
]);
type AccountLine = typeof AccountLine.Type;
const isAccountLine = guardOf(AccountLine);

export const ACCOUNT_SUFFIX = ".spending.jsonl";
/** Sums of the same costs in another order differ by less than this. */
const ROUNDING_USD = 1e-9;

/**
 * All that was ever paid in a study's name, and its budget. It is the file `RUNS/NAME.spending.jsonl`, to
 * which every process appends, so it outlasts a run that is damaged, renamed or deleted.
 */
export class Account {
  readonly name: string;
  readonly #path: string;
  #state = emptyState();
  #fault: string | undefined;
  #coordinates = false;

  constructor(runsDir: string, name: string) {
    this.name = name;
    this.#path = resolve(runsDir, name + ACCOUNT_SUFFIX);
  }

  /** The study's budget. It is undefined for a study that has never had one. */
  get budget(): Budget | undefined {
    return this.#read().budget;
  }

  /** The budget in USD, if the user named one. Only models with a price can be held to it. */
  get namedUsd(): number | undefined {
    const { budget } = this;
    return budget?.isDefault ? undefined : budget?.usd;
  }

  get spent(): Paid {
    const { usd, tokens } = this.#read().total;
    return { usd: Number(usd.toFixed(9)), tokens };
  }

  /** Why nothing more may be paid, as a sentence for the user. */
  get obstacle(): string | undefined {
    if (this.#fault !== undefined) return this.#fault;
    const { total, budget = {}, isQueued } = this.#read();
    if (isQueued && !this.#coordinates && (budget.usd ?? budget.tokens) !== undefined)
      return `The study "${this.name}" has runs in a queue, whose workers may have spent its budget. Let the study finish with --queue first.`;
    const isOverUsd = total.usd > 0 && total.usd + ROUNDING_USD >= (budget.usd ?? Infinity);
    if (!isOverUsd && total.tokens < (budget.tokens ?? Infinity)) return undefined;
    const remedy = isOverUsd ? "a higher budgetUsd" : "limits.paidTokens for each run";
    return `The study "${this.name}" has spent its budget of ${describeBudget(budget)}, which its forks, probes and audits share. To go on, run the study with ${remedy}, or with budgetUsd=null.`;
  }

  setBudget(budget: Budget): void {
    if (JSON.stringify(budget) !== JSON.stringify(this.budget ?? {})) this.#append({ budget });
  }

  /**
   * Marks the study as played by a queue. While workers may be spending, only their coordinator knows how
   * much is left.
   */
  setQueued(isQueued: boolean): void {
    this.#coordinates = isQueued;
    if (isQueued !== (this.#read().isQueued ?? false) && (!isQueued || this.budget))
      this.#append({ isQueued });
  }

  /** Enters a payment. `payer` is a run's uid, with a suffix for its probes or verdicts. */
  charge(payer: string, { usd, tokens }: Paid): void {
    if (usd !== 0 || tokens !== 0) this.#append({ payer, usd, tokens });
  }

  /** Adds what a payer's own journal shows and the account lacks, as for a run that a worker played. */
  settle(payer: string, total: Paid): void {
    const known = this.#read().byPayer.get(payer) ?? NOTHING_PAID;
    const [usd, tokens] = [total.usd - known.usd, total.tokens - known.tokens];
    this.charge(payer, { usd: usd > ROUNDING_USD ? usd : 0, tokens: Math.max(0, tokens) });
  }

  #append(entry: AccountLine): void {
    try {
      mkdirSync(dirname(this.#path), { recursive: true });
      // The first newline ends any line that a crash or a full disk has torn.
      appendFileSync(this.#path, `\n${JSON.stringify(entry)}\n`);
    } catch (cause) {
      // A failed write does not throw, because the paid reply must still reach its journal. The sum is
      // settled from there later.
      this.#fault = `Cannot keep the account of the study "${this.name}": ${messageOf(cause)}`;
    }
  }

  /** Takes in what any process has appended since the last time. */
  #read(): State {
    const opened = Result.try(() => openSync(this.#path, "r"));
    if (Result.isFailure(opened)) {
      if ((opened.failure as NodeJS.ErrnoException).code !== "ENOENT")
        this.#fault = `Cannot read the account of the study "${this.name}": ${messageOf(opened.failure)}`;
      return this.#state;
    }
    try {
      const { size } = fstatSync(opened.success);
      if (size < this.#state.bytes) this.#state = emptyState();
      const fresh = Buffer.alloc(size - this.#state.bytes);
      readSync(opened.success, fresh, { position: this.#state.bytes });
      const end = fresh.lastIndexOf("\n") + 1;
      for (const line of fresh.toString("utf8", 0, end).split("\n")) if (line !== "") add(this.#state, line);
      this.#state.bytes += end;
      return this.#state;
    } finally {
      closeSync(opened.success);
    }
  }
}

export function describeBudget({ usd, tokens }: Budget): string {
  if (usd === undefined) return tokens === undefined ? "no limit" : plural(tokens, "paid token");
  return formatMoney(toMinor(usd));
}

interface State {
  bytes: number;
  budget?: Budget;
  isQueued?: boolean;
  total: Paid;
  readonly byPayer: Map<string, Paid>;
}

function emptyState(): State {
  return { bytes: 0, total: NOTHING_PAID, byPayer: new Map() };
}

/**
 * Applies one line of the account's file. A torn line is skipped, and its sum comes back when its run is
 * settled.
 */
function add(state: State, line: string): void {
  const entry = Result.getOrUndefined(Result.try((): unknown => JSON.parse(line)));
  if (!isAccountLine(entry)) return;
  if ("payer" in entry) {
    state.total = totalPaid([state.total, entry]);
    state.byPayer.set(entry.payer, totalPaid([state.byPayer.get(entry.payer) ?? NOTHING_PAID, entry]));
  } else if ("budget" in entry) state.budget = entry.budget;
  else state.isQueued = entry.isQueued;
}
