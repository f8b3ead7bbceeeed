import { formatMoney, plural, toMinor } from "@longhaul/core";
import { decode } from "@longhaul/runtime";
import { checkReader, examineEnvironment } from "@longhaul/testkit";
import { hostFor } from "../host.ts";
import { checkModel, modelCheckFields } from "../model-check.ts";
import { checkRun } from "../runs.ts";
import { columns, EXIT, print, printJson } from "./output.ts";
import type { Shared } from "./root.ts";
import { configOf, onlySection } from "./set.ts";

export async function checkRunCommand({ id }: { readonly id: string }, shared: Shared): Promise<void> {
  const checked = await checkRun(id, shared);
  if (shared.json) printJson({ ok: true, ...checked });
  else
    print(`Run ${id} replays exactly: ${plural(checked.lines, "line")}, ${plural(checked.turns, "turn")}.`);
}

export async function checkEnvironmentCommand(
  {
    environment,
    set,
    ...size
  }: {
    readonly environment: string;
    readonly days: number | undefined;
    readonly seeds: number | undefined;
    readonly set: ReadonlyArray<string>;
  },
  shared: Shared,
): Promise<void> {
  const settings = onlySection(
    "settings",
    configOf({ set }),
    (stray) => `A check can set only "settings", not ${stray}.`,
  ) as Record<string, unknown>;
  const checks = await examineEnvironment(environment, { ...size, settings }, await hostFor(shared));
  const ok = checks.every((check) => check.status !== "failed");
  if (!ok) process.exitCode = EXIT.failed;
  if (shared.json) return printJson({ ok, environment, checks });
  print(statusTable(checks.map(({ status, name, description }) => [status, name, description])));
  for (const { name, problems } of checks) for (const problem of problems) print(`\n${name}: ${problem}`);
}

export async function checkModelCommand(
  { model, set }: { readonly model: string; readonly set: ReadonlyArray<string> },
  shared: Shared,
): Promise<void> {
  const settings = decode(modelCheckFields, configOf({ set }), { noun: "setting" });
  const result = await checkModel(model, { ...shared, ...settings });
  if (!result.ok) process.exitCode = EXIT.failed;
  if (shared.json) return printJson(result);
  print(statusTable(result.checks.map(({ status, name, detail }) => [status, name, detail])));
}

function statusTable(rows: ReadonlyArray<readonly [status: string, name: string, text: string]>): string {
  return columns(
    rows.map(([status, ...rest]) => [status === "failed" ? "FAILED" : status, ...rest]),
    "",
  );
}

export async function checkReaderCommand(
  {
    model,
    ...files
  }: { readonly cases: string; readonly catalogue: string; readonly model: string | undefined },
  shared: Shared,
): Promise<void> {
  const score = await checkReader(files, model, await hostFor(shared));
  if (shared.json) return printJson(score);
  const { reader, labelled, correct, accuracy, rightDrafts, unmeantOrders, costUsd, cases } = score;
  for (const { id, acts, expected, unmeantOrder, fault } of cases.filter(
    (each) => !each.correct && !each.rightDraft,
  )) {
    const lines = [
      `${id}${unmeantOrder ? ": an order that was not meant" : ""}`,
      expected && `  meant: ${JSON.stringify(expected)}`,
      `  read:  ${JSON.stringify(acts)}`,
      fault && `  ${fault}`,
    ];
    print(lines.filter((line) => line !== undefined).join("\n"));
  }
  const cost =
    model === undefined ? "" : ` Cost: ${costUsd === null ? "unknown" : formatMoney(toMinor(costUsd))}.`;
  const marks =
    accuracy === null
      ? "No case has a label"
      : `${correct} of ${labelled} right (${(100 * accuracy).toFixed(1)}%), ${rightDrafts} more right as drafts, ${plural(unmeantOrders, "unmeant order")}`;
  print(`${marks}, read by ${reader}.${cost}`);
}
