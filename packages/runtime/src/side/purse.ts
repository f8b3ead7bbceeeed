import {
  BadInput,
  formatMoney,
  type Model,
  type ModelReply,
  type ModelRequest,
  Overflow,
  sum,
  toMinor,
  Unavailable,
  type Usage,
} from "@longhaul/core";
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import { isScripted, type Price } from "../config.ts";
import { COST_LIMIT, INTERRUPTED } from "../driver.ts";
import type { Host } from "../host.ts";
import { costOf } from "../inputs.ts";
import { askOnce, layerOutside, Models } from "../outside.ts";
import type { RunSetup } from "../setup/run-setup.ts";

/** About 25 uncached calls with a full window of 69,000 tokens, at $3 a million. */
const DEFAULT_CAP_USD = 5;

type Sent = Pick<ModelRequest, "briefing" | "tools" | "messages">;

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
  async call(payee: Payee, setup: RunSetup, request: ModelRequest): Promise<ModelReply | Overflow> {
    const { registry, signal, warn = () => {} } = this.#host;
    const { model } = payee;
    const cap = this.#admit(payee);
    const asking = Models.use((models) => models.reply(model.name, request)).pipe(
      Effect.provide(layerOutside(registry, setup, warn)),
      Effect.result,
    );
    const result = await Effect.runPromise(asking, { signal }).catch((cause: unknown) => {
      throw signal?.aborted ? new Unavailable({ message: INTERRUPTED }) : cause;
    });
    if (Result.isFailure(result)) {
      const { failure } = result;
      if (failure instanceof Overflow) return failure;
      throw failure instanceof Unavailable
        ? failure
        : new Unavailable({ message: `${model.name}: ${failure.message}` });
    }
    return this.#pay(payee, cap, request, result.success);
  }

  /** The same for one question, which needs no run. An overflow is `Unavailable` too. */
  async ask(
    payee: Payee,
    question: { readonly briefing: string; readonly text: string },
  ): Promise<ModelReply> {
    const { signal, warn = () => {} } = this.#host;
    const cap = this.#admit(payee);
    const model: Model = {
      name: payee.model.name,
      reply: (request, context) => payee.model.reply(request, { ...context, ...(signal && { signal }) }),
    };
    const reply = await askOnce(model, question, warn).catch((cause: unknown) => {
      throw signal?.aborted ? new Unavailable({ message: INTERRUPTED }) : cause;
    });
    const messages = [{ role: "user", text: question.text } as const];
    return this.#pay(payee, cap, { briefing: question.briefing, tools: [], messages }, reply);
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

  #pay({ price }: Payee, cap: number, request: Sent, reply: ModelReply): ModelReply {
    const costUsd = price ? costOf(reply.usage ?? this.#estimate(request, reply), price) : reply.costUsd;
    this.#knownUsd += costUsd ?? 0;
    this.#hasUnknownCost ||= costUsd === undefined && cap < Infinity;
    return { ...reply, ...(costUsd !== undefined && { costUsd }) };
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
