import { harmless, plural } from "@longhaul/core";
import { type ImportOptions, importTranscript } from "../import.ts";
import { columns, print, printJson } from "./output.ts";
import type { Shared } from "./root.ts";
import { commandLine } from "./summary.ts";

export async function importCommand(
  { file, ...flags }: Pick<ImportOptions, "id" | "model"> & { readonly file: string },
  shared: Shared,
): Promise<void> {
  const imported = await importTranscript(file, { ...shared, ...flags });
  if (shared.json) return printJson(imported);
  const { runs } = imported;
  const rows = runs.map(({ id, model, turns, place, isNew }) => [
    id,
    harmless(model),
    plural(turns, "turn"),
    [place, !isNew && "imported before"].filter(Boolean).join(", "),
  ]);
  const query = `SELECT turn, tool, arguments, ok FROM tool_calls WHERE run_id = '${runs[0]?.id}'`;
  print(`Imported ${plural(runs.filter(({ isNew }) => isNew).length, "new run")}:\n${columns(rows)}`);
  print(`Next: ${commandLine(`sql "${query}"`, { ...shared, plugins: [] })}`);
}
