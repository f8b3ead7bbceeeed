import { BadInput, type Environment, quote, unknownName } from "@longhaul/core";
import { priceFields } from "@longhaul/journal";
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import { asOptions, decodeSection, inputFields, type Options } from "./input.ts";

const FEWEST = 2;

const { harness, modelOptions, memory, scaffolds } = inputFields;
const seatFields = {
  name: Schema.String,
  model: Schema.optionalKey(Schema.String),
  harness,
  modelOptions,
  memory,
  scaffolds,
  price: Schema.optionalKey(Schema.Struct(priceFields)),
};
export type SeatEntry = Schema.Struct.Type<typeof seatFields>;

/** Gives the seats that play, each with a name, or undefined for an environment with a single seat. */
export function resolveSeats(
  given: unknown,
  usual: unknown,
  environment: Environment,
): SeatEntry[] | undefined {
  const { seats: names, usualSeats } = environment;
  if (!names) {
    if (given === undefined) return undefined;
    throw new BadInput({
      message: `"seats" is for an environment with several, and ${environment.name} has one. For several, play vending-arena, or name them in the definition of your own environment, as in seats: ["north", "south"].`,
    });
  }
  const [fewest, most] = [usualSeats === undefined ? names.length : FEWEST, names.length];
  function listOf(listed: unknown): Options[] {
    const count = Array.isArray(listed) ? listed.length : listed;
    if (!Number.isInteger(count) || (count as number) < fewest || (count as number) > most)
      throw new BadInput({
        message: `Bad setting "seats": expected ${fewest} to ${most} of them, as a number or a list, got ${quote(listed)}.`,
      });
    return Array.from({ length: count as number }, (_, index) =>
      Array.isArray(listed) ? asOptions(listed[index], `seats.${index}`, "model") : {},
    );
  }

  const base = listOf(usual ?? usualSeats ?? most);
  const entries = Predicate.isObject(given)
    ? changed(base, given)
    : given === undefined
      ? base
      : listOf(given);
  const inPlay = names.slice(0, entries.length);
  // In a fork each player keeps its seat.
  const free = [...base.map(({ name }) => name), ...inPlay].filter(
    (name) => inPlay.includes(name as string) && !entries.some((entry) => entry.name === name),
  );
  const spare = [...new Set(free)];
  const seats = entries.map((entry, index) =>
    decodeSection(`seats.${index}`, seatFields, { name: entry.name ?? spare.shift() }, entry),
  );
  const stray = seats.find(
    ({ name }, index) => !inPlay.includes(name) || seats.findIndex((seat) => seat.name === name) < index,
  );
  if (stray) throw new BadInput({ message: unknownName("or repeated seat", stray.name, inPlay) });
  return seats;
}

/** The first seat's model, if every seat names one. The run then needs none of its own. */
export function modelAmong(seats: unknown): string | undefined {
  if (!Array.isArray(seats)) return undefined;
  const models = seats.map((seat: unknown) => (Predicate.isObject(seat) ? seat.model : seat));
  return models.every(Predicate.isString) ? models[0] : undefined;
}

/** Gives the message for a change of `model` that would change no player. */
export function unplayedModel(model: string): string {
  return `Every seat names its own model, so ${quote(model)} changes none. To put it in the first, set "seats.0.model".`;
}

/**
 * Applies changes by index. `{ 1: { model } }`, as `--set seats.1.model=…` gives it, changes the second seat
 * and leaves the others.
 */
function changed(base: ReadonlyArray<Options>, changes: Options): Options[] {
  const stray = Object.keys(changes).find(
    (key) => !Object.hasOwn(Object.keys(base), key) || key === "length",
  );
  if (stray !== undefined)
    throw new BadInput({
      message: `There is no "seats.${stray}": they are numbered from 0 to ${base.length - 1}. For more, list them.`,
    });
  return base.map((entry, index) => {
    const change = asOptions(changes[index] ?? {}, `seats.${index}`, "model");
    // A price belongs to its model, so a change of model drops it.
    const { price: _, ...unpriced } = entry;
    return { ...("model" in change ? unpriced : entry), ...change };
  });
}
