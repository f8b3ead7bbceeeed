import { print, printJson } from "./output.ts";
import type { Shared } from "./root.ts";
import { type StarterKind, writeStarter } from "./starter.ts";

export async function newCommand(
  { kind, name }: { readonly kind: StarterKind; readonly name: string },
  shared: Shared,
): Promise<void> {
  const starter = await writeStarter(kind, name);
  if (shared.json) return printJson(starter);
  const indented = (lines: ReadonlyArray<string>): string => lines.map((line) => `  ${line}`).join("\n");
  print(`Wrote:\n${indented(starter.files)}\n\nNext:\n${indented(starter.next)}`);
}
