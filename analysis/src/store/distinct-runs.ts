import { groupBy } from "@longhaul/core";
import { summarize, uidOf } from "@longhaul/journal";
import { type HeadedRun, unlessDamaged } from "./headers.ts";
import { copyWarning, correctionsOf, type Identity, identityOf } from "./identities.ts";

/**
 * Lists runs for code that reads journals rather than tables. Copies are left out, and a run that was set
 * aside is in no study.
 */
export async function distinctRuns(
  runs: ReadonlyArray<HeadedRun>,
  warn: (message: string) => void,
): Promise<HeadedRun[]> {
  const identities: Identity[] = [];
  for (const same of groupBy(runs, ({ header }) => uidOf(header)).values()) {
    for (const run of same) {
      // How far a run has played takes its whole journal to tell, and matters only among copies.
      const summary =
        same.length > 1 ? await unlessDamaged(run.folder, summarize(run.folder), () => {}) : undefined;
      identities.push(identityOf(run, summary));
    }
  }
  const { copies, setAside } = correctionsOf(identities);
  for (const [copy, counted] of copies) warn(copyWarning(copy, counted));
  return runs
    .filter(({ folder }) => !copies.has(folder.id))
    .map(({ folder, header }) => {
      const { study: _, ...outside } = header;
      return { folder, header: setAside.has(folder.id) ? outside : header };
    });
}
