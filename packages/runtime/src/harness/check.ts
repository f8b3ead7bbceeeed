import { BadInput, type Model, quote } from "@longhaul/core";
import { type Header, harnessOf } from "@longhaul/journal";
import * as Result from "effect/Result";
import type { Registry } from "../registry.ts";
import { type RunSetup, restoreSetup } from "../setup/run-setup.ts";
import type { HarnessRunner, HarnessSeat, SeatHarness } from "./contract.ts";
import { allowed } from "./permission.ts";

/** Throws `BadInput` unless the harness may be started here, and its models can take its requests. */
export function checkHarness(model: string, harness: SeatHarness, registry: Registry): void {
  runnerOf(registry).check(allowed(harness, registry));
  relayedModels(model, harness, registry);
}

/** Gives a hash of each harness's files, by its seat. A harness that may not be started, or is not here, is left out. */
export function harnessHashes({ seats }: RunSetup, registry: Registry): Record<string, string> {
  const hashes = [...seats].flatMap(([seat, { harness }]) => {
    const hash =
      harness &&
      Result.getOrUndefined(Result.try(() => runnerOf(registry).hashOf(allowed(harness, registry))));
    return hash === undefined ? [] : [[seat, hash] as const];
  });
  return Object.fromEntries(hashes);
}

/** Gives the name of a harness whose files have changed since its run began, if there is one. */
export function changedHarness({ config, harnesses = {} }: Header, registry: Registry): string | undefined {
  if (Object.keys(harnesses).length === 0) return undefined;
  const now = harnessHashes(restoreSetup(config, registry), registry);
  const seat = Object.keys(now).find((each) => now[each] !== (harnesses[each] ?? now[each]));
  return seat && harnessOf(config, seat)?.name;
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
