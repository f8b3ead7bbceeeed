import { shippedFiles } from "@longhaul/journal";

/** The files of the incidents that run by name. */
export function readyIncidents(): Map<string, string> {
  return shippedFiles("incidents", import.meta.url);
}
