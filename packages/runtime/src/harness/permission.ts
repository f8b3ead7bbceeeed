/*
 * Which harnesses may be started. A journal, a bundle and a queue can all come from somebody else, so a harness that
 * only they name is started only if the user allows it.
 */
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { BadInput, headOf } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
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
    const permission = registry.harnessPermission;
    const named = [...permission.named, { config, folder: resolve(registry.findFile?.(".") ?? ".") }];
    registry.harnessPermission = { ...permission, named };
  }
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
