import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  designNames,
  type ExportOptions,
  headedRuns,
  incidentDesigns,
  leavingOut,
  type Member,
  makeWritableFolder,
  playsBeside,
  readDesign,
  selectRuns,
  unlessDamaged,
  withHeaders,
  writeZip,
} from "@longhaul/analysis";
import { BadInput, quote } from "@longhaul/core";
import { isParentOf, type RunFolder } from "@longhaul/journal";
import { ACCOUNT_SUFFIX } from "@longhaul/runtime";
import {
  excessOf,
  FORMAT,
  MARKER,
  measureJournal,
  openJournal,
  RUNS,
  readSideFile,
  SUMS,
  sideFilesOf,
} from "./format.ts";

export interface ExportedBundle {
  readonly path: string;
  readonly runs: ReadonlyArray<string>;
  /** Incidents too. */
  readonly studies: ReadonlyArray<string>;
}

/** Writes one archive with all that the report of a run or study, or of all of them, is made from. */
export async function exportBundle(options: Omit<ExportOptions, "format">): Promise<ExportedBundle> {
  const { runs: runsDir, run: name, out, warn = (message) => process.emitWarning(message) } = options;
  const leaveOut = leavingOut(name, warn);
  const chosen = await withHeaders(await selectRuns(runsDir, name), leaveOut);
  const isChosen = (each: string): boolean => name === undefined || each === name;
  const [studies, incidents] = [
    designNames(runsDir).filter(isChosen),
    incidentDesigns.names(runsDir).filter(isChosen),
  ];
  for (const incident of incidents) incidentDesigns.read(runsDir, incident);

  const all = await headedRuns(runsDir);
  const ids = new Set(chosen.map(({ folder }) => folder.id));
  for (const study of studies)
    for (const { folder } of await playsBeside(readDesign(runsDir, study), all, warn)) ids.add(folder.id);
  const headers = new Map(all.map(({ folder, header }) => [folder.id, header]));
  // The loop also meets the ids that it adds.
  for (const id of ids) {
    const header = headers.get(id);
    if (!header?.parent) continue;
    const parent = header.parent.id;
    const candidate = headers.get(parent);
    if (candidate && isParentOf(header, candidate)) ids.add(parent);
    else
      warn(
        `The bundle lacks ${quote(parent)}, which is missing or damaged, so its forks cannot be replayed.`,
      );
  }

  const designs = [
    ...studies.map((each) => `${each}.study.json`),
    ...incidents.map((each) => `${each}.incident.json`),
    ...[...studies, ...incidents]
      .map((each) => each + ACCOUNT_SUFFIX)
      .filter((file) => existsSync(join(runsDir, file))),
  ];
  const sizes = designs.map((file) => statSync(join(runsDir, file)).size);
  const folders: RunFolder[] = [];
  for (const { folder } of all.filter((run) => ids.has(run.folder.id))) {
    const journal = await unlessDamaged(folder, measureJournal(folder), leaveOut);
    if (!journal) continue;
    folders.push(folder);
    sizes.push(journal.size, ...sideFilesOf(folder).map((file) => statSync(join(folder.path, file)).size));
  }
  if (folders.length === 0) throw new BadInput({ message: `There are no runs in ${runsDir} to export.` });
  const excess = excessOf(sizes);
  if (excess)
    throw new BadInput({ message: `Unpacked, the bundle would have ${excess}. Export fewer runs.` });

  makeWritableFolder(out);
  const path = join(out, `${name ?? "runs"}.bundle.zip`);
  await writeZip(path, withSums(membersOf(runsDir, designs, folders)));
  return { path, runs: folders.map(({ id }) => id), studies: [...studies, ...incidents] };
}

async function* membersOf(
  runsDir: string,
  designs: ReadonlyArray<string>,
  folders: ReadonlyArray<RunFolder>,
): AsyncGenerator<Member> {
  yield { name: MARKER, content: [`${JSON.stringify({ format: FORMAT })}\n`] };
  for (const file of designs) yield { name: RUNS + file, content: [readFileSync(join(runsDir, file))] };
  for (const folder of folders) {
    // Before the journal, so that none tells of a turn that the bundle lacks.
    for (const file of sideFilesOf(folder))
      yield { name: `${RUNS}${folder.id}/${file}`, content: [readSideFile(folder, file)] };
    const { isPacked, bytes } = await openJournal(folder);
    yield { name: `${RUNS}${folder.id}/journal.jsonl${isPacked ? ".gz" : ""}`, content: bytes, isPacked };
  }
}

async function* withSums(members: AsyncIterable<Member>): AsyncGenerator<Member> {
  const lines: string[] = [];
  async function* summed({ name, content }: Member): AsyncGenerator<string | Buffer> {
    const hash = createHash("sha256");
    for await (const chunk of content) {
      hash.update(chunk);
      yield chunk;
    }
    lines.push(`${hash.digest("hex")}  ${name}\n`);
  }
  for await (const member of members) yield { ...member, content: summed(member) };
  yield { name: SUMS, content: lines };
}
