import { groupBy } from "@longhaul/core";
import {
  type Header,
  JournalError,
  listRuns,
  PROBES,
  paidAs,
  type RunFolder,
  RunTally,
  readHeader,
  readJournal,
  readSideJournal,
  totalPaid,
  VERDICTS,
} from "@longhaul/journal";
import { type Account, type Host, payerKey, payingStudy } from "@longhaul/runtime";

/** A stored run that a study pays for: one of its own, whether today's file lists it or not, or a fork of one. */
export interface Member {
  readonly folder: RunFolder;
  readonly header: Header;
}

export async function membersOf(name: string, { runsDir }: Host): Promise<Member[]> {
  const members: Member[] = [];
  for (const folder of listRuns(runsDir)) {
    const header = await readHeader(folder).catch(() => undefined);
    if (header && (await payingStudy(folder, header)) === name) members.push({ folder, header });
  }
  return members;
}

/** The environments that these runs played, such as `vending@1`, but for any that they played in several versions. */
export function soleVersionsOf(members: ReadonlyArray<Member>): string[] {
  const ids = new Set(members.map(({ header }) => header.config.environment));
  return [...groupBy(ids, (id) => id.split("@")[0]).values()].filter(({ length }) => length === 1).flat();
}

/** As far as its journal can be read. */
export async function readMember({
  folder,
  header,
}: Member): Promise<{ tally: RunTally; damage?: JournalError }> {
  const tally = new RunTally(folder.id, header);
  try {
    for await (const lines of readJournal(folder)) for (const { record } of lines) tally.add(record);
    return { tally };
  } catch (cause) {
    if (cause instanceof JournalError) return { tally, damage: cause };
    throw cause;
  }
}

/** Enters what a run's journals show and the account lacks, as after an import or an upgrade. */
export async function settle(account: Account, { folder, header }: Member, tally: RunTally): Promise<void> {
  account.settle(payerKey(header), tally.paid);
  const entriesOf = {
    probes: () => readSideJournal(folder, PROBES),
    verdicts: () => readSideJournal(folder, VERDICTS),
  };
  for (const purpose of ["probes", "verdicts"] as const) {
    try {
      const calls = entriesOf[purpose]().flatMap((entry) =>
        entry.type === "reply" || entry.type === "reading" ? [paidAs(entry.usage, entry.costUsd)] : [],
      );
      account.settle(payerKey(header, purpose), totalPaid(calls));
    } catch (cause) {
      // Whoever next probes or audits the run reports the damage.
      if (!(cause instanceof JournalError)) throw cause;
    }
  }
}
