import type { Options } from "../host.ts";
import { EXIT } from "./output.ts";
import { Progress, progressOf } from "./progress.ts";
import type { Shared } from "./root.ts";

/** Shows progress, and turns Ctrl-C into a pause. A second one leaves at once, which is also safe. */
export async function watch<A>(
  shared: Shared,
  play: (options: Options, progress: Progress) => Promise<A>,
): Promise<A> {
  const progress = new Progress();
  const stop = new AbortController();
  const interrupt = (): void => (stop.signal.aborted ? process.exit(EXIT.interrupted) : stop.abort());
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  const warn = (message: string): void => {
    progress.clear();
    shared.warn(message);
  };
  try {
    return await play(
      {
        ...shared,
        warn,
        signal: stop.signal,
        onRecord: (_, summary) => progress.show(() => progressOf(summary)),
      },
      progress,
    );
  } finally {
    progress.clear();
  }
}
