import { dirname } from "node:path";
import { findRun, type RunFolder } from "./folder.ts";
import { JournalError, type JournalLine } from "./line.ts";
import { readHeader, readJournal } from "./reader.ts";

/** Far more than any real line of forks. Renamed folders could make one a circle. */
export const MOST_ANCESTORS = 1000;

/** Streams what a run inherits from each ancestor, oldest first, and then its own journal. Each opens with its header. */
export async function* readLineage(folder: RunFolder): AsyncGenerator<JournalLine[]> {
  const stretches = [{ folder, lastLine: Infinity }];
  for (let { parent } = await readHeader(folder); parent; ) {
    if (stretches.length > MOST_ANCESTORS)
      throw new JournalError({ message: `Run "${folder.id}" descends from itself.` });
    const ancestor = findRun(dirname(folder.path), parent.id);
    stretches.unshift({ folder: ancestor, lastLine: parent.line });
    ({ parent } = await readHeader(ancestor));
  }
  for (const { folder: source, lastLine } of stretches) {
    for await (const lines of readJournal(source)) {
      yield lines.filter(({ number }) => number <= lastLine);
      if ((lines.at(-1)?.number ?? 0) >= lastLine) break;
    }
  }
}
