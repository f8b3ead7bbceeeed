// The entry of each further process. Its arguments are `pool`, the runs folder and the plugins, or `queue`.
import { once } from "node:events";
import { serve } from "@longhaul/studies";
import { collectGarbageSooner } from "./collector.ts";
import { hostFor } from "./host.ts";
import { type Assignment, type Report, worker } from "./queue-worker.ts";

collectGarbageSooner();

const [role, runs, ...plugins] = process.argv.slice(2);

if (role === "pool") serve((warn) => hostFor({ runs, plugins, warn }));
else await serveQueue();

async function serveQueue(): Promise<void> {
  const stop = new AbortController();
  for (const event of ["disconnect", "SIGINT", "SIGTERM"]) process.on(event, () => stop.abort());
  const tell = (report: Report): void => void process.send?.(report, undefined, undefined, () => {});
  const [assignment] = (await once(process, "message")) as [Assignment];
  await worker({
    ...assignment,
    signal: stop.signal,
    warn: (warning) => tell({ warning }),
    onEnd: (summary) => tell({ summary }),
  });
  if (process.connected) process.disconnect?.();
}
