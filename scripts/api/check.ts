// Compares the public API with its committed listing. `--write` brings the listing up to date.
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { readManifest } from "../workspaces.js";
import { commandsOf } from "./commands.ts";
import { declaredApi } from "./declared.ts";

const LISTING = "packages/longhaul/api.txt";

execFileSync(process.execPath, ["scripts/build.js"], { stdio: "inherit" });
const entries = Object.entries(readManifest(".").exports ?? {}).flatMap(([path, target]) =>
  typeof target === "string" ? [] : [[path.replace(".", "longhaul"), target.types] as const],
);
const listing = `# Commands\n\n${commandsOf().join("\n")}\n\n${declaredApi(".", Object.fromEntries(entries))}\n`;

if (process.argv.includes("--write")) writeFileSync(LISTING, listing);
else if (spawnSync("diff", ["-u", LISTING, "-"], { input: listing, stdio: ["pipe", 1, 2] }).status !== 0) {
  console.log("The public API has changed. If no existing program would break: npm run check:api -- --write");
  process.exitCode = 1;
}
