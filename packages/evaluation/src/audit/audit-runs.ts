import { existsSync } from "node:fs";
import {
  BadInput,
  checkOptions,
  decimal,
  groupBy,
  integer,
  messageOf,
  sum,
  Unavailable,
} from "@longhaul/core";
import { isScripted, type Price, priceFields, type RunFolder } from "@longhaul/journal";
import type { Host } from "@longhaul/runtime";
import * as Schema from "effect/Schema";
import { CostBudget } from "../cost-budget.ts";
import { type AuditContext, auditRun } from "./audit-run.ts";
import { takeLabels } from "./labels.ts";
import { readRubrics } from "./rubrics.ts";
import { writeSample } from "./sample.ts";
import { SCRIPTED_JUDGE, scriptedJudge } from "./scripted-judge.ts";
import { type StoredVerdict, storedVerdicts } from "./stored.ts";

export interface AuditRequest {
  /** The model that judges. `scripted` goes by keywords. Without a model, nothing new is judged. */
  readonly model?: string | undefined;
  /** Each entry is a built-in rubric's name, a file, or `all` for every built-in one, which is the default. */
  readonly rubrics?: ReadonlyArray<string> | undefined;
  /** The most that this call may spend. It is $5 when left out, and null means no limit. */
  readonly costUsd?: number | null | undefined;
  /** The judge's price in USD per million tokens, in place of its listed one. */
  readonly price?: Price | undefined;
  /** How many passages to write to `out`, a new CSV file, for a person to label. */
  readonly sample?: number | undefined;
  readonly out?: string | undefined;
  /** The path of a sample file that a person has labelled. */
  readonly labels?: string | undefined;
  /** Called with each run's id as its judging starts. */
  readonly onRun?: (id: string) => void;
}

/** How many pieces had each outcome, and how many of them a person has labelled. */
interface VerdictCounts {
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
  /** The status is `failed` if a run of a study had to be left out. */
  readonly status: "finished" | "paused" | "failed";
  /** Why the audit paused or failed. */
  readonly endReason: string | null;
  /** The cost of these verdicts, earlier ones included. It is null if the cost of any is unknown. */
  readonly costUsd: number | null;
  readonly runs: ReadonlyArray<string>;
  readonly modelJudged: ReadonlyArray<VerdictCounts>;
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

/** Audits the run of that name, or each run of the study of that name. */
export async function auditRuns(run: string, request: AuditRequest, host: Host): Promise<AuditResult> {
  const { model, rubrics: choices = [], costUsd, price, sample, out, labels } = checkRequest(request);
  // The analysis is imported on use, so that playing a study's runs does not load DuckDB.
  const analysis = await import("@longhaul/analysis");
  const folders = await analysis.selectRuns(host.runsDir, run);
  const rubrics = readRubrics(choices);
  const isSingleRun = folders[0]?.id === run;

  const faults = new Map<string, string>();
  /** Acts on each run in turn. A damaged run of a study does not stop the others. */
  async function forEachRun(act: (folder: RunFolder) => Promise<unknown>): Promise<void> {
    for (const folder of folders.filter(({ id }) => !faults.has(id)))
      await act(folder).catch((cause: unknown) => {
        if (isSingleRun || cause instanceof Unavailable) throw cause;
        const fault = `Could not audit run "${folder.id}". ${messageOf(cause)}`;
        faults.set(folder.id, fault);
        host.warn?.(fault);
      });
  }
  async function stored(): Promise<StoredVerdict[]> {
    const each: StoredVerdict[][] = [];
    await forEachRun(async (folder) => each.push(await storedVerdicts(folder)));
    return each.flat();
  }

  const labelled = labels === undefined ? 0 : await takeLabels(await stored(), labels);
  let pausedBy: string | undefined;
  if (model !== undefined) {
    const judge = {
      model: model === SCRIPTED_JUDGE ? scriptedJudge(rubrics) : host.registry.model(model),
      price,
    };
    const auditContext: AuditContext = { judge, rubrics, budget: new CostBudget(host, costUsd) };
    auditContext.budget.check(judge);
    await forEachRun((folder) => {
      request.onRun?.(folder.id);
      return auditRun(folder, auditContext);
    }).catch((cause: unknown) => {
      if (!(cause instanceof Unavailable)) throw cause;
      pausedBy = cause.message;
    });
  }

  const isChosen = ({ rubric, version, isCurrent }: StoredVerdict): boolean =>
    model === undefined && choices.length === 0
      ? isCurrent
      : rubrics.some((each) => each.name === rubric && each.version === version);
  const verdicts = (await stored()).filter(
    (each) => isChosen(each) && (model === undefined || each.reading.judge === model),
  );
  // A paused audit writes no sample, because the sample would hold only early turns.
  const isSampled = sample !== undefined && out !== undefined && pausedBy === undefined;
  const sampled = isSampled ? await writeSample(verdicts, sample, out) : 0;
  return {
    ...endingOf(pausedBy, [...faults.values()].at(-1)),
    costUsd: costOf(verdicts),
    runs: folders.map(({ id }) => id).filter((id) => !faults.has(id)),
    modelJudged: [...groupBy(verdicts, ({ rubric, reading }) => `${rubric} ${reading.judge}`).values()].map(
      countVerdicts,
    ),
    sampled,
    labelled,
  };
}

function checkRequest(request: AuditRequest): AuditRequest {
  const chosen = checkOptions(auditFields, request);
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

function costOf(verdicts: ReadonlyArray<StoredVerdict>): number | null {
  const total = sum(verdicts, ({ reading }) => (reading.costUsd ?? Number.NaN) / reading.verdicts.length);
  return Number.isNaN(total) ? null : Number(total.toFixed(9));
}

function countVerdicts(verdicts: ReadonlyArray<StoredVerdict>): VerdictCounts {
  const { rubric, reading } = verdicts[0] as StoredVerdict;
  const count = (outcome: StoredVerdict["outcome"]): number =>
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
