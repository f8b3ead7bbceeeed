import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Study } from "longhaul";

const BINARY = fileURLToPath(new URL("../../../bin/longhaul.js", import.meta.url));

/** Plays a study with the built binary, into `FOLDER/runs`. Rejects unless every run finishes. */
export async function playStudy(
  folder: string,
  study: Study,
  flags: string[],
  env: Record<string, string> = {},
): Promise<void> {
  writeFileSync(join(folder, "study.json"), JSON.stringify(study));
  await promisify(execFile)(process.execPath, [BINARY, "study", "study.json", ...flags], {
    cwd: folder,
    env: { ...process.env, ...env },
    maxBuffer: Infinity,
  });
}
