import { BadInput } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { ROLES } from "./column-names.ts";

/** What settles a file that cannot be understood unaided. */
export const readingFields = {
  /** Headers by role. An empty one means that no column has the role. */
  columns: Schema.optional(
    Schema.Struct(Object.fromEntries(ROLES.map((role) => [role, Schema.optionalKey(Schema.String)]))),
  ),
  dateOrder: Schema.optional(Schema.Literals(["dmy", "mdy", "ymd"])),
  decimal: Schema.optional(Schema.Literals(["point", "comma"])),
  sheet: Schema.optional(Schema.String),
};
export type ReadingOptions = Schema.Struct.Type<typeof readingFields>;

export function bad(message: string): BadInput {
  return new BadInput({ message });
}
