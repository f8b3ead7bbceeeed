import { BadInput, type Model, quote } from "@longhaul/core";
import type { Registry } from "../registry.ts";
import type { HarnessRunner, HarnessSeat, SeatHarness } from "./contract.ts";
import { allowed } from "./permission.ts";

/** Throws `BadInput` unless the harness may be started here, and its models can take its requests. */
export function checkHarness(model: string, harness: SeatHarness, registry: Registry): void {
  runnerOf(registry).check(allowed(harness, registry));
  relayedModels(model, harness, registry);
}

export function relayedModels(
  own: string,
  { models }: SeatHarness,
  registry: Registry,
): HarnessSeat["models"] {
  function relayed(name: string): Model {
    const model = registry.model(name);
    if (model.relay) return model;
    throw new BadInput({
      message: `A harness's requests cannot be passed on to ${quote(name)}. Name a model of openai, anthropic, openrouter, azure or an OpenAI-compatible server.`,
    });
  }
  return [relayed(own), ...models.map(relayed)];
}

export function runnerOf({ harnessRunner }: Registry): HarnessRunner {
  if (harnessRunner) return harnessRunner;
  throw new BadInput({ message: "A harness cannot be started here." });
}
