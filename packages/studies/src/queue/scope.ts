import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkNotQueued, listRuns } from "@longhaul/journal";
import { digestOf } from "./layout.ts";

/** This file's lines are a random token, the folder's path when the token was made, and its path when it was last used. */
const FILE = ".queue-id";

/**
 * What Redis knows a study by. It follows a runs folder that is renamed, and a copy gets a new one.
 * Throws `BadInput` for a copy that was made while the queue held some of its runs.
 */
export function scopeOf(runsDir: string, name: string): string {
  mkdirSync(runsDir, { recursive: true });
  const here = realpathSync(runsDir);
  const stored = linesIn(here);
  const lastPath = stored[2] ?? here;
  let [token = randomUUID(), firstPath = here] = stored;
  if (lastPath !== here && linesIn(lastPath)[0] === token) {
    // The lines of any queued runs will be written to the original folder, and not to this copy.
    for (const folder of listRuns(runsDir))
      if (folder.id.startsWith(`${name}-`)) checkNotQueued(folder, lastPath);
    [token, firstPath] = [randomUUID(), here];
  }
  const lines = [token, firstPath, here].join("\n");
  if (lines !== stored.join("\n")) writeFileSync(join(here, FILE), lines, { flush: true });
  return digestOf([token, firstPath, name]);
}

function linesIn(folder: string): string[] {
  const path = join(folder, FILE);
  return existsSync(path) ? readFileSync(path, "utf8").split("\n") : [];
}
