import { BadInput } from "@longhaul/core";
import { isOutside, isScripted, type Limits, modelsOf, priceOf } from "@longhaul/journal";
import { checkHarness } from "../harness/check.ts";
import { REAL_WORLD } from "../overlay.ts";
import type { Registry } from "../registry.ts";
import { agentsOf, type RunSetup } from "./run-setup.ts";
import { unplayedModel } from "./seats.ts";

/** Every model that a run may call, but for its embedding model. */
export function modelsIn(setup: RunSetup): string[] {
  const names = [
    ...agentsOf(setup).flatMap(({ model, harness, memory, scaffolds }) => [
      model,
      ...(harness?.models ?? []),
      ...(memory.strategy.models?.(memory.options) ?? []),
      ...scaffolds.flatMap(({ scaffold, options }) => scaffold.models?.(options) ?? []),
    ]),
    ...setup.guards.flatMap(({ guard, options }) => guard.models?.(options) ?? []),
    ...(setup.environment.models?.(setup.settings) ?? []),
  ];
  return [...new Set(names)];
}

/** Throws `BadInput` unless every model that the run may call can be reached, and priced if there is a cost limit, and its harnesses can be started. */
export function checkModels(setup: RunSetup, limits: Limits, registry: Registry): void {
  const { config, environment } = setup;
  if (environment.pace && !registry.sources.find(REAL_WORLD))
    throw new BadInput({
      message: `A live run is started and continued with: longhaul live ${environment.name} --config FILE`,
    });
  for (const { model, harness } of setup.seats.values()) if (harness) checkHarness(model, harness, registry);
  const limit = config.limits.costUsd === undefined ? 'The study\'s "budgetUsd"' : '"limits.costUsd"';
  const unpriced = (name: string, remedy: string): BadInput =>
    new BadInput({
      message: `${limit} cannot be kept, because the price of ${name} is not known. ${remedy}`,
    });

  for (const name of modelsIn(setup)) {
    const model = isOutside(name) ? undefined : registry.model(name, environment);
    if (limits.costUsd === undefined || model?.isPriced || priceOf(config, name)) continue;
    const seat = name === config.model ? -1 : modelsOf(config).indexOf(name);
    throw unpriced(
      name,
      [...setup.seats.values()].some(({ model }) => model === name)
        ? `Give it as "${seat === -1 ? "" : `seats.${seat}.`}price": { input, output }, in USD per million tokens.`
        : `Give it as "prices": [{ model: ${name}, input, output }], in USD per million tokens.`,
    );
  }
  if (!config.embeddings) return;
  const { model, price } = config.embeddings;
  if (!registry.embedder(model).isPriced && price === undefined && limits.costUsd !== undefined) {
    throw unpriced(model, 'Give it as "embeddings.price", in USD per million tokens.');
  }
}

const FORKED_HARNESS =
  "A harness's own session and files cannot be taken back to a turn, so in a fork it starts afresh and is given the latest history to read.";

/** Gives what a user should know about a configuration that is valid but may surprise. */
export function warningsOf(setup: RunSetup, isFork: boolean): string[] {
  const { config } = setup;
  const warnings = agentsOf(setup).flatMap(({ memory: { strategy, options }, scaffolds, harness }) => {
    const searchers = [strategy, ...scaffolds.map(({ scaffold }) => scaffold)].filter(
      ({ searches }) => searches && !config.embeddings,
    );
    return [
      ...searchers.map(({ name }) => `"${name}" ranks by keywords, since no "embeddings" model is set.`),
      ...(harness && isFork && config.handover?.history !== false ? [FORKED_HARNESS] : []),
      ...(strategy.isUnbounded && !harness
        ? [`"${strategy.name}" is outside the token budget: a reference, and no fair comparison.`]
        : []),
      ...[strategy.warning?.(options) ?? []].flat(),
    ];
  });
  // A fork is not warned of this, because it inherits its parent's `model` whoever plays now.
  if (!isFork && !isScripted(config.model) && !modelsOf(config).includes(config.model))
    warnings.push(unplayedModel(config.model));
  return [...new Set(warnings)];
}
