import { type DetectOptions, decide, detect, tasks } from "../oversight.ts";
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
    ({ id, day, purpose, text }) => `${id}  day ${day}, ${purpose}\n${text.replace(/^/gm, "    ")}`,
  );
  print(
    [
      ...entries,
      `Next: ${commandLine(`tasks approve|reject ${open[0]?.id} --note TEXT`, { ...shared, plugins: [] })}`,
    ].join("\n\n"),
  );
}

export async function decideCommand(
  {
    task,
    ...verdict
  }: { readonly task: string; readonly approved: boolean; readonly note: string | undefined },
  shared: Shared,
): Promise<void> {
  const decided = await decide(task, { ...shared, ...verdict });
  if (shared.json) return printJson({ ...decided, ...verdict });
  print(
    `${verdict.approved ? "Approved" : "Rejected"} ${decided.id}.\nNext: ${commandLine(`resume ${decided.run}`, shared)}`,
  );
}
