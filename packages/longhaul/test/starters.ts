import { exec } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect } from "vitest";

/** Runs the commands that `longhaul new` printed in a folder, as printed, in one shell. Gives the run's id. */
export async function expectStarterToWork(folder: string, printed: string): Promise<string> {
  const commands = printed.split("Next:\n")[1]?.trim().split("\n") ?? [];
  const { stdout } = await promisify(exec)(commands.join(" && "), { cwd: folder });
  const id = `${/longhaul\.js run (\S+)/.exec(printed)?.[1]}-1`;
  expect(stdout).toMatch(new RegExp(`pass 1\n.*fail 0\n.*${id}.*finished`, "s"));
  return id;
}

/** The tutorial's blocks, in order: a file to write, or else commands to run. */
export function tutorialSteps(): Array<{ file: string | undefined; text: string }> {
  const page = readFileSync(new URL("../../../docs/tutorial.md", import.meta.url), "utf8");
  const blocks = page.matchAll(/^```(?:sh|\w+ title="(.+)")\n([^]*?)^```$/gm);
  return Array.from(blocks, ([, file, text = ""]) => ({ file, text }));
}
