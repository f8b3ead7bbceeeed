/** A server takes no token and plays any number of episodes, so it may spend only what its user has named for them all. */
import { BadInput } from "@longhaul/core";
import { isOutside, modelsOf, paidFor, type RunConfig } from "@longhaul/journal";
import { costsMoney, type GameInput, type Host, modelsCalledIn } from "@longhaul/runtime";
import { ClientError } from "./errors.ts";

export class ServerBudget {
  readonly #usd: number | undefined;
  #spentUsd = 0;

  constructor(usd: number | undefined) {
    this.#usd = usd;
  }

  /** Gives a host whose runs all draw on this budget, and pause once it is spent. */
  chargedIn(host: Host): Host {
    if (this.#usd === undefined) return host;
    return {
      ...host,
      maySpend: () => !this.#isSpent,
      onRecord: (record, summary) => {
        this.#spentUsd += paidFor(record).usd;
        host.onRecord?.(record, summary);
      },
    };
  }

  /** Gives the input whose spending this budget can count. Throws `BadInput` if it could cost money without a budget. */
  applyTo(input: GameInput, config: RunConfig, host: Host): GameInput {
    const [paid] = paidModelsIn(config, host);
    if (paid === undefined) return input;
    if (this.#usd === undefined)
      throw new BadInput({
        message: `Episodes would call ${paid}, and any program on this machine can start them. Set --budget to the most that they may spend in all, or give a model that is free a price of 0.`,
      });
    // A limit in USD makes a run insist on knowing each call's cost. The client's own calls cost the server nothing.
    const clients = modelsOf(config)
      .filter(isOutside)
      .map((model) => ({ model, input: 0, output: 0 }));
    return {
      ...input,
      prices: [...(config.prices ?? []), ...clients],
      limits: { ...input.limits, costUsd: config.limits.costUsd ?? this.#usd },
    };
  }

  checkNotSpent(): void {
    if (this.#isSpent) throw new ClientError("CAPACITY_REACHED", "The server has spent its --budget.");
  }

  get #isSpent(): boolean {
    return this.#spentUsd >= (this.#usd ?? Infinity);
  }
}

function paidModelsIn(config: RunConfig, host: Host): string[] {
  const { embeddings } = config;
  return [
    ...modelsCalledIn(config, host).filter((model) => costsMoney(model, config, host)),
    ...(embeddings && embeddings.price !== 0 ? [embeddings.model] : []),
  ];
}
