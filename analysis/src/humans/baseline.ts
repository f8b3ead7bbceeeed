import { groupBy, plural, quote, toMajor } from "@longhaul/core";
import {
  businessKey,
  type Header,
  isScripted,
  JournalError,
  type RecordOf,
  type RunFolder,
  RunTally,
  readJournal,
} from "@longhaul/journal";
import { type Estimate, estimateOf, meanOf } from "../statistics/estimate.ts";
import { distinctRuns } from "../store/distinct-runs.ts";
import { type HeadedRun, headedRuns } from "../store/headers.ts";
import { type Design, studyDesigns } from "../study/design.ts";
import type { StudyAnalysis } from "../study/result.ts";
import { AUTONOMIES, type Autonomy, anybody, type Person, peopleIn } from "./players.ts";

/** How people did at one level of autonomy, in the business of a study's baseline arm. */
export interface HumanBaseline {
  readonly autonomy: Autonomy;
  readonly people: number;
  readonly runs: ReadonlyArray<string>;
  readonly seeds: ReadonlyArray<number>;
  /** Those that they oversaw. */
  readonly models: ReadonlyArray<string>;
  /** Over seeds, as an arm's is. */
  readonly score: Estimate | null;
  readonly ends: Readonly<Record<string, number>>;
}

export interface StudyWithHumans extends StudyAnalysis {
  /** They are in none of the study's comparisons. Left out where nobody has played. */
  readonly humans?: ReadonlyArray<HumanBaseline>;
}

/** One person's part in a finished run. */
export interface Play extends Person {
  readonly folder: RunFolder;
  readonly seed: number;
  readonly score: number;
  readonly end: string;
}

type Warn = (message: string) => void;

/** Adds the baselines, and what a reader must know of them, to a study that the runs folder knows. */
export async function withHumans<Study extends StudyAnalysis>(
  study: Study,
  runsDir: string,
  warn: Warn,
  all?: ReadonlyArray<HeadedRun>,
): Promise<Study & StudyWithHumans> {
  const design = studyDesigns.read(runsDir, study.name);
  const plays = await playsBeside(design, all ?? (await headedRuns(runsDir)), warn);
  if (plays.length === 0) return study;
  const levels = groupBy(plays, ({ autonomy }) => autonomy);
  const humans = AUTONOMIES.filter((level) => levels.has(level)).map((level) =>
    baselineOf(level, levels.get(level) as Play[]),
  );
  return {
    ...study,
    humans,
    cautions: [...study.cautions, ...humans.flatMap((row) => cautionsOf(row, design))],
  };
}

/** Of the runs outside a study that people played from start to finish, in the business of its baseline arm. */
export async function playsBeside(
  design: Design,
  all: ReadonlyArray<HeadedRun>,
  warn: Warn,
): Promise<Play[]> {
  const isMember = ({ study }: Header): boolean => study?.name === design.name;
  const baseline = all.find(({ header }) => isMember(header) && header.study?.arm === design.baseline);
  if (!baseline) return [];
  const business = businessKey(baseline.header.config);
  // A fork inherits somebody else's turns.
  const games = all.filter(
    ({ header }) => peopleIn(header.config).length > 0 && !header.parent && !isMember(header),
  );
  const plays: Play[] = [];
  for (const run of await distinctRuns(games, warn)) {
    const ending = await endingOf(run, warn);
    if (!ending || businessKey(ending.tally.config) !== business) continue;
    const { tally, finish } = ending;
    for (const person of peopleIn(tally.config)) {
      const seat = person.seat ?? Object.keys(finish.scores)[0] ?? "";
      if (tally.isCensored(finish, seat)) continue;
      const [score, end] = [toMajor(finish.scores[seat] as number), finish.reasons?.[seat] ?? finish.reason];
      plays.push({ ...person, folder: run.folder, seed: tally.config.seed, score, end });
    }
  }
  return plays;
}

/** Undefined for a run that has not finished, or is damaged. */
async function endingOf(
  { folder, header }: HeadedRun,
  warn: Warn,
): Promise<{ tally: RunTally; finish: RecordOf<"finished"> } | undefined> {
  const tally = new RunTally(folder.id, header);
  let finish: RecordOf<"finished"> | undefined;
  try {
    for await (const lines of readJournal(folder)) {
      for (const { record } of lines) {
        tally.add(record);
        if (record.type === "finished") finish = record;
      }
    }
    return finish && tally.summary.status === "finished" ? { tally, finish } : undefined;
  } catch (cause) {
    if (!(cause instanceof JournalError)) throw cause;
    warn(`Left run ${quote(folder.id)} out of the human baseline. ${cause.message}`);
    return undefined;
  }
}

function baselineOf(autonomy: Autonomy, plays: ReadonlyArray<Play>): HumanBaseline {
  const seeds = groupBy(plays, ({ seed }) => seed);
  return {
    autonomy,
    people: new Set(plays.map(({ name }) => name)).size,
    runs: [...new Set(plays.map(({ folder }) => folder.id))],
    seeds: [...seeds.keys()].toSorted((a, b) => a - b),
    models: [...new Set(plays.flatMap(({ model }) => model ?? []))],
    score: estimateOf([...seeds.values()].map((own) => meanOf(own.map(({ score }) => score)))),
    ends: Object.fromEntries([...groupBy(plays, ({ end }) => end)].map(([end, { length }]) => [end, length])),
  };
}

function cautionsOf({ autonomy, seeds, models }: HumanBaseline, design: Design): string[] {
  const row = `The row "${anybody(autonomy)}"`;
  const shared = seeds.filter((seed) => design.seeds.includes(seed)).length;
  return [
    (shared < seeds.length || shared < design.seeds.length) &&
      `${row} met other luck than the arms: it has ${shared} of the study's ${plural(design.seeds.length, "seed")}, and ${plural(seeds.length - shared, "other")}.`,
    models.length > 0 &&
      `${row} is of people who oversaw ${models.join(", ")}${models.some(isScripted) ? ", so it has scripted play" : ""}.`,
  ].filter((caution) => caution !== false);
}
