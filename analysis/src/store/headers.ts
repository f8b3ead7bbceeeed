import { quote } from "@longhaul/core";
import { type Header, JournalError, listRuns, type RunFolder, readHeader } from "@longhaul/journal";

export interface HeadedRun {
  readonly folder: RunFolder;
  readonly header: Header;
}

/** A callback for a run that cannot be read. */
export type LeaveOut = (folder: RunFolder, error: JournalError) => void;

/** A damaged run is left out with a warning, unless it is the one that was asked for. */
export function leavingOut(named: string | undefined, warn: (message: string) => void): LeaveOut {
  return (folder, error) => {
    if (folder.id === named) throw error;
    warn(`Left out run ${quote(folder.id)}. ${error.message}`);
  };
}

/** Gives undefined for a run that is left out. */
export function unlessDamaged<A>(
  folder: RunFolder,
  reading: Promise<A>,
  leaveOut: LeaveOut,
): Promise<A | undefined> {
  return reading.catch((cause: unknown) => {
    if (!(cause instanceof JournalError)) throw cause;
    leaveOut(folder, cause);
    return undefined;
  });
}

export async function withHeaders(
  folders: ReadonlyArray<RunFolder>,
  leaveOut: LeaveOut,
): Promise<HeadedRun[]> {
  const runs: HeadedRun[] = [];
  for (const folder of folders) {
    const header = await unlessDamaged(folder, readHeader(folder), leaveOut);
    if (header) runs.push({ folder, header });
  }
  return runs;
}

/**
 * Gives all the runs that have a sound header. Without a header, nothing says which study a run is part of.
 */
export function headedRuns(runsDir: string): Promise<HeadedRun[]> {
  return withHeaders(listRuns(runsDir), () => {});
}
