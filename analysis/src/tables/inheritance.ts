import { type Header, type JournalRecord, type RunFolder, readLineage } from "@longhaul/journal";

/** Gives each record that a fork inherits from its ancestors, oldest first. */
export async function readInherited(
  run: RunFolder,
  { parent }: Header,
  inherit: (record: JournalRecord) => void,
): Promise<void> {
  if (!parent) return;
  for await (const lines of readLineage(run)) {
    for (const { record } of lines) {
      if (record.type === "header" && record.parent?.hash === parent.hash) return;
      inherit(record);
    }
  }
}
