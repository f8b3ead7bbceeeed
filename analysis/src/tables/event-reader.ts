import { guardOf } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import * as Schema from "effect/Schema";

/**
 * Gives the data of an event that is of this kind and has at least these fields. An outside
 * environment may use the kind for something else. Such an event is passed over, and stays in `events`.
 */
export function eventReader<const Fields extends Schema.Struct.Fields>(
  kind: string,
  fields: Fields,
): (event: RecordOf<"event">) => Schema.Struct<Fields>["Type"] | undefined {
  const fits = guardOf(Schema.Struct(fields));
  return (event) => (event.kind === kind && fits(event.data) ? event.data : undefined);
}
