import { Argument, Flag } from "effect/cli";
import * as Option from "effect/Option";

export const argument = (name: string, description: string): Argument.Argument<string> =>
  Argument.String(name).pipe(Argument.withDescription(description));
export const optionalArgument = (name: string, description: string): Argument.Argument<string | undefined> =>
  argument(name, description).pipe(Argument.optional, Argument.map(Option.getOrUndefined));
export const described = <A>(flag: Flag.Flag<A>, metavar: string, description: string): Flag.Flag<A> =>
  flag.pipe(Flag.withMetavar(metavar), Flag.withDescription(description));
export const optional = <A>(
  flag: Flag.Flag<A>,
  metavar: string,
  description: string,
): Flag.Flag<A | undefined> =>
  described(flag, metavar, description).pipe(Flag.optional, Flag.map(Option.getOrUndefined));

export const id = argument("run", "The run's id");
export const set = described(
  Flag.String("set"),
  "PATH=VALUE",
  "Sets any part of the configuration. The value is YAML. Repeatable",
).pipe(Flag.atLeast(0));

export const seed = optional(Flag.Finite("seed"), "N", "Sets all luck (default: 1)");
export const days = optional(Flag.Finite("days"), "N", "The last day");

export const toggle = (name: string, description: string): Flag.Flag<boolean> =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withDefault(false));
