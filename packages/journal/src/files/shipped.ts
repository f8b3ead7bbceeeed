import { existsSync, readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * The files in a folder that ships with Longhaul, by their names without the extension. The folder is at the top of
 * its workspace, two above the module at `moduleUrl`, and the build copies it beside the bundle.
 */
export function shippedFiles(name: string, moduleUrl: string): Map<string, string> {
  const built = new URL(name, moduleUrl);
  const folder = fileURLToPath(existsSync(built) ? built : new URL(`../../${name}`, moduleUrl));
  const files = readdirSync(folder).filter((file) => /\.(?:sql|yaml)$/.test(file));
  return new Map(files.toSorted().map((file) => [parse(file).name, join(folder, file)]));
}
