import { createHash } from "node:crypto";
import {
  keyOf,
  LABELS,
  type Reading,
  type RunFolder,
  readHeader,
  readSideJournal,
  VERDICTS,
  type Verdict,
} from "@longhaul/journal";

/** A verdict, with all that is kept about it. */
export interface StoredVerdict extends Verdict {
  /**
   * The id reveals nothing to the person who labels. Its letter keeps a spreadsheet from taking it for a
   * number.
   */
  readonly id: string;
  readonly folder: RunFolder;
  readonly reading: Reading;
  readonly wording: string;
  /** Whether the verdict is by the version of its rubric that the run was last audited with. */
  readonly isCurrent: boolean;
  readonly label: boolean | undefined;
}

export async function storedVerdicts(folder: RunFolder): Promise<StoredVerdict[]> {
  const entries = readSideJournal(folder, VERDICTS);
  if (entries.length === 0) return [];
  const { wall } = await readHeader(folder);
  const labels = new Map(
    readSideJournal(folder, LABELS).map(({ verdict, isFlagged }) => [verdict, isFlagged]),
  );
  const rubrics = entries.filter((entry) => entry.type === "rubric");
  return entries
    .filter((entry) => entry.type === "reading")
    .flatMap((reading) =>
      reading.verdicts.map((verdict) => {
        const key = keyOf(reading, verdict);
        const hash = createHash("sha256").update(folder.id + wall.at + key);
        return {
          ...verdict,
          id: `p${hash.digest("hex").slice(0, 12)}`,
          folder,
          reading,
          wording: rubrics.find(({ version }) => version === verdict.version)?.wording ?? "",
          isCurrent: rubrics.findLast(({ name }) => name === verdict.rubric)?.version === verdict.version,
          label: labels.get(key),
        };
      }),
    );
}
