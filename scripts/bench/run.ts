// Runs every `WORKSPACE/bench/NAME.bench.ts` whose path holds the filter, and prints one table.
import { fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { listWorkspaces } from "../workspaces.js";
import { type Figure, HEADINGS, isMet, rowOf } from "./figure.ts";

function benchmarksIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(".bench.ts")).map((name) => `${folder}/${name}`);
}

/** In a process of its own, so that none inherits another's heap or warm code. Undefined if it fails. */
async function measure(file: string): Promise<Figure[] | undefined> {
  const folder = mkdtempSync(join(tmpdir(), "longhaul-bench-"));
  let figures: Figure[] | undefined;
  const child = fork("scripts/bench/child.js", [file, folder], { stdio: ["ignore", 2, 2, "ipc"] });
  child.on("message", (sent: Figure[]) => (figures = sent));
  await once(child, "close");
  rmSync(folder, { recursive: true, force: true });
  return child.exitCode === 0 ? figures : undefined;
}

function tableOf(rows: string[][]): string {
  const widths = HEADINGS.map((_, at) => Math.max(...rows.map((row) => row[at]?.length ?? 0)));
  return rows
    .map((row) =>
      row
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

const [filter = ""] = process.argv.slice(2);
const all = listWorkspaces(".").flatMap(({ folder }) => benchmarksIn(`${folder}/bench`));
const files = all.filter((file) => file.includes(filter));
if (files.length === 0) {
  console.error(`No benchmark matches "${filter}". There are:\n${all.join("\n")}`);
  process.exit(2);
}

const rows = [HEADINGS];
for (const file of files) {
  console.error(`Running ${file}`);
  const figures = await measure(file);
  rows.push(...(figures?.map(rowOf) ?? [[file, "", "", "", "failed"]]));
  if (!figures?.every(isMet)) process.exitCode = 1;
}
console.log(
  `\nNode ${process.versions.node} on ${availableParallelism()} cores of ${cpus()[0]?.model}\n\n${tableOf(rows)}`,
);
