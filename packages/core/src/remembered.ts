/*
 * Detectors and guards keep their state in the closures that `watch` makes, where a snapshot cannot reach it. Passing
 * that state through `remembered` tells the run where it is.
 */

/** The values of the detector or guard whose `watch` is running, and how many of them it has asked for so far. */
let watching: { readonly values: object[]; count: number } | undefined;

/**
 * Marks plain data as part of what a detector or guard remembers. Call it while `watch` runs, always in the same order,
 * and change the result in place. It gives `initial`, or the value from a snapshot in a run that goes on from one.
 */
export function remembered<State extends object>(initial: State): State {
  return watching ? ((watching.values[watching.count++] ??= initial) as State) : initial;
}

/** Calls `watch`, in which `remembered` gives back these values in order, and adds to them once they run out. */
export function withRemembered<A>(values: object[], watch: () => A): A {
  const outer = watching;
  watching = { values, count: 0 };
  try {
    return watch();
  } finally {
    watching = outer;
  }
}
