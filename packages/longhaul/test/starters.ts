import { exec } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "vitest";

/** Runs the commands that `longhaul new` printed in a folder, as printed, in one shell. */
export async function expectStarterToWork(folder: string, printed: string): Promise<void> {
  const commands = printed.split("Next:\n")[1]?.trim().split("\n") ?? [];
  const { stdout } = await promisify(exec)(commands.join(" && "), { cwd: folder });
  expect(stdout).toMatch(/pass 1\n.*fail 0\n.*vending-1.*finished/s);
}
