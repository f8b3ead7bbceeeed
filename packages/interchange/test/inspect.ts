import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const SERVICE = fileURLToPath(new URL("../../../scripts/services/inspect.sh", import.meta.url));
const exec = promisify(execFile);

/** Runs a Python that has the real Inspect, and gives what it prints. For integration tests only. */
export async function inspectPython(...args: string[]): Promise<string> {
  const python = (await exec(SERVICE)).stdout.trim();
  return (await exec(python, args)).stdout;
}
