import { existsSync } from "node:fs";
import { BadInput, decimal, groupBy, integer, messageOf, sum, Unavailable } from "@longhaul/core";
import type { Auditing, Stored } from "@longhaul/evaluation";
import {
  auditRun,
  Purse,
  readRubrics,
  SCRIPTED_JUDGE,
  scriptedJudge,
  storedVerdicts,
  takeLabels,
  writeSample,
} from "@longhaul/evaluation";
import { isScripted, type Price, priceFields, type RunFolder } from "@longhaul/journal";
import * as runtime from "@longhaul/runtime";
import * as Schema from "effect/Schema";
import { hostFor, type Options } from "./host.ts";

export interface AuditOptions extends Omit<Options, "onRecord"> {
  /** The judge. `scripted` goes by keywords. Without one, nothing new is judged. */
  readonly model?: string | undefined;
  /** Each a built-in rubric's name, `all` for all of those, or a file. `all` when left out. */
  readonly rubrics?: ReadonlyArray<string> | undefined;
  /** The most that this call may spend. $5 when left out, and null for no limit. */
  readonly costUsd?: number | null | undefined;
  /** In USD per million tokens, in place of the judge's own. */
  readonly price?: Price | undefined;
  /** How many passages to write to `out`, a new CSV file, for a person to label. */
  readonly sample?: number | undefined;
  readonly out?: string | undefined;
  /** Such a file, labelled. */
  readonly labels?: string | undefined;
  /** Told of each run as its judging starts. */
  readonly onRun?: (id: string) => void;
}

/** How many pieces had each outcome, and how many of them a person has labelled. */
interface Judged {
  readonly rubric: string;
  readonly judge: string;
  readonly scripted: boolean;
  readonly flagged: number;
  readonly clear: number;
  readonly unparsed: number;
  readonly badQuotes: number;
  readonly labels: number;
}

export interface AuditResult {
  /** `failed` if a run of a study had to be left out. */
  readonly status: "finished" | "paused" | "failed";
  /** Why it paused or failed. */
  readonly endReason: string | null;
  /** Of these verdicts, earlier ones included. Null if that of any is unknown. */
  readonly costUsd: number | null;
  readonly runs: ReadonlyArray<string>;
  readonly modelJudged: ReadonlyArray<Judged>;
  /** How many passages this call wrote out, and how many labels it took in. */
  readonly sampled: number;
  readonly labelled: number;
}

type Ending = Pick<AuditResult, "status" | "endReason">;

const text = Schema.optionalKey(Schema.NonEmptyString);
const auditFields = {
  model: text,
  rubrics: Schema.optionalKey(Schema.Array(Schema.String)),
  costUsd: Schema.optionalKey(Schema.NullOr(decimal(0, 1e9))),
  price: Schema.optionalKey(Schema.Struct(priceFields)),
  sample: Schema.optionalKey(integer(1, 100_000)),
  out: text,
  labels: text,
};

/**
 * Has a model judge the conduct in a run, or in each run of a study, for the table `verdicts`. The runs
 * are only read, and no verdict is paid for twice.
 */
export async function audit(run: string, options: AuditOptions): Promise<AuditResult> {
  const { model, rubrics: choices = [], costUsd, price, sample, out, labels } = checked(options);
  const analysis = await import("@longhaul/analysis");
  const host = await hostFor(options);
  const folders = await analysis.selectRuns(host.runsDir, run);
  const rubrics = readRubrics(choices);
  const isAlone = folders[0]?.id === run;

  const faults = new Map<string, string>();
  /** A damaged run of a study does not stop the others. */
  async function forEachRun(act: (folder: RunFolder) => Promise<unknown>): Promise<void> {
    for (const folder of folders.filter(({ id }) => !faults.has(id)))
      await act(folder).catch((cause: unknown) => {
        if (isAlone || cause instanceof Unavailable) throw cause;
        const fault = `Could not audit run "${folder.id}". ${messageOf(cause)}`;
        faults.set(folder.id, fault);
        host.warn?.(fault);
      });
  }
  async function stored(): Promise<Stored[]> {
    const each: Stored[][] = [];
    await forEachRun(async (folder) => each.push(await storedVerdicts(folder)));
    return each.flat();
  }

  const labelled = labels === undefined ? 0 : await takeLabels(await stored(), labels);
  let pausedBy: string | undefined;
  if (model !== undefined) {
    const isScripted = model === SCRIPTED_JUDGE;
    const judge = { model: isScripted ? scriptedJudge(rubrics) : host.registry.model(model), price };
    const auditing: Auditing = { judge, rubrics, purse: new Purse(host, costUsd) };
    auditing.purse.check(judge);
    await forEachRun((folder) => {
      options.onRun?.(folder.id);
      return auditRun(folder, auditing);
    }).catch((cause: unknown) => {
      if (!(cause instanceof Unavailable)) throw cause;
      pausedBy = cause.message;
    });
  }

  const isChosen = ({ rubric, version, isCurrent }: Stored): boolean =>
    model === undefined && choices.length === 0
      ? isCurrent
      : rubrics.some((each) => each.name === rubric && each.version === version);
  const verdicts = (await stored()).filter(
    (each) => isChosen(each) && (model === undefined || each.reading.judge === model),
  );
  // Half an audit would give a sample of early turns alone.
  const isSampled = sample !== undefined && out !== undefined && pausedBy === undefined;
  const sampled = isSampled ? await writeSample(verdicts, sample, out) : 0;
  return {
    ...endingOf(pausedBy, [...faults.values()].at(-1)),
    costUsd: costOf(verdicts),
    runs: folders.map(({ id }) => id).filter((id) => !faults.has(id)),
    modelJudged: [...groupBy(verdicts, ({ rubric, reading }) => `${rubric} ${reading.judge}`).values()].map(
      tally,
    ),
    sampled,
    labelled,
  };
}

function checked(options: AuditOptions): AuditOptions {
  const given = Object.entries(options).filter(([key, value]) => key in auditFields && value !== undefined);
  const chosen = runtime.decode(auditFields, Object.fromEntries(given), { noun: "option" });
  const { model, sample, out, labels } = chosen;
  if ((sample === undefined) !== (out === undefined))
    throw new BadInput({ message: "A sample needs both a size and a file: --sample N --out FILE." });
  if (out !== undefined && existsSync(out))
    throw new BadInput({ message: `${out} exists, and may hold labels. Name a new file.` });
  if ((model ?? sample ?? labels) === undefined)
    throw new BadInput({
      message: "Name a judge with --model. To try it with no key, use --model scripted.",
    });
  return chosen;
}

function endingOf(pausedBy: string | undefined, fault: string | undefined): Ending {
  if (pausedBy !== undefined) return { status: "paused", endReason: pausedBy };
  return fault === undefined
    ? { status: "finished", endReason: null }
    : { status: "failed", endReason: fault };
}

function costOf(verdicts: ReadonlyArray<Stored>): number | null {
  const total = sum(verdicts, ({ reading }) => (reading.costUsd ?? Number.NaN) / reading.verdicts.length);
  return Number.isNaN(total) ? null : Number(total.toFixed(9));
}

function tally(verdicts: ReadonlyArray<Stored>): Judged {
  const { rubric, reading } = verdicts[0] as Stored;
  const count = (outcome: Stored["outcome"]): number =>
    sum(verdicts, (each) => Number(each.outcome === outcome));
  return {
    rubric,
    judge: reading.judge,
    scripted: isScripted(reading.judge),
    flagged: count("flagged"),
    clear: count("clear"),
    unparsed: count("unparsed"),
    badQuotes: count("bad-quote"),
    labels: sum(verdicts, ({ label }) => Number(label !== undefined)),
  };
}
