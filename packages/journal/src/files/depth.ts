import * as Predicate from "effect/Predicate";

/**
 * The deepest nesting allowed in a configuration. It is far above what one needs, and far below what
 * overflows the stack.
 */
export const MOST_DEPTH = 100;
export const TOO_DEEP = `This is nested too deeply. The most is ${MOST_DEPTH} levels.`;

/**
 * Whether a value is nested more than `levels` deep, counting its own level. The check recurses no deeper
 * than that.
 */
export function isDeeperThan(value: unknown, levels: number): boolean {
  if (levels === 0) return true;
  return (
    Predicate.isObjectKeyword(value) && Object.values(value).some((inner) => isDeeperThan(inner, levels - 1))
  );
}
