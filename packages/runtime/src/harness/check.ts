import { relative } from "node:path";
import { BadInput, type Model, quote } from "@longhaul/core";
import { type Header, harnessOf } from "@longhaul/journal";
import * as Result from "effect/Result";
import type { Host } from "../host.ts";
import type { Registry } from "../registry.ts";
import { type RunSetup, restoreSetup } from "../setup/run-setup.ts";
import type { HarnessRunner, HarnessSeat, SeatHarness } from "./contract.ts";
import { allowed } from "./permission.ts";

/** Throws `BadInput` unless the harness may be started here, and its models can take its requests. */
export function checkHarness(model: string, harness: SeatHarness, registry: Registry): void {
  runnerOf(registry).check(allowed(harness, registry));
  relayedModels(model, harness, registry);
}

/** Says where each seat's harness is, and what its files hold. One that may not be started, or is not here, is left out. */
export function harnessFiles(
  { seats }: RunSetup,
  { registry, runsDir }: Host,
): NonNullable<Header["harnesses"]> {
  const found = [...seats].flatMap(([seat, { harness }]) => {
    if (!harness) return [];
    const files = Result.try(() => {
      const own = allowed(harness, registry);
      return { hash: runnerOf(registry).hashOf(own), folder: relative(runsDir, own.folder) };
    });
    return Result.isSuccess(files) ? [[seat, files.success] as const] : [];
  });
  return Object.fromEntries(found);
}

/** Gives the name of a harness whose files have changed since its run began, if there is one. */
export function changedHarness({ config, harnesses }: Header, host: Host): string | undefined {
  const now = harnesses ? Object.entries(harnessFiles(restoreSetup(config, host.registry), host)) : [];
  const [seat] = now.find(([each, { hash }]) => hash !== (harnesses?.[each]?.hash ?? hash)) ?? [];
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
