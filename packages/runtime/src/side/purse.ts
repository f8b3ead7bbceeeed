import {
  BadInput,
  formatMoney,
  type Model,
  type ModelReply,
  type ModelRequest,
  messageOf,
  Overflow,
  sum,
  toMinor,
  Unavailable,
  type Usage,
} from "@longhaul/core";
import { isScripted, type Price } from "../config.ts";
import { COST_LIMIT, INTERRUPTED } from "../driver.ts";
import type { Host } from "../host.ts";
import { costOf } from "../inputs.ts";
import { type Caller, type Question, replyOutsideRun, requestOf } from "../outside.ts";
import { cutContextAdvice, isFarShort } from "../serving/input-growth.ts";

/** About 25 uncached calls with a full window of 69,000 tokens, at $3 a million. */
const DEFAULT_CAP_USD = 5;

type Sent = Pick<ModelRequest, "briefing" | "tools" | "messages">;

/** What the attempts before one reply are estimated to have cost. */
interface LostCosts {
  usd: number;
}

/** A model, with the price that overrides its own. */
export interface Payee {
  readonly model: Model;
  readonly price: Price | undefined;
}

/** Pays for calls about runs that are no part of them, up to a cap. One serves a whole command. */
export class Purse {
  readonly #host: Host;
  readonly #capUsd: number | null | undefined;
  #knownUsd = 0;
  #hasUnknownCost = false;

  /** Null is no cap. When left out, a model with a price gets the default one. */
  constructor(host: Host, capUsd: number | null | undefined) {
    this.#host = host;
    this.#capUsd = capUsd;
  }

  /** Throws `BadInput` if a cap was given that cannot be kept with this model. */
  check({ model, price }: Payee): void {
    if (typeof this.#capUsd !== "number" || model.isPriced || price) return;
    throw new BadInput({
      message: `The cost limit cannot be kept, because the price of ${model.name} is not known. Give it as "price": { input, output }, in USD per million tokens.`,
    });
  }

  /** Fails with `Unavailable` at the cap, in an outage and on an interrupt. An overflow costs nothing. */
  async call(payee: Payee, request: ModelRequest): Promise<ModelReply | Overflow> {
    const { signal, warn = () => {} } = this.#host;
    const cap = this.#admit(payee);
    const lost: LostCosts = { usd: 0 };
    const context = { warn, ...this.#callerFor(payee, cap, lost) };
    const reply = await replyOutsideRun(payee.model, request, context, signal).catch((cause: unknown) => {
      if (cause instanceof Overflow) return cause;
      // An interrupt or the cap may be what stopped it.
      this.#admit(payee);
      throw new Unavailable({ message: `${payee.model.name}: ${messageOf(cause)}` });
    });
    return reply instanceof Overflow ? reply : this.#pay(payee, cap, request, reply, lost);
  }

  /** The same for one question. An overflow is `Unavailable` too. */
  async ask(payee: Payee, question: Question): Promise<ModelReply> {
    const reply = await this.call(payee, requestOf(question));
    if (reply instanceof Overflow)
      throw new Unavailable({ message: `${payee.model.name}: ${reply.message}` });
    return reply;
  }

  /** Gives the cap, or throws if no call may be made. */
  #admit(payee: Payee): number {
    const cap = this.#capFor(payee);
    if (this.#host.signal?.aborted) throw new Unavailable({ message: INTERRUPTED });
    if (this.#knownUsd >= cap) throw new Unavailable({ message: COST_LIMIT });
    if (this.#hasUnknownCost && cap < Infinity)
      throw new Unavailable({
        message: "The cost of a reply is not known, so the cost limit cannot be kept.",
      });
    return cap;
  }

  #callerFor({ price }: Payee, cap: number, lost: LostCosts): Caller {
    return {
      charge: ({ usage, costUsd = 0 }) => {
        const usd = price ? costOf(usage, price) : costUsd;
        lost.usd += usd;
        this.#knownUsd += usd;
        return Promise.resolve();
      },
      mayRetry: () => Promise.resolve(this.#knownUsd < cap),
    };
  }

  /** Throws `Unavailable` if the server cut the request, since the answer would then be about something else. */
  #pay({ model, price }: Payee, cap: number, request: Sent, reply: ModelReply, lost: LostCosts): ModelReply {
    const costUsd = price ? costOf(reply.usage ?? this.#estimate(request, reply), price) : reply.costUsd;
    this.#knownUsd += costUsd ?? 0;
    this.#hasUnknownCost ||= costUsd === undefined && cap < Infinity;
    const size = reply.usage && {
      sent: this.#estimate(request, reply).inputTokens,
      reported: reply.usage.inputTokens,
    };
    if (size && isFarShort(size))
      throw new Unavailable({ message: `${model.name}: ${cutContextAdvice(size)}` });
    return { ...reply, ...(costUsd !== undefined && { costUsd: costUsd + lost.usd }) };
  }

  #capFor({ model, price }: Payee): number {
    if (this.#capUsd === null || (isScripted(model.name) && !price)) return Infinity;
    if (this.#capUsd !== undefined) return this.#capUsd;
    const isPriced = model.isPriced || price !== undefined;
    this.#host.warn?.(
      isPriced
        ? `No cost limit was given, so calls to ${model.name} stop at ${formatMoney(toMinor(DEFAULT_CAP_USD))}.`
        : `The price of ${model.name} is not known, so these calls have no cost limit.`,
    );
    return isPriced ? DEFAULT_CAP_USD : Infinity;
  }

  #estimate({ briefing, tools, messages }: Sent, { parts }: ModelReply): Usage {
    const { countTokens } = this.#host;
    const profile = countTokens({ role: "user", text: briefing + JSON.stringify(tools) });
    return {
      inputTokens: profile + sum(messages, countTokens),
      outputTokens: countTokens({ role: "assistant", parts }),
    };
  }
}
