import { shippedFiles } from "@longhaul/runtime";

/** The files of the incidents that run by name. */
export function readyIncidents(): Map<string, string> {
  return shippedFiles("incidents", import.meta.url);
}
