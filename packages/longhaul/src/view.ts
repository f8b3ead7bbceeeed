import type { Viewer } from "@longhaul/server/viewer";
import { hostFor, type Options } from "./host.ts";

const USUAL_PORT = 4747;

/** Serves the viewer on loopback until it is closed. Port 0 is any that is free. */
export async function view(
  options: Pick<Options, "runs" | "plugins" | "warn"> & { readonly port?: number | undefined } = {},
): Promise<Viewer> {
  const { startViewer } = await import("@longhaul/server/viewer");
  return startViewer(await hostFor(options), options.port ?? USUAL_PORT);
}
