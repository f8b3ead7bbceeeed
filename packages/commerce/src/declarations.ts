/** Plugins are loaded without a type check, so what they declare is checked against Schemas when they load. */
import { BadInput, decodeFields, type Fields, quote } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";

/** The type checker holds a table of this type to the fields of an interface, so the two cannot drift apart. */
export type FieldsOf<Declared> = Record<keyof Declared, Fields[string]>;

export const Amount = Schema.Number.check(
  Schema.isInt({ expected: "a whole number of minor units, such as 450 for 4.50" }),
  Schema.isGreaterThanOrEqualTo(0),
);
export const NotNegative = Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0));
export const Count = Schema.Int.check(Schema.isGreaterThanOrEqualTo(1));
export const Names = Schema.Array(Schema.NonEmptyString).check(Schema.isMinLength(1));

/** Says which field of the input is wrong, if one is. A field whose value is undefined counts as left out. */
export function faultInFields(fields: Fields, input: unknown, noun = "field"): string | undefined {
  const given = Predicate.isObject(input)
    ? Object.fromEntries(Object.entries(input).filter(([, value]) => value !== undefined))
    : input;
  const decoded = decodeFields(fields, given, { noun });
  return Result.isFailure(decoded) ? decoded.failure : undefined;
}

/** Puts the name of the thing that is at fault before the fault, if there is one. */
export function faultOf(subject: string, fault: string | undefined): string | undefined {
  return fault && `${subject} has a mistake. ${fault}`;
}

export function refusePart(part: string, fault: string | undefined): void {
  if (fault !== undefined) throw new BadInput({ message: `Cannot make the part ${quote(part)}. ${fault}` });
}

/** A part that ignored its options would leave its author believing that they hold. */
export function refuseOptions(part: string, options: unknown): void {
  if (options !== undefined)
    refusePart(part, `It takes no options. Give a setting's value in the "defaults" of the business.`);
}

export function firstRepeated(names: ReadonlyArray<string>): string | undefined {
  return names.find((name, at) => names.indexOf(name) !== at);
}
