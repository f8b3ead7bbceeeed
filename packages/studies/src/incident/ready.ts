import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The files of the incidents that run by name. */
export function readyIncidents(): Map<string, string> {
  // The build copies them beside the bundle.
  const [built, source] = [
    new URL("incidents", import.meta.url),
    new URL("../../incidents", import.meta.url),
  ];
  const folder = fileURLToPath(existsSync(built) ? built : source);
  const files = readdirSync(folder).filter((file) => file.endsWith(".yaml"));
  return new Map(files.toSorted().map((file) => [basename(file, ".yaml"), join(folder, file)]));
}
