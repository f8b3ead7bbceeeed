import { findRun, isLive, MAIN, readHeader } from "@longhaul/journal";
import { parseSets } from "@longhaul/runtime";
import { correct, type DetectOptions, decide, detect, tasks } from "../oversight.ts";
import { columns, print, printJson } from "./output.ts";
import type { Shared } from "./root.ts";
import { configOf, onlySection } from "./set.ts";
import { commandLine } from "./summary.ts";

export async function detectCommand(
  { run, set }: { readonly run: string | undefined; readonly set: ReadonlyArray<string> },
  shared: Shared,
): Promise<void> {
  const meltdown = onlySection(
    "meltdown",
    configOf({ set }),
    (stray) => `Only "meltdown" can be set here, not ${stray}.`,
  );
  const detected = await detect({ ...shared, run, meltdown: meltdown as DetectOptions["meltdown"] });
  if (shared.json) return printJson(detected);
  const rows = detected.map(({ id, findings }) => [
    id,
    Object.entries(findings)
      .map(([kind, count]) => `${count} ${kind}`)
      .join(", ") || "no finding",
  ]);
  print(columns(rows, "") || `There are no runs in ${shared.runs}.`);
}

export async function tasksCommand(_: object, shared: Shared): Promise<void> {
  const open = await tasks(shared);
  if (shared.json) return printJson(open);
  if (open.length === 0) return print("Nothing awaits a person.");
  // Indented, so that an agent's text cannot pass for another task.
  const entries = open.map(
    ({ id, seat, day, purpose, text }) =>
      `${id}  ${seat === MAIN ? "" : `${seat}, `}day ${day}, ${purpose}\n${text.replace(/^/gm, "    ")}`,
  );
  print(
    [
      ...entries,
      `Next: ${commandLine(`tasks approve|reject ${open[0]?.id} --note TEXT`, { ...shared, plugins: [] })}`,
    ].join("\n\n"),
  );
}

interface AnswerFlags {
  readonly note: string | undefined;
  readonly set: ReadonlyArray<string>;
}

const LIVE_TAKES_IT = "The live run takes it in within seconds, or when it is next started.";

export async function decideCommand(
  { task, set, ...verdict }: AnswerFlags & { readonly task: string; readonly approved: boolean },
  shared: Shared,
): Promise<void> {
  const decided = await decide(task, { ...shared, ...verdict, changes: Object.fromEntries(parseSets(set)) });
  if (shared.json) return printJson({ ...decided, ...verdict });
  const { config, study, harnesses } = await readHeader(findRun(shared.runs, decided.run));
  const next = isLive(config)
    ? LIVE_TAKES_IT
    : study
      ? `Next: run the study "${study.name}" again.`
      : `Next: ${commandLine(`resume ${decided.run}`, { ...shared, allowHarness: harnesses !== undefined })}`;
  print(`${verdict.approved ? "Approved" : "Rejected"} ${decided.id}.\n${next}`);
}

export async function correctCommand(
  { run, note, set }: AnswerFlags & { readonly run: string },
  shared: Shared,
): Promise<void> {
  const changes = Object.fromEntries(parseSets(set));
  await correct(run, { ...shared, note, changes });
  if (shared.json) return printJson({ run, note, changes });
  print(`${LIVE_TAKES_IT} What the books cannot take comes back as a task.`);
}
