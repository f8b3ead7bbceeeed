import { plural } from "@longhaul/core";
import { checkRun } from "../runs.ts";
import { print, printJson } from "./output.ts";
import type { Shared } from "./root.ts";

export async function checkRunCommand({ id }: { readonly id: string }, shared: Shared): Promise<void> {
  const checked = await checkRun(id, shared);
  if (shared.json) printJson({ ok: true, ...checked });
  else
    print(`Run ${id} replays exactly: ${plural(checked.lines, "line")}, ${plural(checked.turns, "turn")}.`);
}
