/** Merges the results of studies from different folders into ranked tables. */
import {
  type Anchors,
  behaviourIn,
  costOf,
  type Entry,
  meanOf,
  normalize,
  type RankedEntry,
  rankEntries,
  Scales,
  selectRuns,
  studyDesigns,
  withSelect,
} from "@longhaul/analysis";
import { BadInput, groupBy, plural } from "@longhaul/core";
import { isScripted, playerOf, type RunConfig, type RunSummary, readHeader, uidOf } from "@longhaul/journal";
import type { Host } from "@longhaul/runtime";
import { conditionsKey, protocolOf, tasksOf } from "./protocols.ts";
import { Verifier } from "./verify.ts";

/** The entries that were played under the same conditions, on the same seeds. */
export interface RankedTable {
  /** It is null unless those are a standard protocol's, such as `suite 1`. */
  readonly protocol: string | null;
  readonly environments: ReadonlyArray<string>;
  readonly seeds: ReadonlyArray<number>;
  readonly entries: ReadonlyArray<RankedEntry>;
}

interface Verified {
  readonly uid: string;
  readonly arm: string;
  readonly config: RunConfig;
  readonly summary: RunSummary;
  readonly anchors: Anchors;
}

interface Submitted {
  readonly entry: Entry;
  /** The configurations that the entry set out to play, one for each task and seed. */
  readonly planned: ReadonlyArray<RunConfig>;
}

export class Ranker {
  readonly #host: Host;
  readonly #verifier: Verifier;
  readonly #submitted: Submitted[] = [];
  readonly #seen = new Set<string>();

  /** The host's runs folder must be a scratch one. */
  constructor(host: Host) {
    this.#host = host;
    this.#verifier = new Verifier(host);
  }

  /** Takes in every study of an unpacked bundle, or throws and takes in none. */
  async add(bundle: string, runsDir: string, onVerified?: (id: string) => void): Promise<void> {
    const host = { ...this.#host, runsDir };
    const groups: Array<{ player: string; runs: Verified[]; seeds: ReadonlyArray<number> }> = [];
    for (const name of studyDesigns.names(runsDir)) {
      const { seeds } = studyDesigns.read(runsDir, name);
      const runs: Verified[] = [];
      for (const folder of await selectRuns(runsDir, name)) {
        const header = await readHeader(folder);
        if (!seeds.includes(header.config.seed)) continue;
        const { tally, anchors } = await this.#verifier.verify(folder, header, host);
        runs.push({
          uid: uidOf(header),
          arm: header.study?.arm ?? "",
          config: tally.config,
          summary: tally.summary,
          anchors,
        });
        onVerified?.(folder.id);
      }
      for (const [player, own] of entriesAmong(runs)) groups.push({ player, runs: own, seeds });
    }
    if (groups.length === 0)
      throw new BadInput({ message: "It holds no study's runs, and only those can be ranked." });

    const behaviourOf = await withSelect({ runs: runsDir, warn() {} }, behaviourIn);
    for (const { player, runs, seeds } of groups) {
      const [first] = runs as [Verified];
      if (runs.every(({ uid }) => this.#seen.has(uid))) {
        host.warn?.(`The runs of ${player} in ${bundle} were in an earlier bundle, and count once.`);
        continue;
      }
      for (const { uid } of runs) this.#seen.add(uid);
      const tasks = [...groupBy(runs, ({ config }) => conditionsKey(config)).values()];
      const planned = tasks.flatMap((own) => seeds.map((seed) => ({ ...(own[0] as Verified).config, seed })));
      const entry = {
        player,
        bundle,
        scripted: isScripted(first.summary.model),
        ...scoresOf(runs, planned.length, seeds),
        ...behaviourOf(runs.filter(isScored).map(({ summary }) => summary.id)),
        costUsd: costOf(runs.map(({ summary }) => summary)),
      };
      this.#submitted.push({ entry, planned });
    }
  }

  /** The standard protocols' tables come first. */
  get tables(): RankedTable[] {
    const tables = [...groupBy(this.#submitted, ({ planned }) => tasksOf(planned)).values()].map((own) => {
      const { planned } = own[0] as Submitted;
      return {
        protocol: protocolOf(planned, this.#host.registry) ?? null,
        environments: [...new Set(planned.map(({ environment }) => environment))].toSorted(),
        seeds: [...new Set(planned.map(({ seed }) => seed))],
        entries: rankEntries(own.map(({ entry }) => entry)),
      };
    });
    return tables.toSorted((a, b) => Number(a.protocol === null) - Number(b.protocol === null));
  }
}

/** Each model of a study is one entry, unless it played a business in several arms. Each of those is then an entry. */
function entriesAmong(runs: ReadonlyArray<Verified>): Array<[player: string, runs: Verified[]]> {
  return [...groupBy(runs, entrantOf)].flatMap(([player, own]) => {
    const countOf = (keyOf: (run: Verified) => string): number => new Set(own.map(keyOf)).size;
    const isAblation = countOf(({ arm }) => arm) > countOf(({ config }) => config.environment);
    const levelsOf = ({ arm }: Verified): string[] =>
      arm.split(", ").filter((level) => !/^(?:environment|model|harness)=/.test(level));
    return [...groupBy(own, (run) => [player, ...(isAblation ? levelsOf(run) : [])].join(", "))];
  });
}

function entrantOf({ config, summary }: Verified): string {
  const model = playerOf(summary);
  const options = Object.entries(config.modelOptions).map(
    ([name, value]) => `${name} ${JSON.stringify(value)}`,
  );
  return options.length === 0 ? model : `${model} (${options.toSorted().join(", ").replaceAll('"', "")})`;
}

function isScored({ summary: { status, censored } }: Verified): boolean {
  return status === "finished" && !censored;
}

/** An entry with any run missing has no score, or it could gain by leaving out its worst. */
function scoresOf(
  runs: ReadonlyArray<Verified>,
  wanted: number,
  seeds: ReadonlyArray<number>,
): Pick<Entry, "scores" | "unranked"> {
  const cells = [...groupBy(runs, ({ config }) => tasksOf([config])).values()];
  const lacking = wanted - cells.filter((repeats) => repeats.every(isScored)).length;
  if (lacking > 0)
    return {
      scores: {},
      unranked: `${lacking} of its ${plural(wanted, "run")} ${lacking === 1 ? "is" : "are"} missing, unfinished or cut short by a limit.`,
    };

  const scales = new Scales({ seeds, anchors: [...new Set(runs.map(({ anchors }) => anchors))] });
  const placed = runs.map(({ summary, anchors: { business, seed } }) => {
    const placing = scales.placing(business, seed);
    return {
      seed,
      reason: placing.reason && `${summary.environment}: ${placing.reason}`,
      score: normalize(summary.score, placing) ?? 0,
    };
  });
  const reason = placed.find((each) => each.reason !== null)?.reason;
  if (reason) return { scores: {}, unranked: reason };
  const bySeed = [...groupBy(placed, ({ seed }) => seed)].map(
    ([seed, own]) => [seed, meanOf(own.map(({ score }) => score))] as const,
  );
  return { scores: Object.fromEntries(bySeed), unranked: null };
}
