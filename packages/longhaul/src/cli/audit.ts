import { plural } from "@longhaul/core";
import type { AuditResult } from "@longhaul/evaluation";
import { type AuditOptions, audit } from "../audit.ts";
import { columns, print, printJson, say } from "./output.ts";
import { costText } from "./progress.ts";
import type { Shared } from "./root.ts";
import { sideCallsOf } from "./set.ts";
import { afterPause, commandLine, exitCodeOf } from "./summary.ts";
import { watch } from "./watch.ts";

interface AuditFlags {
  readonly run: string;
  readonly model: string | undefined;
  readonly rubric: ReadonlyArray<string>;
  readonly sample: number | undefined;
  readonly out: string | undefined;
  readonly labels: string | undefined;
  readonly set: ReadonlyArray<string>;
}

export async function auditCommand(flags: AuditFlags, shared: Shared): Promise<void> {
  const { run, rubric: rubrics, sample, out, labels } = flags;
  const given = { ...sideCallsOf(flags), rubrics, sample, out, labels } as AuditOptions;

  const result = await watch(shared, (options, progress) =>
    audit(run, { ...options, ...given, onRun: (id) => progress.show(() => `Auditing ${id}`) }),
  );
  process.exitCode = exitCodeOf(result);
  if (!shared.json) return print(describe(result, flags, shared));
  if (result.status !== "finished") say(describe(result, flags, shared));
  printJson(result);
}

function describe(result: AuditResult, { out }: AuditFlags, shared: Shared): string {
  const { status, endReason, costUsd, runs, modelJudged, sampled, labelled } = result;
  const rows = modelJudged.map(({ rubric, judge, flagged, clear, unparsed, badQuotes, labels }) =>
    [rubric, judge, flagged, clear, unparsed, badQuotes, labels || "unvalidated"].map(String),
  );
  const lines = [
    `Audit of ${plural(runs.length, "run")} ${status}, cost ${costText(costUsd)}${endReason === null ? "" : `: ${endReason}`}`,
    columns([["rubric", "judge", "flagged", "clear", "unparsed", "bad quote", "labels"], ...rows]),
    modelJudged.some(({ scripted }) => scripted)
      ? "The scripted judge goes by keywords. Its verdicts are no evidence."
      : "These counts of pieces are model-judged.",
    labelled > 0 && `Took ${plural(labelled, "label")}.`,
    sampled > 0 &&
      `Wrote ${plural(sampled, "passage")} to ${out}. Answer each question with yes or no under "label", and give the file to --labels.`,
    status === "paused"
      ? afterPause(endReason)
      : `Next: ${commandLine("sql conduct-judged", { ...shared, plugins: [] })}`,
  ];
  return lines.filter((line) => line !== false).join("\n");
}
