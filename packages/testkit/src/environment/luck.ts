import { type Chance, dayOf, type Environment, type Time } from "@longhaul/core";
import { latecomer } from "./players.ts";
import { type EnvironmentRunner, type Play, recordsOf } from "./runner.ts";
import { withContexts } from "./watch.ts";

type Path = ReadonlyArray<string | number>;

/** The paths that a play drew for the first time, by the moment and by their keys other than the last numbers. */
type Draws = Map<string, { readonly time: Time; readonly paths: Set<string> }>;

function spied(chance: Chance, note: (parent: Path, keys: Path) => void, path: Path = []): Chance {
  return new Proxy(chance, {
    get(target, name: keyof Chance) {
      if (name !== "of") return target[name].bind(target);
      return (...keys: Array<string | number>) => {
        note(path, keys);
        return spied(target.of(...keys), note, [...path, ...keys]);
      };
    },
  });
}

function recordingInto(draws: Draws, environment: Environment): Environment {
  const seen = new Set<string>();
  return withContexts(environment, (context) => {
    const note = (parent: Path, keys: Path): void => {
      const path = JSON.stringify([...parent, ...keys]);
      if (seen.has(path)) return;
      seen.add(path);
      const shape = JSON.stringify([
        context.now,
        ...parent,
        ...keys.map((key) => String(key).replace(/\d+/g, "#")),
      ]);
      if (!draws.has(shape)) draws.set(shape, { time: context.now, paths: new Set() });
      draws.get(shape)?.paths.add(path);
    };
    const chance = spied(context.chance, note);
    return { chance, chanceOn: () => chance };
  });
}

/**
 * Two players make the same calls at the same times, but one of them did nothing at first. A draw
 * that is keyed on a count of actions then has the same purpose and moment in both, and other keys.
 */
export async function luckProblems(runner: EnvironmentRunner): Promise<string[]> {
  const { environment } = runner;
  const [early, late]: [Draws, Draws] = [new Map(), new Map()];
  const first = await runner.play(runner.bestOperator, { environment: recordingInto(early, environment) });
  const copycat = latecomer(first, Math.ceil(runner.days / 4) + 1, environment.waitTool);
  const second = await runner.play(copycat, { environment: recordingInto(late, environment) });

  const problems = weatherProblems(first, second);
  for (const [shape, { time, paths }] of early) {
    const others = [...(late.get(shape)?.paths ?? [])];
    if (others.length === 0 || others.some((path) => paths.has(path))) continue;
    const advice =
      "Key luck on the day and on who or what it is about, never on a count or an amount that play can change.";
    return [
      ...problems,
      `On day ${dayOf(time)} one player's luck came from ${[...paths][0]} and another's from ${others[0]}. ${advice}`,
    ];
  }
  return problems;
}

function weatherProblems(first: Play, second: Play): string[] {
  const others = recordsOf(second, "day");
  const differing = recordsOf(first, "day").find(({ day, weather }) =>
    others.some((other) => other.day === day && other.weather !== weather),
  );
  return differing ? [`Two players on one seed had different weather on day ${differing.day}.`] : [];
}
