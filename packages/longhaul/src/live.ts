import type { RunSummary } from "@longhaul/journal";
import type { LiveRequest } from "@longhaul/live/real";
import { hostFor, type Options } from "./host.ts";

export interface LiveOptions extends Options, LiveRequest {}

/**
 * Opens a real business, or goes on with it, until it finishes, reaches its cost limit or `signal`
 * aborts. The mail servers are those in `LIVE_IMAP_URL` and `LIVE_SMTP_URL`.
 */
export async function live(environment: string, options: LiveOptions): Promise<RunSummary> {
  const { runLive } = await import("@longhaul/live/real");
  const { plugins = [] } = options;
  return runLive(environment, options, (more) => hostFor({ ...options, plugins: [...plugins, ...more] }));
}
