import { mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  decodeLine,
  encodeLine,
  type Header,
  isFree,
  type JournalLine,
  JournalWriter,
  journalPath,
  modelsOf,
  NOTHING_PAID,
  type Paid,
  packJournal,
  paidFor,
  queuedPath,
  type RunFolder,
  type RunSummary,
  RunTally,
  readJournal,
  totalPaid,
  withLock,
} from "@longhaul/journal";
import { INTERRUPTED } from "@longhaul/runtime";

/** A run's journal in the runs folder, which grows by the lines that workers write. */
export class LocalJournal {
  readonly folder: RunFolder;
  #tally: RunTally | undefined;
  #writer: JournalWriter | undefined;
  #lines = 0;
  /** The lines from the last one with a wall-clock time. A journal that has these in the same place has the same past. */
  #tail: string[] = [];

  private constructor(folder: RunFolder) {
    this.folder = folder;
  }

  /** Opens the journal under the run's lock for the length of `use`, and then packs it if the run has finished. */
  static async with<A>(folder: RunFolder, use: (journal: LocalJournal) => Promise<A>): Promise<A> {
    mkdirSync(folder.path, { recursive: true });
    const result = await withLock(folder, async () => {
      const journal = new LocalJournal(folder);
      for await (const lines of journal.#read()) for (const line of lines) journal.#note(line);
      const used = await use(journal).finally(() => journal.flush());
      if (journal.summary?.status === "finished") await packJournal(folder);
      return used;
    });
    if (readdirSync(folder.path).length === 0) rmdirSync(folder.path);
    return result;
  }

  /** The summary is undefined until the header has arrived. */
  get summary(): RunSummary | undefined {
    return this.#tally?.summary;
  }

  get header(): Header | undefined {
    return this.#tally?.header;
  }

  get paid(): Paid {
    return { ...(this.#tally?.paid ?? NOTHING_PAID) };
  }

  /** The index of the first line that `extend` must be given, and how many from there it has already. */
  get overlap(): { readonly from: number; readonly count: number } {
    return { from: this.#lines - this.#tail.length, count: this.#tail.length };
  }

  async texts(): Promise<string[]> {
    const texts: string[] = [];
    for await (const lines of this.#read()) for (const { text } of lines) texts.push(text);
    return texts;
  }

  /** Writes the lines past the overlap. Gives false, with nothing written, if they continue some other journal. */
  async extend(texts: ReadonlyArray<string>): Promise<boolean> {
    if (this.#tail.some((text, at) => text !== texts[at])) return false;
    const lines = texts.slice(this.#tail.length).map((text, at) => decodeLine(text, this.#lines + at + 1));
    if (lines.length === 0) return true;
    const header = this.#lines === 0 ? lines[0] : undefined;
    if (header) JournalWriter.create(this.folder, header.record as Header);
    this.#writer ??= await JournalWriter.open(this.folder);
    this.#writer.append(lines.map((line) => (line === header ? "" : `${line.text}\n`)).join(""));
    for (const line of lines) this.#note(line);
    return true;
  }

  /** Journals the pause of a run that was taken back from a worker before that worker could. */
  async markPaused(wasPlaying: boolean): Promise<void> {
    if (this.#tally?.summary.status !== "running") return;
    const { config } = this.#tally;
    const cutOff = wasPlaying ? modelsOf(config).filter((model) => !isFree(config, model)).length : 0;
    const mark = encodeLine({
      type: "paused",
      reason: INTERRUPTED,
      ...(cutOff > 0 && { cutOff }),
      wall: { at: new Date().toISOString() },
    });
    await this.extend([...this.#tail, mark.trimEnd()]);
  }

  /** Keeps what another journal of this run has and this one lacks, since it was paid for. */
  async setAside(
    other: ReadonlyArray<string>,
    name: string,
  ): Promise<{ path: string; paid: Paid } | undefined> {
    const own = await this.texts();
    const parting = other.findIndex((text, at) => text !== own[at]);
    if (parting === -1) return undefined;
    const path = join(this.folder.path, `set-aside-${name}.jsonl`);
    writeFileSync(path, `${other.slice(parting).join("\n")}\n`, { flush: true });
    const calls = other.slice(parting).map((text, at) => paidFor(decodeLine(text, parting + at + 1).record));
    return { path, paid: totalPaid(calls) };
  }

  /** Writes or removes the file that stops a command without the queue from playing the run. */
  markQueued(isQueued: boolean): void {
    if (isQueued) writeFileSync(queuedPath(this.folder), "");
    else rmSync(queuedPath(this.folder), { force: true });
  }

  /** Makes sure that every line so far is on disk. */
  flush(): void {
    this.#writer?.close();
    this.#writer = undefined;
  }

  async *#read(): AsyncGenerator<JournalLine[]> {
    if (journalPath(this.folder) !== undefined) yield* readJournal(this.folder);
  }

  #note({ text, record }: JournalLine): void {
    (this.#tally ??= new RunTally(this.folder.id, record as Header)).add(record);
    if ("wall" in record) this.#tail = [];
    this.#tail.push(text);
    this.#lines++;
  }
}
