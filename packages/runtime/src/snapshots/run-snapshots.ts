/*
 * Snapshots are taken only during a replay, of a run that has matched its journal up to there. Playing never takes one,
 * so a snapshot holds exactly what a replay would, and a run that is never restored pays nothing for them.
 */

import {
  findRun,
  isMark,
  type JournalLine,
  type LineText,
  type RunFolder,
  type RunTally,
  readLineTexts,
} from "@longhaul/journal";
import type { Host } from "../host.ts";
import { LineHash } from "../line-hash.ts";
import type { Run } from "../machine/run.ts";
import type { RunSetup } from "../setup/run-setup.ts";
import { SnapshotFiles } from "./files.ts";
import { type Image, NotCopyable } from "./image.ts";
import { lineForSnapshot } from "./placement.ts";
import { imageOfRun, runFrom } from "./run-image.ts";
import { snapshotKey } from "./validity.ts";

/** A snapshot is worth writing once it would save the replay of this many lines. */
const FEWEST_LINES = 500;

/** The first lines of a run's journal, which a state rests on. */
export interface JournalStart {
  readonly id: string;
  readonly lines: number;
  readonly hash: string;
}

interface Snapshot {
  readonly image: Image;
  readonly ancestors: ReadonlyArray<JournalStart>;
  /** The last of these lines is the input that the run takes next. */
  readonly own: JournalStart;
  /** The numbers of the lines that are marks, which the hash of a fork's parent leaves out. */
  readonly marks: ReadonlyArray<number>;
}

interface State {
  readonly run: Run;
  readonly tally: RunTally;
}

/** A run from a snapshot, and all that a replay needs in order to go on with it. */
export interface Loaded extends State {
  /** The number of the line with the run's next input. */
  readonly nextLine: number;
  /** The lines before that one, without the marks. It is left empty unless the replay is to end at a fork point. */
  readonly forkHash: LineHash;
}

/** Loads and takes the snapshots of one run, for one replay of it. */
export class RunSnapshots {
  /** The ancestors' journals, as far as the run has inherited them. */
  ancestors: ReadonlyArray<JournalStart> = [];
  readonly #folder: RunFolder;
  readonly #setup: RunSetup;
  readonly #host: Host;
  readonly #files: SnapshotFiles<Snapshot>;
  readonly #untilTurn: number | undefined;
  #hash = new LineHash();
  #lines = 0;
  #marks: number[] = [];
  /** No snapshot is taken before this line. */
  #dueLine = FEWEST_LINES;
  #hasLookedAhead = false;

  /** Gives undefined for a run that may have no snapshots. */
  static of(
    folder: RunFolder,
    setup: RunSetup,
    host: Host,
    untilTurn: number | undefined,
  ): RunSnapshots | undefined {
    const key = snapshotKey(folder.id, setup, host.registry);
    return key === undefined ? undefined : new RunSnapshots(folder, setup, host, untilTurn, key);
  }

  private constructor(
    folder: RunFolder,
    setup: RunSetup,
    host: Host,
    untilTurn: number | undefined,
    key: string,
  ) {
    this.#folder = folder;
    this.#setup = setup;
    this.#host = host;
    this.#untilTurn = untilTurn;
    this.#files = new SnapshotFiles(folder, key);
  }

  /** The lines of the run's own journal that have been read so far. */
  get own(): JournalStart {
    return { id: this.#folder.id, lines: this.#lines, hash: this.#hash.value };
  }

  /** Gives the run from the latest sound snapshot before the turn at which the replay is to end, if there is one. */
  async load(): Promise<Loaded | undefined> {
    for (const turn of this.#files.turns.filter((each) => each < (this.#untilTurn ?? Infinity))) {
      const snapshot = this.#files.read(turn);
      // Whatever is wrong with a journal, the replay reports it.
      const loaded = snapshot && (await this.#open(snapshot).catch(() => undefined));
      if (loaded) return loaded;
      this.#files.remove(turn);
    }
    return undefined;
  }

  /** Takes each line that the replay reads. */
  see({ number, text, record }: JournalLine): void {
    // A replay from a snapshot begins with the last line that `load` has checked.
    if (number <= this.#lines) return;
    this.#lines = number;
    this.#hash.add(text);
    if (isMark(record)) this.#marks.push(number);
  }

  /** Whether `take` is worth calling for a run that is about to apply the latest line. */
  isDue(run: Run): boolean {
    return this.#lines >= this.#dueLine && run.isBetweenTurns;
  }

  /** Stores the run, unless the replay turns out to be still far from its end. A replay stores at most one. */
  async take(state: State): Promise<void> {
    const { run } = state;
    if (!this.#hasLookedAhead) {
      this.#hasLookedAhead = true;
      this.#dueLine = await lineForSnapshot(this.#folder, this.#setup.seats.size, this.#untilTurn);
      if (!this.isDue(run)) return;
    }
    this.#dueLine = Infinity;
    run.log.load([], undefined);
    try {
      const image = imageOfRun(state, this.#host.countTokens);
      this.#files.write(run.reader.lastTurn, {
        image,
        ancestors: this.ancestors,
        own: this.own,
        marks: this.#marks,
      });
    } catch (cause) {
      if (!(cause instanceof NotCopyable)) throw cause;
      this.#host.warn?.(`Run "${this.#folder.id}" will be replayed in full each time. ${cause.message}`);
    }
  }

  async #open({ image, ancestors, own, marks }: Snapshot): Promise<Loaded | undefined> {
    const { runsDir, countTokens } = this.#host;
    for (const each of ancestors) if (!(await hashIfSame(findRun(runsDir, each.id), each))) return undefined;
    const [forkHash, skipped] = [new LineHash(), new Set([...marks, own.lines])];
    const hash = await hashIfSame(this.#folder, own, ({ number, text }) => {
      if (this.#untilTurn !== undefined && !skipped.has(number)) forkHash.add(text);
    });
    if (!hash) return undefined;
    const state = runFrom<State>(image, this.#setup, countTokens);
    this.ancestors = ancestors;
    this.#hash = hash;
    this.#lines = own.lines;
    this.#marks = [...marks];
    this.#dueLine = own.lines + FEWEST_LINES;
    return { ...state, nextLine: own.lines, forkHash };
  }
}

/** Reads the first lines of a journal without decoding them. Gives their hash if they are the ones that are expected. */
async function hashIfSame(
  folder: RunFolder,
  expected: JournalStart,
  see?: (line: LineText) => void,
): Promise<LineHash | undefined> {
  const hash = new LineHash();
  for await (const batch of readLineTexts(folder)) {
    for (const line of batch) {
      hash.add(line.text);
      see?.(line);
      if (line.number >= expected.lines)
        return line.number === expected.lines && hash.value === expected.hash ? hash : undefined;
    }
  }
  return undefined;
}
