/** For each file, the files that it imports. */
export type ImportGraph = ReadonlyMap<string, ReadonlyArray<string>>;

/**
 * Lists import circles, each as a chain of files that ends where it began. Every file that is part of a
 * circle appears in at least one of them.
 */
export function findCircles(graph: ImportGraph): string[][] {
  const circles: string[][] = [];
  for (const file of graph.keys()) {
    if (circles.some((circle) => circle.includes(file))) continue;
    const circle = shortestCircleThrough(file, graph);
    if (circle) circles.push(circle);
  }
  return circles;
}

/** Searches breadth first, because the shortest circle is the easiest one to read. */
function shortestCircleThrough(start: string, graph: ImportGraph): string[] | undefined {
  // Iterating over a Map also visits the entries that are added on the way.
  const chains = new Map([[start, [start]]]);
  for (const [file, chain] of chains) {
    for (const imported of graph.get(file) ?? []) {
      if (imported === start) return [...chain, start];
      if (!chains.has(imported)) chains.set(imported, [...chain, imported]);
    }
  }
  return undefined;
}
