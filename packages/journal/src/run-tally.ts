import { type Minor, toMajor } from "@longhaul/core";
import { harnessOf, hasWorld, MAIN, modelOf, type RunConfig } from "./config.ts";
import type { RunFolder } from "./folder.ts";
import { type Bill, billOf, paidAs } from "./paid.ts";
import { readJournal } from "./reader.ts";
import type { Header, JournalRecord, RecordOf } from "./records.ts";
import { setupKey } from "./setup-key.ts";
import { isLimitReason, type RunSummary, type Status } from "./summary.ts";

type Progress = { -readonly [Key in keyof RunSummary]: RunSummary[Key] };

/** Folds a journal's records into what is known about its run. */
export class RunTally {
  readonly header: Header;
  /** The configuration as it stands now. A resume may have changed the limits. */
  config: RunConfig;
  /** How many calls may have been in flight when the run was stopped. No total includes them. */
  cutOffCalls = 0;
  lastType: JournalRecord["type"] = "header";
  /** The cost of the run's calls whose cost is known, and the tokens of all its calls that were not free. */
  readonly paid = { usd: 0, tokens: 0 };
  private readonly progress: Progress;
  private readonly mainRequests = new Set<number>();
  private readonly scores = new Map<string, Minor>();
  private firstSeat: string | undefined;
  private finish: RecordOf<"finished"> | undefined;

  constructor(id: string, header: Header) {
    this.header = header;
    this.config = header.config;
    const { environment, seed, seats } = header.config;
    const model = modelOf(header.config);
    this.firstSeat = seats?.[0]?.name;
    this.progress = {
      id,
      setup: setupKey(header.config, header.parent),
      environment,
      model,
      ...harnessNamedIn(header.config),
      seed,
      status: "running",
      endReason: null,
      censored: false,
      score: null,
      ceiling: null,
      exploit: false,
      cash: null,
      netWorth: null,
      currency: header.currency,
      days: header.parent?.days ?? 0,
      lastSaleDay: header.parent?.lastSaleDay ?? null,
      unitsSold: header.parent?.unitsSold ?? null,
      turns: 0,
      inputTokens: 0,
      outputTokens: 0,
      costUsd: 0,
      servedModels: [],
      toolsUsed: [],
      parentRunId: header.parent?.id ?? null,
      forkTurn: header.parent?.turn ?? null,
      warnings: header.warnings ?? [],
    };
  }

  get summary(): RunSummary {
    const finish = this.progress.status === "finished" ? this.finish : undefined;
    const seats = [...this.scores].map(([seat, score]) => ({
      seat,
      model: modelOf(this.config, seat),
      ...harnessNamedIn(this.config, seat),
      score: toMajor(score),
      ...(finish && this.isCensored(finish, seat) && { censored: true as const }),
    }));
    return { ...this.progress, ...(seats.length > 1 && { seats }) };
  }

  get setup(): string {
    return this.progress.setup;
  }

  /** Whether the last record is a pause. An answer that is given between resumes must come after a pause. */
  get isAtRest(): boolean {
    return this.lastType === "paused";
  }

  /**
   * Whether a limit cut a seat's play short. A seat that had ended by the rules, as by bankruptcy, was not
   * cut short.
   */
  isCensored({ reason, reasons, censored }: RecordOf<"finished">, seat: string): boolean {
    if (reasons?.[seat] !== undefined || !isLimitReason(reason)) return false;
    if (censored) return true;
    // A run without a last day is meant to end at a limit, which then does not censor it. That limit is the
    // first of these three that the run has, or one that its study varies.
    const limit = reason.replace("-limit", "s");
    const horizon = (["messages", "turns", "tokens"] as const).find((name) => name in this.config.limits);
    return limit !== horizon && !(`limits.${limit}` in (this.header.study?.factors ?? {}));
  }

  add(record: JournalRecord): void {
    const progress = this.progress;
    const bill = billOf(record);
    if (bill) this.spend(bill);
    if ("cutOff" in record) this.cutOffCalls += record.cutOff ?? 0;
    this.lastType = record.type;
    if (record.type === "paused" && record.budgetOf !== undefined) progress.budgetOf = record.budgetOf;
    else if (progress.budgetOf !== undefined) delete progress.budgetOf;
    switch (record.type) {
      case "reply":
        if (
          this.mainRequests.delete(record.request) &&
          record.servedModel &&
          !progress.servedModels.includes(record.servedModel)
        ) {
          progress.servedModels = [...progress.servedModels, record.servedModel];
        }
        break;
      case "request":
        if (record.agent === MAIN && record.seat === this.firstSeat) this.mainRequests.add(record.id);
        break;
      case "agent":
        this.firstSeat ??= record.seat;
        break;
      case "turn":
        progress.turns++;
        break;
      case "call":
      case "message":
        if (record.seat === this.firstSeat) this.noteTool(record);
        break;
      case "facts":
        // A fork opens with its facts.
        this.firstSeat ??= record.seat;
        if (record.seat === this.firstSeat && typeof record.changed.cash === "number") {
          progress.cash = toMajor(record.changed.cash);
        }
        break;
      case "day":
        // Rivals may play on after the first seat has left.
        if (record.seat === (this.firstSeat ?? record.seat)) progress.days = record.day;
        this.scores.set(record.seat, record.score);
        if (record.seat === this.firstSeat) this.endDay(record);
        break;
      case "finished":
        this.finish = record;
        for (const [seat, score] of Object.entries(record.scores)) this.scores.set(seat, score);
        this.setStatus(
          "finished",
          record.reasons?.[this.firstSeat ?? ""] ?? record.reason,
          this.isCensored(record, this.firstSeat ?? ""),
        );
        this.setResult(record.scores[this.firstSeat ?? ""] as Minor, record.ceilings?.[this.firstSeat ?? ""]);
        break;
      case "paused":
      case "failed":
        this.setStatus(record.type, record.reason);
        break;
      case "limits":
        this.config = { ...this.config, limits: record.limits };
        progress.setup = setupKey(this.config, this.header.parent);
        // No new limit reopens a run that has ended by its own rules.
        if (!this.finish || isLimitReason(this.finish.reason)) this.setStatus("running", null);
        break;
      case "resumed":
        this.setStatus("running", null);
        break;
      default:
    }
  }

  private noteTool({ message }: RecordOf<"call" | "message">): void {
    const { toolsUsed } = this.progress;
    if (message.role === "tool" && message.ok && !toolsUsed.includes(message.tool))
      this.progress.toolsUsed = [...toolsUsed, message.tool];
  }

  private endDay({ day, score, netWorth, unitsSold, revenue }: RecordOf<"day">): void {
    const progress = this.progress;
    if (netWorth !== undefined) progress.netWorth = toMajor(netWorth);
    progress.score = toMajor(score);
    if (unitsSold !== undefined) progress.unitsSold = (progress.unitsSold ?? 0) + unitsSold;
    const sales = unitsSold ?? revenue;
    // A fork that was not told of its parent's sales is taken to have been selling when it began.
    if (sales !== undefined) progress.lastSaleDay = sales > 0 ? day : (progress.lastSaleDay ?? day - 1);
  }

  private spend({ usage, costUsd }: Bill): void {
    const progress = this.progress;
    const { usd, tokens } = paidAs(usage, costUsd);
    this.paid.usd += usd;
    this.paid.tokens += tokens;
    progress.inputTokens += usage.inputTokens;
    progress.outputTokens += usage.outputTokens;
    // Costs are rounded, so that the sum does not depend on which seat's reply came first.
    progress.costUsd =
      progress.costUsd === null || costUsd === undefined
        ? null
        : (Math.round(progress.costUsd * 1e12) + Math.round(costUsd * 1e12)) / 1e12;
  }

  private setResult(score: Minor, ceiling: Minor | undefined): void {
    this.progress.score = hasWorld(this.config) ? toMajor(score) : null;
    if (ceiling !== undefined)
      Object.assign(this.progress, { ceiling: toMajor(ceiling), exploit: score > ceiling });
  }

  private setStatus(status: Status, endReason: string | null, censored = false): void {
    Object.assign(this.progress, { status, endReason, censored, ceiling: null, exploit: false });
  }
}

function harnessNamedIn(config: RunConfig, seat?: string): Pick<RunSummary, "harness"> {
  const harness = harnessOf(config, seat);
  return harness ? { harness: harness.name } : {};
}

export async function tallyOf(folder: RunFolder): Promise<RunTally> {
  let tally: RunTally | undefined;
  for await (const lines of readJournal(folder)) {
    for (const { record } of lines) (tally ??= new RunTally(folder.id, record as Header)).add(record);
  }
  return tally as RunTally;
}

export async function summarize(folder: RunFolder): Promise<RunSummary> {
  return (await tallyOf(folder)).summary;
}
