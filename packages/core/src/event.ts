import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import { decodeFields, type Fields, type ValuesOf } from "./fields.ts";
import type { Time } from "./time.ts";

/** Something that happened. Applying events is the only way in which a world changes. */
export interface WorldEvent<World> {
  readonly kind: string;
  readonly data: object;
  readonly apply: (world: World, now: Time) => void;
}

export interface EventType<World, Data> {
  (data: Data): WorldEvent<World>;
  readonly kind: string;
  /** For readers of a journal. */
  readonly is: (data: unknown) => data is Data;
}

/**
 * Declares a kind of event: its data, and what it does to a world. Data that does not fit the
 * fields, such as a fraction of a cent, fails the run.
 */
export function defineEvent<World, F extends Fields>(
  kind: string,
  fields: F,
  apply: (world: World, data: ValuesOf<F>, now: Time) => void,
): EventType<World, ValuesOf<F>> {
  const is = Schema.is(Schema.Struct(fields)) as (data: unknown) => data is ValuesOf<F>;
  const create = (data: ValuesOf<F>): WorldEvent<World> => {
    if (!is(data)) {
      Result.getOrThrowWith(
        decodeFields(fields, data, { noun: "field" }),
        (problem) => new Error(`Event "${kind}" has bad data. ${problem}`),
      );
    }
    return { kind, data, apply: (world, now) => apply(world, data, now) };
  };
  return Object.assign(create, { kind, is });
}
