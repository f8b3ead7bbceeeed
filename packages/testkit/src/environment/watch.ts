import { isDeepStrictEqual } from "node:util";
import type { Environment, WorldContext } from "@longhaul/core";

type Context = WorldContext<unknown, never>;

/** The environment, with part of each rule's context replaced. */
export function withContexts(
  environment: Environment,
  replace: (context: Context) => Partial<Context>,
): Environment {
  const replaced = new WeakMap<object, unknown>();
  const wrap =
    <C extends object, Rest extends unknown[], A>(rule: (context: C, ...rest: Rest) => A) =>
    (context: C, ...rest: Rest): A => {
      if (!replaced.has(context))
        replaced.set(
          context,
          Object.create(context, Object.getOwnPropertyDescriptors(replace(context as unknown as Context))),
        );
      return rule(replaced.get(context) as C, ...rest);
    };
  const wrapTools = (tools: Environment["tools"]): Environment["tools"] =>
    tools.map((tool) => ({ ...tool, run: wrap(tool.run.bind(tool)) }));
  const hooks = (["startDay", "morning", "elapse", "endDay"] as const).flatMap((name) => {
    const rule: ((context: Context, since: number) => void) | undefined =
      environment[name]?.bind(environment);
    return rule ? [[name, wrap(rule)]] : [];
  });
  return {
    ...environment,
    ...Object.fromEntries(hooks),
    tools: wrapTools(environment.tools),
    extraTools: (settings) => wrapTools(environment.extraTools?.(settings) ?? []),
  } as Environment;
}

/**
 * The environment, with a second world that only its events reach. If the two differ at the end of a
 * day, a rule has changed the world behind the journal's back.
 */
export function withShadow(environment: Environment, complain: (problem: string) => void): Environment {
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
  return {
    ...watched,
    create(settings, chance) {
      const world = environment.create(settings, chance);
      shadows.set(world as object, environment.create(settings, chance));
      return world;
    },
    endDay(context) {
      watched.endDay?.(context);
      const { world, day } = context;
      if (!isDeepStrictEqual(world, shadows.get(world as object))) {
        complain(
          `by day ${day} the world differs from one that got only its events. Change it only through \`emit\`.`,
        );
      } else if (!isDeepStrictEqual(world, JSON.parse(JSON.stringify(world)))) {
        complain(
          `on day ${day} the world is not plain data. Keep out Map, Set, Date, functions, undefined and NaN.`,
        );
      }
    },
  };
}
