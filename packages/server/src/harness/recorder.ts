import {
  type Message,
  type Part,
  type Relay,
  sum,
  type ToolCall,
  textOf,
  type Usage,
  visibleText,
} from "@longhaul/core";
import {
  type HarnessLog,
  type HarnessRecords,
  type HarnessTurn,
  type ProxiedCall,
  priceOf,
  type RecordOf,
  type SentItem,
} from "@longhaul/journal";
import { costOf, type HarnessSeat, wallNow } from "@longhaul/runtime";
import { ContextMeter } from "./context-meter.ts";
import type { FinishedCall } from "./proxy.ts";

const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0 };

/** Whether the provider refused the request, or answered it without running the model. Neither is the agent's doing. */
export function isWithheld({ finishReason, usage, parts }: RecordOf<"proxied">): boolean {
  return finishReason === "content-filter" || (parts.length === 0 && usage.outputTokens === 0);
}

/** Makes the journal's records of a harness: one for each model call, and a reply for each of its moves. */
export class Recorder {
  readonly meter: ContextMeter;
  readonly #seat: HarnessSeat;
  readonly #log: HarnessLog;
  /** The harness's latest turn, with the call that led to it. */
  #latest: { readonly call: ProxiedCall; readonly context: HarnessTurn["context"] } | undefined;
  /** The place of the first call since the harness's latest turn. */
  #firstNew: number;

  constructor(seat: HarnessSeat, { log, turns }: HarnessRecords) {
    this.#seat = seat;
    this.#log = log;
    this.meter = new ContextMeter(log, seat);
    const entryOfTurn = new Map(seat.agent.turnOfEntry.map((turn, entry) => [turn, entry]));
    for (const { turn, reply } of turns) {
      const call = log.calls[reply.harness?.call ?? -1];
      if (call) this.meter.addTurn(call, entryOfTurn.get(turn) as number, reply.harness?.isFollowOn === true);
    }
    const answered = turns.at(-1)?.reply.request ?? 0;
    this.#firstNew = log.calls.findLastIndex(({ record }) => record.request <= answered) + 1;
  }

  /** The harness's model calls since its latest turn. */
  get newCalls(): ProxiedCall[] {
    return this.#log.calls.slice(this.#firstNew);
  }

  get openingTokens(): number | undefined {
    return this.#log.calls[0]?.record.usage.inputTokens;
  }

  /** A harness that is started again does not go on with the calls of an earlier reply. */
  noteRestart(): void {
    this.#latest = undefined;
    this.meter.noteRestart();
  }

  recordOf(
    { request, reply, unread = "", retries, wall }: FinishedCall,
    awaited: number,
  ): RecordOf<"proxied"> {
    const { model, items, hidden } = request;
    const { parts, finishReason = "broke-off", servedModel } = reply;
    const bill = (model.relay as Relay).bill(reply.usage, () =>
      this.#estimate(items, [...parts, { type: "text", text: unread }]),
    );
    const price = priceOf(this.#seat.config, model.name);
    const costUsd = price ? costOf(bill.usage, price) : bill.costUsd;
    const written = {
      type: "proxied",
      request: awaited,
      seat: this.#seat.name,
      model: model.name,
      ...this.#log.encode(items),
      hidden,
      parts,
      finishReason,
      servedModel,
      retries,
      ...bill,
      costUsd,
      wall,
    };
    // The record goes through JSON, so that it has no undefined field and is what a later reader will get.
    return this.#log.add(JSON.parse(JSON.stringify(written)) as RecordOf<"proxied">).record;
  }

  /** Gives the turn in which the harness makes a call. */
  turnOf(made: ToolCall, awaited: number): RecordOf<"reply"> {
    const asks = ({ record }: ProxiedCall): boolean =>
      visibleText({ role: "assistant", parts: record.parts }).includes(made.tool);
    const { newCalls } = this;
    // A title or a summary may be asked for between two calls of one reply.
    const isOfLatest = this.#latest !== undefined && asks(this.#latest.call);
    const call = newCalls.findLast(asks) ?? (isOfLatest ? undefined : newCalls.at(-1));
    return this.#reply([made], call, awaited);
  }

  /** Gives the turn of a harness that has stopped of its own accord, if its model's last reply had no call. */
  lastWords(awaited: number): RecordOf<"reply"> | undefined {
    const call = this.newCalls.at(-1);
    const isOver = call?.record.finishReason === "stop" || call?.record.finishReason === "length";
    return isOver && !isWithheld(call.record) ? this.#reply([], call, awaited) : undefined;
  }

  #reply(made: ReadonlyArray<ToolCall>, call: ProxiedCall | undefined, awaited: number): RecordOf<"reply"> {
    const others = this.newCalls.filter((each) => each !== call).map(({ record }) => record.usage);
    this.#firstNew = this.#log.calls.length;
    if (call) this.#latest = { call, context: this.meter.measure(call) };
    const [latest, isFollowOn] = [this.#latest, call === undefined];
    if (latest) this.meter.addTurn(latest.call, this.#seat.agent.turnOfEntry.length, isFollowOn);

    const {
      usage = NO_USAGE,
      usageEstimated,
      finishReason,
      servedModel,
      wall = wallNow(),
    } = call?.record ?? {};
    const costUsd = call ? call.record.costUsd : 0;
    const parts: Part[] = [...(call?.record.parts.filter(({ type }) => type !== "call") ?? []), ...made];
    const harness: HarnessTurn = {
      ...(latest && { call: latest.call.place }),
      ...(latest && isFollowOn && { isFollowOn }),
      ...(others.length > 0 && {
        otherUsage: {
          inputTokens: sum(others, ({ inputTokens }) => inputTokens),
          outputTokens: sum(others, ({ outputTokens }) => outputTokens),
        },
      }),
      ...(latest?.context && { context: latest.context }),
    };
    return {
      type: "reply",
      request: awaited,
      parts,
      usage,
      ...(usageEstimated && { usageEstimated }),
      ...(finishReason !== undefined && { finishReason }),
      ...(servedModel !== undefined && { servedModel }),
      ...(costUsd !== undefined && { costUsd }),
      ...(call?.record.retries && { retries: call.record.retries }),
      tokens: this.#seat.countTokens({ role: "assistant", parts }),
      harness,
      wall,
    };
  }

  #estimate(items: ReadonlyArray<SentItem>, parts: ReadonlyArray<Part>): Usage {
    const { countTokens } = this.#seat;
    const asMessage = (item: SentItem): Message => {
      if (item.role === "tools") return { role: "user", text: JSON.stringify(item.tools) };
      return item.role === "system" ? { role: "user", text: item.text } : item;
    };
    const written = textOf(parts, "reasoning") + visibleText({ role: "assistant", parts });
    return {
      inputTokens: sum(items, (item) => countTokens(asMessage(item))),
      outputTokens: countTokens({ role: "user", text: written }),
    };
  }
}
