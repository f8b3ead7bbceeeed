import { isDeepStrictEqual } from "node:util";
import type { Environment, WorldContext } from "@longhaul/core";
import * as Predicate from "effect/Predicate";

type Context = WorldContext<unknown, never>;

/** Stands in for a rule. `name` is as a complaint gives it: `the tool "buy"`, or `"endDay"`. */
type Around = (name: string, rule: (...args: unknown[]) => unknown, args: unknown[]) => unknown;

const HOOKS = ["startDay", "morning", "elapse", "endDay", "afterAction"] as const;
const READINGS = ["briefing", "facts", "status", "figures", "score", "ceiling"] as const;
export const RULES = ["create", ...HOOKS, ...READINGS] as const;

/** The environment, with something around each of its tools and each of these members. */
export function withRules(
  environment: Environment,
  members: ReadonlyArray<(typeof RULES)[number]>,
  around: Around,
): Environment {
  const wrap =
    (name: string, rule: (...args: never[]) => unknown) =>
    (...args: unknown[]): unknown =>
      around(name, rule as Parameters<Around>[1], args);
  const wrapTools = (tools: Environment["tools"]): unknown =>
    tools.map((tool) => ({ ...tool, run: wrap(`the tool "${tool.name}"`, tool.run.bind(tool)) }));
  const wrapped = members.flatMap((name) => {
    const rule = environment[name]?.bind(environment);
    return rule ? [[name, wrap(`"${name}"`, rule)]] : [];
  });
  return {
    ...environment,
    ...Object.fromEntries(wrapped),
    tools: wrapTools(environment.tools),
    extraTools: (settings) => wrapTools(environment.extraTools?.(settings) ?? []),
  } as Environment;
}

/** The environment, with part of each rule's context replaced. */
export function withContexts(
  environment: Environment,
  replace: (context: Context) => Partial<Context>,
): Environment {
  const replaced = new WeakMap<object, Context>();
  function standInFor(context: Context): Context {
    if (!replaced.has(context)) {
      const rivals = { get: () => context.rivals.map(standInFor) };
      replaced.set(
        context,
        Object.create(context, { ...Object.getOwnPropertyDescriptors(replace(context)), rivals }) as Context,
      );
    }
    return replaced.get(context) as Context;
  }
  return {
    ...withRules(environment, HOOKS, (_name, rule, [context, ...rest]) =>
      rule(standInFor(context as Context), ...rest),
    ),
    elapseTogether: (seats, since) =>
      environment.elapseTogether?.((seats as Context[]).map(standInFor), since),
  };
}

/**
 * The environment, with a second world that only its events reach. If the two differ, a rule has changed
 * the world behind the journal's back. Comparing them after each rule names the culprit, but is slow.
 */
export function withShadow(
  environment: Environment,
  compared: "daily" | "after each rule",
  complain: (problem: string) => void,
): Environment {
  const shadows = new WeakMap<object, unknown>();
  const watched = withContexts(environment, (context) => ({
    emit(event) {
      context.emit({
        ...event,
        apply: (world, now) =>
          [world, shadows.get(world as object)].forEach((each) => event.apply(each, now)),
      });
    },
  }));
  function compare({ world, day }: Context, culprit: string): void {
    const path = differenceOf(world, shadows.get(world as object));
    if (path === undefined) return;
    complain(
      `on day ${day}, after ${culprit}, ${path} was not what the events had made it. Change the world only through \`emit\`: move the change into a \`defineEvent\`, which must use nothing but its data.`,
    );
  }
  const shadowed: Environment = {
    ...watched,
    create(settings, chance) {
      const world = environment.create(settings, chance);
      shadows.set(world as object, environment.create(settings, chance));
      return world;
    },
    endDay(context) {
      watched.endDay?.(context);
      compare(context as Context, '"endDay"');
      const path = differenceOf(context.world, JSON.parse(JSON.stringify(context.world)));
      if (path === undefined) return;
      complain(
        `on day ${context.day} ${path} is not plain data. Keep out Map, Set, Date, functions, undefined and NaN.`,
      );
    },
  };
  if (compared === "daily") return shadowed;
  return withRules(shadowed, [...HOOKS, ...READINGS], (name, rule, args) => {
    const result = rule(...args);
    compare(args[0] as Context, name);
    return result;
  });
}

/** The first place at which two values differ, such as `world.books.balances.bank`. */
function differenceOf(one: unknown, other: unknown, path = "world"): string | undefined {
  if (isDeepStrictEqual(one, other)) return undefined;
  if (!Predicate.isObjectOrArray(one) || !Predicate.isObjectOrArray(other)) return path;
  const within = Object.keys({ ...one, ...other }).map((key) =>
    differenceOf(Reflect.get(one, key), Reflect.get(other, key), `${path}.${key}`),
  );
  return within.find(Predicate.isNotUndefined) ?? path;
}
