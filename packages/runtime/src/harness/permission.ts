/*
 * Which harnesses may be started. A journal, a bundle and a queue can all come from somebody else, so a harness that
 * only they name is started only if the user allows it.
 */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { BadInput, headOf } from "@longhaul/core";
import { type HarnessConfig, type Header, harnessOf } from "@longhaul/journal";
import * as Predicate from "effect/Predicate";
import type { Host } from "../host.ts";
import type { Registry } from "../registry.ts";
import { resolveHarness } from "../setup/harness.ts";
import type { AllowedHarness, SeatHarness } from "./contract.ts";

const LONGEST_QUOTE = 2000;

/** Allows the harnesses in a configuration, or in changes to one, that the user wrote. */
export function allowHarnessesIn(written: unknown, registry: Registry): void {
  if (!Predicate.isObject(written)) return;
  const seats = Predicate.isObjectKeyword(written.seats) ? Object.entries(written.seats) : [];
  const places = seats.map(([index, seat]): [string, unknown] => [`seats.${index}.`, seat]);
  for (const [prefix, place] of [["", written] as const, ...places]) {
    if (!Predicate.isObject(place) || Predicate.isNullish(place.harness)) continue;
    const { config } = resolveHarness(place.harness, `${prefix}harness`, registry);
    addNamed(config, resolve(registry.findFile?.(".") ?? "."), registry);
  }
}

/** Has a stored run's harnesses found where they were when it began, if the user allows them and that folder is here. */
export function recallHarnessesOf({ config, harnesses = {} }: Header, { registry, runsDir }: Host): void {
  for (const [seat, stored] of Object.entries(harnesses)) {
    const [own, folder] = [harnessOf(config, seat), resolve(runsDir, stored.folder)];
    if (own && registry.harnessPermission.allowsAny && existsSync(folder)) addNamed(own, folder, registry);
  }
}

/** The first folder that is given for a harness holds. */
function addNamed(config: HarnessConfig, folder: string, registry: Registry): void {
  const permission = registry.harnessPermission;
  if (permission.named.some((each) => isDeepStrictEqual(each.config, config))) return;
  registry.harnessPermission = { ...permission, named: [...permission.named, { config, folder }] };
}

/** Throws `BadInput` unless the harness may be started. */
export function allowed(harness: SeatHarness, { harnessPermission }: Registry): AllowedHarness {
  const { allowsAny, isUnconfined, named } = harnessPermission;
  const own = named.find(({ config }) => isDeepStrictEqual(config, harness.config));
  const folder = own?.folder ?? (allowsAny ? resolve(".") : undefined);
  if (folder !== undefined) return { ...harness, folder, isConfined: !isUnconfined };
  throw new BadInput({
    message: `The run names a harness, and a stored run or a queue never starts one unasked. If you trust it, add --allow-harness. It is ${headOf(JSON.stringify(harness.config), LONGEST_QUOTE)}`,
  });
}
